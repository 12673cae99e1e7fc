"""Replacements of byte ranges."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple


class Splice(NamedTuple):
    start: int
    end: int
    text: bytes


def apply(data: bytes, splices: Iterable[Splice]) -> bytes:
    """Insertions at one place keep their order."""
    parts, position = [], 0
    for start, end, text in sorted(splices, key=lambda splice: splice[:2]):
        if start < position:
            raise ValueError("Edits overlap.")
        parts += [data[position:start], text]
        position = end
    return b"".join([*parts, data[position:]])


def whole_lines(data: bytes, splice: Splice) -> Splice:
    """The same change as one that replaces whole lines, and as few as can be."""
    start = data.rfind(b"\n", 0, splice.start) + 1
    end = data.find(b"\n", splice.end) + 1 or len(data)
    old = split_lines(data[start:end])
    new = split_lines(data[start : splice.start] + splice.text + data[splice.end : end])
    while old and new and old[-1] == new[-1]:
        end -= len(old.pop())
        new.pop()
    shared = next(
        (i for i, pair in enumerate(zip(old, new, strict=False)) if len(set(pair)) > 1),
        min(len(old), len(new)),
    )
    return Splice(start + sum(map(len, old[:shared])), end, b"".join(new[shared:]))


def by_lines(data: bytes, splices: Sequence[Splice]) -> dict[int, Splice]:
    """Ordered splices as changes of whole lines, each under the index of the first that it holds.

    Splices that would change the same line become one.
    """
    merged: dict[int, Splice] = {}
    for index, splice in enumerate(splices):
        if merged:
            last_index, last = next(reversed(merged.items()))
            between = data[last.end : splice.start]
            if b"\n" not in between and whole_lines(data, splice).start <= last.end:
                index, splice = (
                    last_index,
                    Splice(last.start, splice.end, last.text + between + splice.text),
                )
        merged[index] = splice
    return {index: whole_lines(data, splice) for index, splice in merged.items()}


def split_lines(data: bytes) -> list[bytes]:
    """At line feeds alone, as git does."""
    *ended, last = data.split(b"\n")
    return [line + b"\n" for line in ended] + [last] * bool(last)
