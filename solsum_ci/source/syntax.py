"""Gets a syntax tree from tree-sitter, working around the valid Solidity that it rejects."""

import os
import re
import sys
import warnings
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

import tree_sitter_solidity
from tree_sitter import Language, Node, Parser

from solsum_ci.source.declarations import Problem
from solsum_ci.source.lexer import without_comments

MAX_BYTES = 16 * 2**20
MAX_NESTING = 500
_FILES_AHEAD = 16

_BRACKET_STEPS = bytes.maketrans(b"([{)]}", b"\x01\x01\x01\xff\xff\xff")
_NOT_BRACKETS = bytes(set(range(256)) - set(b"([{)]}"))
# Each match is overwritten with a filler of the same length, so that offsets stay true.
_GRAMMAR_GAPS = [
    (rb"(?<=pragma solidity)[^;]*;", b" 0;", b" "),
    (rb"\btransient(?=\s*[;=,)\[.])", b"", b"x"),
    (
        rb"\b(?:error|layout|at|global)\b(?!\s+[\w$]+\s*\()(?=\s*[\[.{]|\s+[\w$]+\s*[;=,)])",
        b"",
        b"x",
    ),
    (rb"\berror(?=\s+(?:public|private|internal|memory|storage|calldata)\b)", b"", b"x"),
    (rb"(?<=[=(,])\s*\+(?![+=])|(?<=return)\s+\+(?![+=])", b"", b" "),
]
_ASSEMBLY_OR_BRACE = rb"\bassembly\b[^{};]*\{|[{}]"


class Syntax(NamedTuple):
    data: bytes
    root: Node | None
    problem: Problem | None


def _refusal(data: bytes) -> Problem | None:
    """Why these bytes are not worth parsing, if so."""
    if len(data) > MAX_BYTES:
        return Problem(0, f"The file is over the limit of {MAX_BYTES >> 20} MB. Split it.")
    try:
        data.decode()
    except UnicodeDecodeError as error:
        return Problem(error.start, "The file is not UTF-8. Save it as UTF-8.")
    # The first, cheap count includes the brackets in comments.
    if _nesting(data) > MAX_NESTING and _nesting(without_comments(data, False)) > MAX_NESTING:
        return Problem(0, f"Brackets nest over the limit of {MAX_NESTING} levels. Flatten them.")
    return None


def read_syntaxes(paths: Sequence[Path]) -> Iterator[Syntax]:
    """tree-sitter lets go of the interpreter, so a thread parses ahead of whoever reads these."""
    syntaxes = (c if isinstance(c, Syntax) else parse_syntax(c) for c in list(map(_content, paths)))
    if len(paths) < _FILES_AHEAD:
        yield from syntaxes
        return
    from queue import Queue
    from threading import Thread

    ready: Queue[Syntax | None] = Queue(_FILES_AHEAD)

    def work() -> None:
        try:
            for syntax in syntaxes:
                ready.put(syntax)
        finally:
            ready.put(None)

    # Between files the thread needs the interpreter, and would wait 5 ms for it each time.
    interval = sys.getswitchinterval()
    sys.setswitchinterval(2e-5)
    try:
        Thread(target=work, daemon=True).start()
        yield from iter(ready.get, None)
    finally:
        sys.setswitchinterval(interval)


def _content(path: Path) -> bytes | Syntax:
    try:
        size = os.stat(path).st_size
        with open(path, "rb") as stream:
            return stream.read(min(size, MAX_BYTES) + 1)
    except OSError as error:
        reason = f"The file cannot be read: {error.strerror}. Check the path and its permissions."
        return Syntax(b"", None, Problem(0, reason))


def parse_syntax(data: bytes) -> Syntax:
    if problem := _refusal(data):
        return Syntax(data, None, problem)
    root = Parser(_language()).parse(data).root_node
    if root.has_error:
        root = Parser(_language()).parse(_masked(data)).root_node
    return Syntax(data, root, _first_error(root, data) if root.has_error else None)


@cache
def _language() -> Language:
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
        return Language(tree_sitter_solidity.language())


def _nesting(data: bytes) -> int:
    """Zero where there are too few brackets to matter."""
    steps = memoryview(data.translate(_BRACKET_STEPS, _NOT_BRACKETS)).cast("b")
    return max(accumulate(steps), default=0) if len(steps) > MAX_NESTING else 0


def _masked(data: bytes) -> bytes:
    masked = bytearray(without_comments(data, keep_strings=False))
    for pattern, ending, filler in _GRAMMAR_GAPS:
        for match in re.finditer(pattern, bytes(masked)):
            masked[match.start() : match.end()] = ending.rjust(len(match[0]), filler)
    # The grammar lacks much of old inline assembly, which declares nothing of interest.
    depth = start = 0
    for match in re.finditer(_ASSEMBLY_OR_BRACE, bytes(masked)):
        if depth:
            depth += -1 if match[0] == b"}" else 1
            if not depth:
                masked[start : match.start()] = b" " * (match.start() - start)
        elif len(match[0]) > 1:
            depth, start = 1, match.end()
    return bytes(masked)


def _first_error(node: Node, data: bytes) -> Problem:
    while faulty := [child for child in node.children if child.has_error or child.is_missing]:
        node = faulty[0]
    if node.is_missing:
        return Problem(node.start_byte, f"Syntax error: `{node.type}` is missing. Add it.", True)
    near = data[node.start_byte : node.end_byte].decode(errors="replace").split("\n")[0].strip()
    return Problem(node.start_byte, f"Syntax error at `{near[:40]}`. Correct the code.", True)
