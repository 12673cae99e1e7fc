"""Unified diffs that `git apply` accepts.

They are built from the edits: difflib would search for them again, in quadratic time.
"""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from solsum_ci.edits.edit import Splice, by_lines, split_lines

_CONTEXT = 3
_QUOTED = str.maketrans({'"': '\\"', "\\": "\\\\", "\t": "\\t", "\n": "\\n", "\r": "\\r"})


class _Change(NamedTuple):
    start: int
    stop: int
    added: list[bytes]


def diff_lines(path: str, old: bytes, splices: Sequence[Splice]) -> Iterator[str]:
    lines = split_lines(old)
    offsets = [0, *accumulate(map(len, lines))]
    hunks: list[list[_Change]] = []
    for start, end, text in by_lines(old, splices).values():
        change = _Change(bisect_left(offsets, start), bisect_left(offsets, end), split_lines(text))
        if not hunks or change.start - hunks[-1][-1].stop > 2 * _CONTEXT:
            hunks.append([])
        hunks[-1].append(change)
    yield f"--- {_header_name(f'a/{path}')}\n"
    yield f"+++ {_header_name(f'b/{path}')}\n"
    shift = 0
    for hunk in hunks:
        first, last = max(0, hunk[0].start - _CONTEXT), min(len(lines), hunk[-1].stop + _CONTEXT)
        growth = sum(len(added) - (stop - start) for start, stop, added in hunk)
        yield f"@@ -{first + 1},{last - first} +{first + shift + 1},{last - first + growth} @@\n"
        shift += growth
        for start, stop, added in hunk:
            yield from _marked(" ", lines[first:start])
            yield from _marked("-", lines[start:stop])
            yield from _marked("+", added)
            first = stop
        yield from _marked(" ", lines[first:last])


def _marked(mark: str, lines: list[bytes]) -> Iterator[str]:
    for line in lines:
        yield (
            mark
            + line.decode()
            + ("" if line[-1:] == b"\n" else "\n\\ No newline at end of file\n")
        )


def _header_name(name: str) -> str:
    quoted = name.translate(_QUOTED)
    return f'"{quoted}"' if quoted != name else name + "\t" * (" " in name)
