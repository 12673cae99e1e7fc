"""Rejects a sentence that is garbled, or that says what the code does not.

The checks err on the side of rejecting: a plain sentence is always there to fall back on.
"""

import re
from collections.abc import Iterable
from functools import lru_cache

from solsum_ci.english.phrases import name_words
from solsum_ci.english.verbs import VERB_OF_THIRD_PERSON, VERBS, contradicts
from solsum_ci.english.words import lower_words, novel_words, stem
from solsum_ci.transformer.wording import SUMMARY
from solsum_ci.writing.plain.functions import is_getter, leading_verb
from solsum_ci.writing.questions import Question

_GARBLED = re.compile(
    r"\b(\w+) \1\b|\b(?:the|an?) (?:the|an?|of|to|for|from|is|are|and|or|in|with|by|if|that)\b"
    r"|\b(?:of|for|with|by|from|and|or) (?:of|to|for|is|are|with|by|and|or|that)\b|\ba [aeio]"
    r"|\ban [b-df-gj-kp-tv-z]|(?:\b(?:the|an?|of|is|are|be|and|or|if|when|that|which|whether"
    r"|with|by|has|have|been|its|their|given|specified|new|each|per|an?y|this|into|as)|[-,(/])$"
    r"|\w\(\)|\b(\w+) (\w+) (?:.* )?\2 \3\b(?<!of the)(?<!to the)(?<!for the)",
    re.IGNORECASE,
)
# Who may call, and when it fails, is for the facts to say.
_CLAIMS = frozenset(
    map(
        stem,
        """only anyone owner admin governance caller callable sender revert throw fail must cannot
        never always not no all every wei ether eth gwei second day percent percentage bps basis
        decimal ray wad usd zero one two""".split(),
    )
)
_VERB_STEMS = set(map(stem, VERBS))
_MAX_ADDED_WORDS = 2
_GETTER_VERBS = ("return", "get", "retrieve")


def stems_of(*names: str) -> set[str]:
    """Of the names' words, both as written and spelt out."""
    return set().union(*map(_stems, names))


@lru_cache(maxsize=2**16)
def _stems(name: str) -> frozenset[str]:
    return frozenset(map(stem, (*lower_words(name), *name_words(name))))


def is_well_formed(text: str) -> bool:
    prose = re.sub("`[^`]*`", lambda match: f"code{match.start()}", text)
    balanced = prose.count("(") == prose.count(")")
    return balanced and len(prose.split()) >= 2 and not _GARBLED.search(prose)


def in_scope(text: str, names: Iterable[str]) -> bool:
    """Whether all code in the text consists of these names and of the language's own."""
    known = {*names, "true", "false", "address", "msg", "sender", "value", "block", "timestamp"}
    quoted = re.findall(r"[A-Za-z_$][\w$]*", " ".join(re.findall(r"`[^`]*`|\{[^}]*\}", text)))
    bare = re.findall(r"\b(?:[a-z]+[A-Z]|_)[\w$]*", text)
    return all(name in known or re.fullmatch(r"(?:u?int|bytes)\d*", name) for name in quoted + bare)


def agrees_with_name(text: str, question: Question) -> bool:
    declaration, slot, value = question
    words = lower_words(text)
    own = declaration.name if slot == SUMMARY else value.name or declaration.name
    if contradicts(lower_words(own), words):
        return False
    if slot == SUMMARY and declaration.kind == "function" and words:
        verb = VERB_OF_THIRD_PERSON.get(words[0], "")
        if verb in _GETTER_VERBS:
            return bool(declaration.returns)
        changes_state = verb in ("set", "update", "transfer", "mint", "burn", "emit", "send")
        return not (changes_state and is_getter(declaration) and verb != leading_verb(declaration))
    return True


def makes_no_claim(text: str, supported: set[str]) -> bool:
    """Whether it brings in no caller, unit, number or failure of its own."""
    stems = {stem(word) for word in lower_words(text)} - supported
    return not stems & _CLAIMS and not any(map(str.isdigit, stems))


def stays_with_the_code(text: str, question: Question, names: list[str]) -> bool:
    """A summary opens with its verb and keeps the name's nouns. No sentence adds many words."""
    declaration, words = question.declaration, lower_words(text)
    is_function = question.slot == SUMMARY and declaration.kind == "function"
    if is_function and not (words and words[0].endswith("s") and words[0] != "this"):
        return False
    said = stems_of(text)
    if is_function and "emit" in said - stems_of(declaration.name):
        return False
    is_named = question.slot == SUMMARY and declaration.kind in ("function", "event", "error")
    nouns = novel_words(name_words(declaration.name), _VERB_STEMS) if is_named else []
    added = novel_words(words, stems_of(*names) | _VERB_STEMS)
    return all(stems_of(noun) & said for noun in nouns) and len(added) <= _MAX_ADDED_WORDS


def is_safe_to_say(text: str, question: Question, names: list[str]) -> bool:
    """The test that every sentence must pass, whoever proposes it. `names` are those in scope."""
    return (
        is_well_formed(text)
        and in_scope(text, names)
        and agrees_with_name(text, question)
        and makes_no_claim(text, stems_of(*names))
    )
