"""Rejects a sentence that is garbled, or that says what the code does not.

The checks err on the side of rejecting: a plain sentence is always there to fall back on.
"""

import re
from collections import Counter
from collections.abc import Iterable

from solsum_ci.english.phrases import name_words
from solsum_ci.english.verbs import VERB_OF_THIRD_PERSON, VERBS, contradicts
from solsum_ci.english.words import content_words, lower_words, stem
from solsum_ci.source.declarations import Declaration
from solsum_ci.transformer.wording import SUMMARY
from solsum_ci.writing.plain.functions import is_getter, leading_verb
from solsum_ci.writing.questions import Question
from solsum_ci.writing.scope import Scope, stems_of

_JOINT = "of|to|for|from|in|into|on|at|by|with|and|or|is|are|was|has|using|that"
_GARBLED = re.compile(
    r"\b(\w+) \1\b|\b(?:the|an?) (?:the|an?|of|to|for|from|is|are|and|or|in|with|by|if|that)\b"
    r"|\b(?:of|for|with|by|from|and|or) (?:of|to|for|is|are|with|by|and|or|that)\b|\ba [aeio]"
    r"|\ban [b-df-gj-kp-tv-z]|(?:\b(?:the|an?|of|is|are|be|and|or|if|when|that|which|whether"
    r"|with|by|has|have|been|its|their|given|specified|new|each|per|an?y|this|into|as)|[-,(/])$"
    r"|\w\(\)|\b(\w+) (\w+) (?:.* )?\2 \3\b(?<!of the)(?<!to the)(?<!for the)"
    r"|(?<!\bin)(?<!\bof)(?<!\bto) (?:wei|bps)$"
    # "A given accounts"
    rf"|\ban? (?:(?!(?:{_JOINT})\b)\w+ )*?(?-i:[a-z]{{2,}}[b-hj-rtv-z]s|IDs)"
    r"(?: (?:of|for|is|has)\b|$)",
    re.IGNORECASE,
)
_MEASURES = stems_of(
    """wei ether eth gwei second day percent percentage bps basis decimal ray wad usd zero three
    all every anyone owner admin governance caller"""
)
# When a function fails, and who may call it, is for the facts to say.
_CONDITIONS = stems_of("only callable revert throw fail must cannot never always not no emit")
_ABOUT_CONDITIONS = ("error", "modifier", "event")
_ABOUT_CALLERS = stems_of("only not unauthorized")
_GETTER_VERBS = ("return", "get", "retrieve")
_CHANGING_VERBS = ("set", "update", "transfer", "mint", "burn", "emit", "send")
_TELLS_OF_A_BOOL = frozenset("whether true false if flag status state bool boolean result".split())
_SETTING = {"set", "update", "change", "modify"}
_VERB_STEMS = stems_of(*VERBS)
_MAX_ADDED_WORDS = 2


def is_safe_to_say(text: str, question: Question, scope: Scope) -> bool:
    """The test that every sentence must pass, whoever proposes it."""
    return (
        is_well_formed(text)
        and _in_scope(text, scope.names)
        and _agrees_with_name(text, question)
        and _makes_no_claim(text, question, scope)
    )


def repeats_itself(text: str, question: Question) -> bool:
    """Whether it goes in a circle or has a word more often than the name, as a small model may."""
    declaration, _, value = question
    named = Counter(map(stem, lower_words(value.name or declaration.name)))
    said = Counter(map(stem, content_words(text)))
    if value.name and f" of `{value.name}`" in text:
        return True
    if declaration.kind == "error" and re.search(r" error (?:is|has)\b", text):
        return True
    return any(count > max(1, named[word]) for word, count in said.items())


def stays_with_the_code(text: str, question: Question, scope: Scope) -> bool:
    """A summary opens with its verb and keeps the name's nouns. No sentence adds many words."""
    declaration, words = question.declaration, lower_words(text)
    is_function = question.slot == SUMMARY and declaration.kind == "function"
    if is_function and not (words and words[0].endswith("s") and words[0] != "this"):
        return False
    is_named = question.slot == SUMMARY and declaration.kind in ("function", "event", "error")
    nouns = content_words(" ".join(name_words(declaration.name))) if is_named else []
    said, known = stems_of(text) | _VERB_STEMS, scope.everything | _VERB_STEMS
    added = [word for word in content_words(text) if stem(word) not in known]
    return all(stems_of(noun) & said for noun in nouns) and len(added) <= _MAX_ADDED_WORDS


def is_well_formed(text: str) -> bool:
    prose = re.sub("`[^`]*`", lambda match: f"code{match.start()}", text)
    balanced = prose.count("(") == prose.count(")")
    return balanced and len(prose.split()) >= 2 and not _GARBLED.search(prose)


def _in_scope(text: str, names: Iterable[str]) -> bool:
    """Whether all code in the text consists of these names and of the language's own."""
    known = {*names, "true", "false", "address", "msg", "sender", "value", "block", "timestamp"}
    quoted = re.findall(r"[A-Za-z_$][\w$]*", " ".join(re.findall(r"`[^`]*`|\{[^}]*\}", text)))
    bare = re.findall(r"\b(?:[a-z]{2,}[A-Z]|_)[\w$]*", text)
    return all(name in known or re.fullmatch(r"(?:u?int|bytes)\d*", name) for name in quoted + bare)


def _agrees_with_name(text: str, question: Question) -> bool:
    declaration, slot, value = question
    words = lower_words(text)
    own = declaration.name if slot == SUMMARY else value.name or declaration.name
    if contradicts(lower_words(own), words):
        return False
    if slot == SUMMARY and declaration.kind == "error" and _blames_its_home(text, declaration):
        return False
    if value.type == "bool" and not _TELLS_OF_A_BOOL.intersection(words):
        return False
    if slot != SUMMARY or declaration.kind != "function" or not words:
        return True
    verb, named = VERB_OF_THIRD_PERSON.get(words[0], ""), leading_verb(declaration)
    if verb in _GETTER_VERBS and not declaration.returns and named not in _GETTER_VERBS:
        return False
    if is_getter(declaration):
        return verb not in _CHANGING_VERBS or verb == named
    return named in ("", "get") or stem(named) in stems_of(text) or {verb, named} <= _SETTING


def _blames_its_home(text: str, error: Declaration) -> bool:
    """In `Vault_AlreadyClaimed` the vault is where it is thrown, and not what is claimed."""
    home, _, rest = error.name.strip("_").partition("_")
    subject = re.search(r"when (?:the|an?) (\w+) (?:is|has) ", text)
    return bool(rest and subject and stems_of(subject[1]) & stems_of(home) - stems_of(rest))


def _makes_no_claim(text: str, question: Question, scope: Scope) -> bool:
    """Whether it brings in no caller, unit, number or failure of its own."""
    said = set(map(stem, lower_words(text)))
    unsupported = said - scope.everything
    if question.declaration.kind in _ABOUT_CONDITIONS and scope.title & _ABOUT_CALLERS:
        unsupported.discard(stem("caller"))
    if unsupported & _MEASURES or any(map(str.isdigit, unsupported)):
        return False
    if question.slot == SUMMARY and question.declaration.kind in _ABOUT_CONDITIONS:
        return True
    return not said & _CONDITIONS - scope.title - scope.signature
