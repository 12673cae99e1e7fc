"""Gets a syntax tree from tree-sitter, working around the valid Solidity that it rejects."""

import re
import warnings
from functools import cache
from itertools import accumulate

import tree_sitter_solidity
from tree_sitter import Language, Node, Parser

from solsum_ci.source.declarations import Problem
from solsum_ci.source.lexer import COMMENT_OR_STRING

MAX_BYTES = 16 * 2**20
MAX_NESTING = 500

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
_ASSEMBLY_OR_BRACE = re.compile(rb"\bassembly\b[^{};]*\{|[{}]")


def refusal(data: bytes) -> Problem | None:
    """Why these bytes are not worth parsing, if so."""
    if len(data) > MAX_BYTES:
        return Problem(0, f"The file is over the limit of {MAX_BYTES >> 20} MB. Split it.")
    try:
        data.decode()
    except UnicodeDecodeError as error:
        return Problem(error.start, "The file is not UTF-8. Save it as UTF-8.")
    # The first, cheap count includes the brackets in comments.
    if _nesting(data) > MAX_NESTING and _nesting(COMMENT_OR_STRING.sub(b"", data)) > MAX_NESTING:
        return Problem(0, f"Brackets nest over the limit of {MAX_NESTING} levels. Flatten them.")
    return None


def parse_tree(data: bytes) -> tuple[Node, Problem | None]:
    root = _parser().parse(data).root_node
    if not root.has_error:
        return root, None
    root = _parser().parse(_masked(data)).root_node
    return root, _first_error(root, data) if root.has_error else None


@cache
def _parser() -> Parser:
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
        return Parser(Language(tree_sitter_solidity.language()))


def _nesting(data: bytes) -> int:
    steps = memoryview(data.translate(_BRACKET_STEPS, _NOT_BRACKETS)).cast("b")
    return max(accumulate(steps), default=0)


def _masked(data: bytes) -> bytes:
    def blank(match: re.Match[bytes]) -> bytes:
        if match["comment"]:
            return b" " * len(match[0])
        return b'"' + b"0" * (len(match[0]) - 2) + b'"'

    masked = bytearray(COMMENT_OR_STRING.sub(blank, data))
    for pattern, ending, filler in _GRAMMAR_GAPS:
        for match in re.finditer(pattern, bytes(masked)):
            masked[match.start() : match.end()] = ending.rjust(len(match[0]), filler)
    # The grammar lacks much of old inline assembly, which declares nothing of interest.
    depth = start = 0
    for match in _ASSEMBLY_OR_BRACE.finditer(bytes(masked)):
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
