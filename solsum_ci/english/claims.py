"""Finds what a comment claims: events, errors, restrictions and names. Negations claim nothing."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

_NAME = r"(?:[\w$]+[-.])?([A-Z][\w$]*)(?:\([^()]*\))?"
_QUOTED = rf"[{{`]{_NAME}[}}`]"
_ARTICLE = r"(?:(?:an?|the|one|two|multiple) )?"
_NAMED = re.compile(
    rf"{_ARTICLE}(?:custom error |event |error )?(?:{_QUOTED}|{_NAME})(?: (events?|errors?))?"
)
_AND = re.compile(r",? (?:and|or) |, ")
_NO_OTHER_SUBJECT = r"(?<!which )(?<!that )(?<!\()(?<![}`] )\b"
_OPENERS = {
    "event": re.compile(_NO_OTHER_SUBJECT + r"(?:[Ee]mits?|[Ee]mitting|[Ff]ires) "),
    "error": re.compile(
        _NO_OTHER_SUBJECT
        + r"(?:(?:[Rr]everts?|[Ff]ails?) with|(?:[Tt]hrows?|[Rr]aises?)(?: with)?) "
    ),
}
_RESTRICTION = re.compile(
    r"\bonly (?:be )?(?:callable|called|invoked|executed|accessible) (?:by|from) "
    r"(?!(?:\w+ )?(?:functions?|constructor|within|inside)\b)"
    r"|\b(?:callable|called|invoked|executed) only (?:by|from)\b"
    r"|\bonly (?:[^.,;]{2,60}) (?:can|may|is allowed to) (?:call|invoke|execute)\b"
    r"|\bcaller must (?:be|have|hold) (?:the |an? )?\W*(?:\w*(?:owner|admin|role|govern|manager))"
    r"|\brestricted to (?:the )?\W*\w*(?:owner|admin|role|govern|manager)",
    re.IGNORECASE,
)
_NEGATION = re.compile(
    r"\b(?:not|never|no|nor|without|unlike|instead|rather|neither)\b|n't\b", re.I
)
# Advice to those who override or call, and talk of other code.
_ABOUT_OTHERS = re.compile(
    r"\b(?:should|overrid\w*|implementations?|implementers?|derived|e\.g|such as|example|would"
    r"|expected|intended|meant|previous\w*|formerly|original\w*|legacy|deprecated|compatib\w*)\b"
    r"|https?://"
)
_SENTENCE_BREAK = re.compile(r" (?:(?<=[.!?] )(?<!e\.g\. )(?<!i\.e\. )|[-*] (?=[A-Za-z`]))")
_IDENTIFIER = re.compile(r"`(?P<code>[A-Za-z_$][\w$]*)(?:\(\))?`|\{(?P<link>[A-Za-z_$][\w$]*)\}")
_TELLTALES = (
    "emit",
    "fires",
    "revert",
    "fail",
    "throw",
    "raise",
    "only",
    "caller must",
    "restricted",
)


class Claim(NamedTuple):
    kind: str
    """`event`, `error`, `restriction`, `code` for a name in backticks, or `link`."""
    name: str
    sentence: str


@lru_cache(maxsize=2**14)
def claims_in(text: str) -> tuple[Claim, ...]:
    return tuple(_claims(text))


def _claims(text: str) -> Iterator[Claim]:
    lower = text.lower()
    claims_behaviour = any(word in lower for word in _TELLTALES)
    if not claims_behaviour and "`" not in text and "{" not in text:
        return
    for sentence in split_sentences(text):
        if _ABOUT_OTHERS.search(sentence.lower()):
            continue
        negation = _NEGATION.search(sentence)
        end = negation.start() if negation else len(sentence)
        for kind, opener in _OPENERS.items() if claims_behaviour else ():
            for match in opener.finditer(sentence, 0, end):
                yield from (
                    Claim(kind, n, sentence) for n in _names_from(sentence[:end], match.end())
                )
        if claims_behaviour and _RESTRICTION.search(sentence, 0, end):
            yield Claim("restriction", "", sentence)
        if not negation:
            for match in _IDENTIFIER.finditer(sentence):
                yield Claim(match.lastgroup or "", match["code"] or match["link"], sentence)


def split_sentences(text: str) -> list[str]:
    """Items of a list count as sentences, and code samples are left out."""
    return _SENTENCE_BREAK.split(re.sub(r"```.*?(?:```|$)", ". ", " ".join(text.split())))


def coined_terms(comment: str) -> set[str]:
    """Words that a comment introduces itself: it defines or lists them, or uses them again."""
    uses = Counter(re.findall(r"[\w$]+", comment))
    introduced = re.findall(r"`([\w$]+)`(?=:| ?=|[ \t]*\r?$)", comment, re.MULTILINE)
    introduced += re.findall(r"\bThe `([\w$]+)` (?:of [\w ]+ )?(?:is|are)\b", comment)
    return {*introduced, *(word for word, count in uses.items() if count > 1)}


def _names_from(sentence: str, position: int) -> Iterator[str]:
    while match := _NAMED.match(sentence, position):
        quoted, bare, noun = match.groups()
        # A bare word is a name only if it is called an event or an error, or is in camel case.
        if quoted or noun or re.search("[a-z][A-Z]", bare):
            yield quoted or bare
        if not (joint := _AND.match(sentence, match.end())):
            return
        position = joint.end()
