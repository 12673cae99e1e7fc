"""Splits Solidity into comments and code tokens, ending lines where solc does."""

import re

_STRING = rb""""(?:[^"\\\r\n]|\\\r\n|\\.)*+"|'(?:[^'\\\r\n]|\\\r\n|\\.)*+'"""
# solc also ends a line comment at a vertical tab, a form feed, U+0085, U+2028 and U+2029.
_REST_OF_LINE = rb"(?:[^\n-\r\xc2\xe2]++|(?!\xc2\x85|\xe2\x80[\xa8\xa9])[\xc2\xe2])*+"
_COMMENT = rb"//" + _REST_OF_LINE + rb"|/\*.*?\*/"
_OPERATOR = rb">>>=?|[<>]{2}=?|\*\*|\+\+|--|&&|\|\||=>|->|[-+*/%&|^<>=!:]="

COMMENT_OR_STRING = re.compile(rb"(?P<comment>" + _COMMENT + rb")|" + _STRING, re.DOTALL)
_TOKEN = re.compile(
    _COMMENT + rb"|(" + _STRING + rb"|[\w$]+|" + _OPERATOR + rb"|/\*.*|[^ \t\r\n])", re.DOTALL
)


def code_tokens(data: bytes) -> list[bytes]:
    """Everything but comments and white space."""
    return [token for token in _TOKEN.findall(data) if token]
