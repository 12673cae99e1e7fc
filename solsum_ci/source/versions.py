"""Which compilers a `pragma solidity` admits."""

import re
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import takewhile

Version = tuple[int, int, int]

_LAST_PATCH = {4: 26, 5: 17, 6: 12, 7: 6, 8: 39}
RELEASES: list[Version] = [
    (0, minor, patch) for minor, last in _LAST_PATCH.items() for patch in range(last + 1)
]
LATEST = RELEASES[-1]

_CONSTRAINT = r"(\^|~|[<>]=?|=|)\s*([0-9xX*][0-9xX*.]{0,30})"
_HYPHEN_RANGE = r"([0-9xX*.]{1,30})\s*-\s*([0-9xX*.]+)"


def parse_version(text: str) -> Version | None:
    """The first `X.Y.Z` in the text."""
    match = re.search(r"(\d{1,9})\.(\d{1,9})\.(\d{1,9})", text)
    return (int(match[1]), int(match[2]), int(match[3])) if match else None


def format_version(version: Version) -> str:
    return ".".join(map(str, version))


def allows(pragma: str, version: Version) -> bool:
    """solc's ranges are npm's, except that `^0.0.x` gets no special treatment."""
    return any(
        all(_holds(operator, bound, version) for operator, bound in alternative)
        for alternative in _alternatives(pragma)
    )


def allowed_releases(pragmas: Iterable[str]) -> list[Version]:
    """Oldest first. A pragma from the future is read as the latest release."""
    return _allowed_releases(frozenset(pragmas))


def newest_allowed(pragmas: Sequence[str], preferred: Sequence[Version]) -> Version:
    """The newest of the preferred that fits, else the newest release that does."""
    candidates = (*sorted(preferred, reverse=True), *reversed(RELEASES))
    return next((v for v in candidates if all(allows(pragma, v) for pragma in pragmas)), LATEST)


@cache
def _allowed_releases(pragmas: frozenset[str]) -> list[Version]:
    return [v for v in RELEASES if all(allows(pragma, v) for pragma in pragmas)] or [LATEST]


@cache
def _alternatives(pragma: str) -> list[list[tuple[str, tuple[int, ...]]]]:
    """A bound has as many numbers as are given before any wildcard."""
    spelt_out = re.sub(_HYPHEN_RANGE, r">=\1 <=\2", pragma) if "-" in pragma else pragma
    return [
        [
            (operator, tuple(map(int, takewhile(str.isdigit, text.split(".")[:3]))))
            for operator, text in re.findall(_CONSTRAINT, alternative)
        ]
        for alternative in spelt_out.split("||")
    ]


def _holds(operator: str, bound: tuple[int, ...], version: Version) -> bool:
    head = version[: len(bound)]
    if operator in ("^", "~"):
        fixed = min(len(bound), 1 if operator == "^" and bound[:1] != (0,) else 2)
        return head >= bound and version[:fixed] == bound[:fixed]
    outcomes = {"<": head < bound, "<=": head <= bound, ">": head > bound, ">=": head >= bound}
    return outcomes.get(operator, head == bound)
