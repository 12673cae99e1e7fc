"""Unified diffs that `git apply` accepts."""

from collections.abc import Iterator
from difflib import unified_diff

from solsum_ci.edits.edit import split_lines

_QUOTED = str.maketrans({'"': '\\"', "\\": "\\\\", "\t": "\\t", "\n": "\\n", "\r": "\\r"})


def diff_lines(path: str, old: bytes, new: bytes) -> Iterator[str]:
    names = [_header_name(f"{side}/{path}") for side in "ab"]
    before, after = ([line.decode() for line in split_lines(data)] for data in (old, new))
    for line in unified_diff(before, after, names[0], names[1]):
        yield line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n"


def _header_name(name: str) -> str:
    quoted = name.translate(_QUOTED)
    return f'"{quoted}"' if quoted != name else name + "\t" * (" " in name)
