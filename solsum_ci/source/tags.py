"""Which tags solc accepts on which declarations, by compiler version."""

import re

from solsum_ci.source.declarations import CONTRACT_KINDS, Declaration

KNOWN_TAGS = ("title", "author", "notice", "dev", "param", "return", "inheritdoc")
POSITIONAL_RETURNS = (0, 6, 0)
_RETURN_REJECTED_FROM = {
    "error": (0, 0, 0),
    "constructor": (0, 5, 0),
    "modifier": (0, 7, 6),
    "event": (0, 8, 36),
}
_CUSTOM = r"custom:[a-z][a-z-]*"


def is_checked(declaration: Declaration) -> bool:
    """Whether solc looks at the comment at all."""
    if declaration.kind == "variable":
        return declaration.file.version >= (0, 6, 9)
    return declaration.kind not in ("struct", "enum", "type")


def checks_returns(declaration: Declaration) -> bool:
    """Whether solc holds the `@return` tags against the return values."""
    if declaration.kind == "variable":
        return declaration.file.version >= (0, 8, 4)
    is_function = declaration.kind in ("function", "fallback", "receive")
    return is_function and declaration.file.version >= POSITIONAL_RETURNS


def takes_one_return(declaration: Declaration) -> bool:
    return declaration.kind == "variable" and declaration.file.version <= (0, 8, 4)


def tag_is_legal(declaration: Declaration, tag: str) -> bool:
    kind, version = declaration.kind, declaration.file.version
    if not is_checked(declaration) or tag == "dev":
        return True
    if tag.startswith("custom"):
        return version >= (0, 8, 2) and bool(re.fullmatch(_CUSTOM, tag))
    if kind in CONTRACT_KINDS:
        return tag in ("title", "author", "notice")
    if kind == "variable":
        return _is_legal_on_variable(declaration, tag)
    if tag == "author":
        return kind == "constructor" or version < (0, 7, 0)
    if tag == "inheritdoc":
        return version >= (0, 6, 12) and kind not in ("constructor", "error", "event")
    if tag == "return":
        return version < _RETURN_REJECTED_FROM[kind] if kind in _RETURN_REJECTED_FROM else True
    return tag in ("notice", "param")


def _is_legal_on_variable(variable: Declaration, tag: str) -> bool:
    version = variable.file.version
    if variable.parent is None:
        return False
    if tag in ("title", "author"):
        return version < (0, 7, 0)
    if tag == "inheritdoc":
        return version >= (0, 6, 12)
    if tag == "notice":
        return variable.is_public or not (0, 7, 0) <= version <= (0, 8, 3)
    return tag == "return" and variable.is_public
