"""What a check finds."""

import os
from functools import cache
from pathlib import Path
from typing import NamedTuple

from solsum_ci.checking.workspace import Target
from solsum_ci.rules.rule import Fault, Rule
from solsum_ci.source.declarations import Declaration


class Finding(NamedTuple):
    rule: Rule
    fault: Fault
    target: Target
    declaration: Declaration | None

    @property
    def offset(self) -> int:
        if self.fault.offset is None:
            return self.declaration.name_start if self.declaration else 0
        # A tag's text starts right after the comment's delimiter.
        text = self.target.file.data[self.fault.offset : self.fault.offset + 200]
        return self.fault.offset + len(text) - len(text.lstrip(b" \t"))

    @property
    def position(self) -> tuple[int, int]:
        return self.target.file.position(self.offset)

    @property
    def severity(self) -> str:
        return "error" if self.fault.breaks_build else self.rule.severity

    @property
    def label(self) -> str:
        return self.declaration.label if self.declaration else ""

    @property
    def labelled_message(self) -> str:
        return ": ".join(filter(None, (self.label, self.fault.message)))


class Report:
    def __init__(self, files: int = 0) -> None:
        self.files = files
        self.findings: list[Finding] = []
        self.counted: dict[tuple[Target, Declaration], bool] = {}
        """The declarations that need a summary, and whether each has one."""
        self.unknown = 0
        """Declarations left out, as they may inherit docs from a base that cannot be found."""
        self.unresolved: set[str] = set()
        self.baselined = 0
        self.used_suppressions: set[tuple[Target, int, str]] = set()
        """By offset and rule. The deep pass needs to know what the first one hid."""

    @property
    def documented(self) -> int:
        return sum(self.counted.values())

    @property
    def total(self) -> int:
        return len(self.counted)

    @property
    def percent(self) -> float:
        """Rounded down, so that 100 means all."""
        return self.documented * 1000 // self.total / 10 if self.total else 100.0


@cache
def relative(path: Path, base: Path | str) -> str:
    return Path(os.path.relpath(path, base)).as_posix()


def shown(path: Path) -> str:
    """A path as users see it: from the current folder."""
    return relative(path, os.getcwd())
