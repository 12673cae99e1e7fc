"""What a body mentions, and in which role, judged from its tokens alone."""

import re
from collections.abc import Collection
from typing import NamedTuple

from solsum_ci.source.lexer import code_tokens

_IDENTIFIER = re.compile(r"[A-Za-z_$][\w$]*", re.ASCII)
_ASSIGNMENTS = frozenset("= += -= *= /= |= &= ^= ++ -- push pop".split())
_OPERATORS = frozenset("+= -= ++ -- + - * / % ** == != < > <= >= ! && || << >> & | ^".split())
_NOISE = re.compile(r"u?int\d*|memory|storage|calldata|let|emit|else|unchecked|_|msg|abi")
_ROLE_AFTER = {"emit": "emitted", "revert": "raised", "delete": "written"}


class Mention(NamedTuple):
    """Roles: emitted, raised, called, written, read, name, message and symbol."""

    text: str
    role: str


def mentions_in(code: bytes, state_variables: Collection[str] = ()) -> list[Mention]:
    """Distinct mentions, in order of first appearance."""
    tokens = [token.decode(errors="replace") for token in code_tokens(code)]
    found: dict[Mention, None] = {}
    for index, token in enumerate(tokens):
        if _IDENTIFIER.fullmatch(token):
            if _NOISE.fullmatch(token):
                continue
            if tokens[index - 1] in _ROLE_AFTER:
                role = _ROLE_AFTER[tokens[index - 1]]
            elif token in state_variables and tokens[index - 1] != ".":
                role = "written" if _is_assigned(tokens, index + 1) else "read"
            else:
                role = "called" if tokens[index + 1 : index + 2] == ["("] else "name"
            found[Mention(token, role)] = None
        elif token[0] in "\"'":
            found[Mention(token[1:-1], "message")] = None
        elif token in _OPERATORS or token in ("0", "1"):
            found[Mention(token, "symbol")] = None
    return list(found)


def _is_assigned(tokens: list[str], start: int) -> bool:
    depth = 0
    for index in range(start, min(start + 40, len(tokens))):
        token = tokens[index]
        depth += (token == "[") - (token == "]")
        if depth < 0:
            return False
        is_member = tokens[index - 1] == "." and token not in _ASSIGNMENTS
        if depth == 0 and token not in ("]", ".") and not is_member:
            return token in _ASSIGNMENTS
    return False
