"""Splits identifiers into words, and words into stems."""

import re
from functools import lru_cache

_WORD = re.compile(
    r"I(?=ERC|EIP)|(?:ERC|EIP)\d+|[A-Z]{2,}s(?![a-z])|[A-Z]?[a-z]+\d*|[A-Z]+(?![a-z])\d*|\d+"
)
_ENDING = re.compile(r"(?<=...)(?:ations?|ions?|ments?|ings?|ies|ied|als?|e[ds]|[ey]|(?<!s)s)$")

FUNCTION_WORDS = frozenset(
    """a an the this that these those it its their they them is are be been being was were has have
    had will would should can may of to for from in into on at by with as and or if when whether
    which who whose whom where what how much many there 's - , ( ) / per""".split()
)
GENERIC_WORDS = frozenset(
    """given specified specific provided certain particular corresponding associated related
    current currently returns return gets get checks check true false otherwise value values
    address addresses amount number array list used contract function interface library event
    error emitted thrown raised data information details id identifier unique boolean indicating
    representing containing result resulting struct bytes string flag using about modifier
    ensures based parameters query retrieve retrieves held stored occurs""".split()
)
"""Words that add no claim of their own to a sentence about the code."""


@lru_cache(maxsize=2**16)
def split_identifier(identifier: str) -> tuple[str, ...]:
    """`setBaseURI` gives set, base, URI: only acronyms keep their capitals."""
    shouting = identifier.isupper()
    return tuple(
        word if not shouting and len(word) > 1 and not word[1:].islower() else word.lower()
        for word in _WORD.findall(identifier)
    )


def lower_words(text: str) -> list[str]:
    """The words of an identifier or a whole sentence, with identifiers split."""
    return [word.lower() for word in _WORD.findall(text)]


@lru_cache(maxsize=2**16)
def stem(word: str) -> str:
    """Equal for forms of one word, such as transfer, transfers and transferred."""
    root = _ENDING.sub("", word.lower())
    if len(root) > 4 and root.endswith("at"):
        root = root[:-2]
    return root[:-1] if len(root) > 2 and root[-1] == root[-2] else root


def content_words(text: str) -> list[str]:
    """The words that claim something."""
    return [w for w in lower_words(text) if w not in FUNCTION_WORDS and w not in GENERIC_WORDS]
