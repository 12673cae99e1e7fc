"""What a parsed file holds."""

from __future__ import annotations

from bisect import bisect_right
from collections import Counter
from functools import cached_property
from io import BytesIO
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from solsum_ci.source.lexer import without_comments
from solsum_ci.source.natspec import Comment, Tag, read_comments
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


class Declaration:
    """Anything that can carry a doc comment.

    A variable's `params` and `returns` are its getter's, before a struct is spread into members.
    A struct's or an enum's `params` are its members.
    """

    # Not dataclasses, here or elsewhere on the way of `check`: importing and building those
    # would take a quarter of the time that one file may.
    visibility = mutability = ""
    overrides = virtual = False
    body_start: int | None = None
    """Where the body, or a variable's initial value, begins."""

    def __init__(
        self,
        kind: str,
        file: SourceFile,
        parent: Declaration | None,
        gap_start: int,
        start: int,
        end: int,
    ) -> None:
        self.kind = self.name = kind
        self.file = file
        self.parent = parent
        self.position = len(file.declarations)
        """Its index among the file's declarations."""
        self.gap_start = gap_start
        """Where the code before it ends."""
        self.start = self.name_start = start
        self.end = end
        self.comments = read_comments(file.data, gap_start, start, file.version)
        """Every comment between the code before and this declaration."""
        self.doc: Comment | None = None
        """The comment that solc keeps: the last doc comment."""
        for comment in self.comments:
            self.doc = self.doc if comment.style == "plain" else comment
        self.tags: list[Tag] = self.doc.tags if self.doc else []
        self.params: list[Param] = []
        self.returns: list[Param] = []
        self.modifiers: list[str] = []
        self.bases: list[str] = []
        self.members: list[Declaration] = []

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


class SourceFile:
    """A file's exact bytes and what they declare, in source order, members included."""

    def __init__(self, path: Path, data: bytes, problem: Problem | None = None) -> None:
        self.path = path
        self.data = data
        self.problem = problem
        self.declarations: list[Declaration] = []
        self.imports: list[Import] = []
        self.pragmas: list[str] = []
        self.version: Version = LATEST
        """The compiler whose rules apply."""
        self.header_comments: list[Comment] = []
        """Comments above a pragma or an import."""
        self.misplaced_docs: list[int] = []
        """Doc comments on parameters, locals and struct members, where `version` rejects those."""

    @cached_property
    def name_counts(self) -> Counter[str]:
        return Counter(declaration.qualified_name for declaration in self.declarations)

    @cached_property
    def code(self) -> bytes:
        """With spaces where the comments are."""
        return without_comments(self.data)

    @cached_property
    def line_starts(self) -> list[int]:
        return [0, *accumulate(map(len, BytesIO(self.data + b" ").readlines()))][:-1]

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
