"""What a parsed file holds."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from solsum_ci.source.natspec import Comment, Tag
from solsum_ci.source.versions import LATEST, Version

CONTRACT_KINDS = ("contract", "interface", "library")


class Param(NamedTuple):
    """A parameter, return value or member. The name is empty where the source gives none."""

    name: str
    type: str


class Import(NamedTuple):
    """`symbols` maps local names to the imported file's; `alias` names the file as a whole."""

    path: str
    alias: str
    symbols: dict[str, str]


class Problem(NamedTuple):
    """Why a file cannot be read."""

    offset: int
    message: str
    is_fatal: bool = False
    """Whether solc fails on it too."""


@dataclass(slots=True, eq=False, repr=False)
class Declaration:
    """Anything that can carry a doc comment.

    A variable's `params` and `returns` are its getter's, before a struct is spread into members.
    A struct's or an enum's `params` are its members.
    """

    kind: str
    name: str
    file: SourceFile
    parent: Declaration | None
    position: int
    """Its index among the file's declarations."""
    gap_start: int
    """Where the code before it ends."""
    start: int
    end: int
    name_start: int
    comments: list[Comment]
    """Every comment between the code before and this declaration."""
    visibility: str = ""
    mutability: str = ""
    overrides: bool = False
    virtual: bool = False
    params: list[Param] = field(default_factory=list)
    returns: list[Param] = field(default_factory=list)
    modifiers: list[str] = field(default_factory=list)
    bases: list[str] = field(default_factory=list)
    members: list[Declaration] = field(default_factory=list)
    body_start: int | None = None
    """Where the body, or a variable's initial value, begins."""

    @property
    def doc(self) -> Comment | None:
        """The comment that solc keeps: the last doc comment."""
        for comment in reversed(self.comments):
            if comment.style != "plain":
                return comment
        return None

    @property
    def tags(self) -> list[Tag]:
        doc = self.doc
        return doc.tags if doc else []

    @property
    def body(self) -> bytes:
        return b"" if self.body_start is None else self.file.data[self.body_start : self.end]

    @property
    def has_code(self) -> bool:
        """Whether it is a function or a modifier with a body."""
        return self.body_start is not None and self.kind not in (*CONTRACT_KINDS, "variable")

    @property
    def is_public(self) -> bool:
        return self.visibility in ("public", "external")

    @property
    def qualified_name(self) -> str:
        return f"{self.parent.name}.{self.name}" if self.parent else self.name

    @property
    def signature(self) -> str:
        if self.kind not in ("function", "constructor", "modifier", "event", "error"):
            return self.qualified_name
        return f"{self.qualified_name}({','.join(param.type for param in self.params)})"

    @property
    def label(self) -> str:
        """The name shown to users: parameter types appear for overloads only."""
        name = self.qualified_name
        return self.signature if self.file.name_counts[name] > 1 else name

    def __repr__(self) -> str:
        return f"<{self.kind} {self.signature}>"


@dataclass(eq=False, repr=False)
class SourceFile:
    """A file's exact bytes and what they declare, in source order, members included."""

    path: Path
    data: bytes
    declarations: list[Declaration] = field(default_factory=list)
    imports: list[Import] = field(default_factory=list)
    pragmas: list[str] = field(default_factory=list)
    version: Version = LATEST
    """The compiler whose rules apply."""
    problem: Problem | None = None
    header_comments: list[Comment] = field(default_factory=list)
    """Comments above a pragma or an import."""
    misplaced_docs: list[int] = field(default_factory=list)
    """Doc comments on parameters, locals and struct members, where `version` rejects those."""

    @cached_property
    def name_counts(self) -> Counter[str]:
        return Counter(declaration.qualified_name for declaration in self.declarations)

    @cached_property
    def line_starts(self) -> list[int]:
        return [0, *(match.end() for match in re.finditer(b"\n", self.data))]

    def line_of(self, offset: int) -> int:
        return bisect_right(self.line_starts, offset)

    def position(self, offset: int) -> tuple[int, int]:
        """Line and column, from 1. Columns count characters."""
        line = self.line_of(offset)
        before = self.data[self.line_starts[line - 1] : offset]
        return line, len(before.decode(errors="replace")) + 1

    def line(self, number: int) -> bytes:
        """A line with its line end."""
        start, *following = self.line_starts[number - 1 : number + 1]
        return self.data[start : following[0] if following else None]
