"""Splits Solidity into comments and code tokens, ending lines where solc does."""

import re
from collections.abc import Iterator

_STRING = rb""""(?:[^"\\\r\n]|\\\r\n|\\.)*+"|'(?:[^'\\\r\n]|\\\r\n|\\.)*+'"""
# solc also ends a line comment at a vertical tab, a form feed, U+0085, U+2028 and U+2029.
_REST_OF_LINE = rb"(?:[^\n-\r\xc2\xe2]++|(?!\xc2\x85|\xe2\x80[\xa8\xa9])[\xc2\xe2])*+"
_COMMENT = rb"//" + _REST_OF_LINE + rb"|/\*[^*]*+(?:\*(?!/)[^*]*+)*+\*/"
_OPERATOR = rb">>>=?|[<>]{2}=?|\*\*|\+\+|--|&&|\|\||=>|->|[-+*/%&|^<>=!:]="

# Patterns are compiled on first use, which most runs of `check` never come to.
COMMENT_OR_STRING = rb"(?=[/\"'])(?:(?P<comment>%b)|%b)" % (_COMMENT, _STRING)
_TOKEN = _COMMENT + rb"|(" + _STRING + rb"|[\w$]+|" + _OPERATOR + rb"|/\*.*|[^ \t\r\n])"


def code_tokens(data: bytes) -> list[bytes]:
    """Everything but comments and white space."""
    return [token for token in re.findall(_TOKEN, data, re.DOTALL) if token]


def comments_and_strings(data: bytes) -> Iterator[re.Match[bytes]]:
    """A comment's match has the group `comment`."""
    return re.finditer(COMMENT_OR_STRING, data, re.DOTALL)


def without_comments(data: bytes, keep_strings: bool = True) -> bytes:
    """Comments become spaces, and dropped strings become zeros, so that offsets stay true."""

    def blank(match: re.Match[bytes]) -> bytes:
        if match["comment"]:
            return b" " * len(match[0])
        return match[0] if keep_strings else b'"%b"' % (b"0" * (len(match[0]) - 2))

    return re.sub(COMMENT_OR_STRING, blank, data, flags=re.DOTALL)
