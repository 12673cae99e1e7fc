"""Proves that new content differs from the old in comments alone."""

import re

from solsum_ci.source.lexer import code_tokens

# Comments that solc acts on, and characters that it rejects or takes for line ends.
_ACTIVE = re.compile(
    rb"SPDX-License-Identifier:[^\r\n]*|@solidity\b[^\r\n]*|[\0\v\f]|\r(?!\n)|\xc2\x85"
    rb"|\xe2\x80[\xa8-\xae]|\xe2\x81[\xa6-\xa9]"
)


def changes_only_comments(old: bytes, new: bytes) -> bool:
    return code_tokens(old) == code_tokens(new) and _ACTIVE.findall(old) == _ACTIVE.findall(new)
