"""Which compilers a `pragma solidity` admits."""

import re
from collections.abc import Iterable
from functools import cache

Version = tuple[int, int, int]

_LAST_PATCH = {4: 26, 5: 17, 6: 12, 7: 6, 8: 39}
RELEASES: list[Version] = [
    (0, minor, patch) for minor, last in _LAST_PATCH.items() for patch in range(last + 1)
]
LATEST = RELEASES[-1]

_NUMBER = r"(?:\d{1,9}|[xX*])"
_CONSTRAINT = re.compile(rf"(\^|~|[<>]=?|=|)\s*({_NUMBER}(?:\s*\.\s*{_NUMBER}){{0,2}})")
_HYPHEN_RANGE = re.compile(r"([\dxX*.]+)\s*-\s*([\dxX*.]+)")


def parse_version(text: str) -> Version | None:
    """The first `X.Y.Z` in the text."""
    match = re.search(r"(\d{1,9})\.(\d{1,9})\.(\d{1,9})", text)
    return (int(match[1]), int(match[2]), int(match[3])) if match else None


def format_version(version: Version) -> str:
    return ".".join(map(str, version))


@cache
def allows(pragma: str, version: Version) -> bool:
    """solc's ranges are npm's, except that `^0.0.x` gets no special treatment."""
    return any(
        all(_holds(operator, text, version) for operator, text in _CONSTRAINT.findall(alternative))
        for alternative in _HYPHEN_RANGE.sub(r">=\1 <=\2", pragma).split("||")
    )


def allowed_releases(pragmas: Iterable[str]) -> list[Version]:
    """Oldest first. A pragma from the future is read as the latest release."""
    return _allowed_releases(frozenset(pragmas))


@cache
def _allowed_releases(pragmas: frozenset[str]) -> list[Version]:
    return [v for v in RELEASES if all(allows(pragma, v) for pragma in pragmas)] or [LATEST]


def _holds(operator: str, text: str, version: Version) -> bool:
    bound = tuple(map(int, re.findall(r"\d+", re.split("[xX*]", text)[0])))
    head = version[: len(bound)]
    if operator in ("^", "~"):
        fixed = min(len(bound), 1 if operator == "^" and bound[:1] != (0,) else 2)
        return head >= bound and version[:fixed] == bound[:fixed]
    outcomes = {"<": head < bound, "<=": head <= bound, ">": head > bound, ">=": head >= bound}
    return outcomes.get(operator, head == bound)
