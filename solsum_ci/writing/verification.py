"""Rejects a sentence that is garbled, or that says what the code does not.

The checks err on the side of rejecting: a plain sentence is always there to fall back on.
"""

import re
from collections import Counter
from collections.abc import Iterable

from solsum_ci.english.phrases import ABBREVIATIONS, PREPOSITIONS, is_plural, name_words
from solsum_ci.english.verbs import VERB_OF_PARTICIPLE, VERB_OF_THIRD_PERSON, VERBS, contradicts
from solsum_ci.english.words import FUNCTION_WORDS, GENERIC_WORDS, lower_words, stem
from solsum_ci.source.declarations import CONTRACT_KINDS
from solsum_ci.transformer.wording import SUMMARY
from solsum_ci.writing.plain.functions import is_getter, leading_verb
from solsum_ci.writing.plain.others import own_words
from solsum_ci.writing.plain.values import value_class
from solsum_ci.writing.questions import Question

_GARBLED = re.compile(
    r"\b(\w+) \1\b|\b(?:the|an?) (?:the|an?|of|to|for|from|is|are|and|or|in|with|by|if|that)\b"
    r"|\b(?:of|for|with|by|from|and|or) (?:of|to|for|is|are|with|by|and|or|that)\b|\ba [aeio]"
    r"|\ban [b-df-gj-kp-tv-z]|(?:\b(?:the|an?|of|is|are|be|and|or|if|when|that|which|whether"
    r"|with|by|has|have|been|its|their|given|specified|new|each|per|an?y|this|into|as)|[-,(/])$"
    r"|\b(\w+) (\w+) (?:.* )?\2 \3\b(?<!of the)(?<!to the)(?<!for the)",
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
_GETTER_VERBS = ("return", "get", "retrieve")
_SAME_VERBS = [
    {"set", "update", "change"},
    {"check", "validate", "verify", "ensure", "require", "assert"},
    {"calculate", "compute"},
    {"initialize", "initialise", "init"},
    {"remove", "delete"},
]
_OPENERS = {
    "event": r"emitted (?:when|on|after) ",
    "error": r"thrown (?:when|if) ",
    "constructor": r"(?:initializes|constructs|sets|creates) ",
    "interface": r"interface (?:for|of) ",
    "library": r"library (?:for|of|to|with) ",
    "contract": r"(?:base |abstract )?(?:implementation of|contract (?:for|that)) ",
}
_WORDS_FOR_TYPES = {
    "address": ("address", "other"),
    "addresses": ("array",),
    "amount": ("number", "array", "other"),
    "number": ("number", "other"),
    "array": ("array",),
    "list": ("array",),
    "true": ("bool",),
    "whether": ("bool",),
    "flag": ("bool",),
    "boolean": ("bool",),
    "string": ("string",),
    "bytes": ("bytes",),
    "struct": ("other", "array"),
    "id": (),
    "identifier": (),
    "contract": ("address", "other"),
    "function": (),
    "event": (),
    "error": (),
    "interface": (),
    "library": (),
    "modifier": (),
    "data": ("bytes", "other"),
    "parameters": ("other", "bytes"),
}
_SILENT_IN_NAMES = {"get", "is", "has", "do", "new", "lib", "i", "log", "event", "error", "base"}
_AUXILIARIES = {"is", "are", "was", "were", "has", "have", "does", "do", "can", "fails", "exists"}


def stems_of(*names: str) -> set[str]:
    """Of the names' words, both as written and spelt out."""
    return {stem(word) for name in names for word in (*lower_words(name), *name_words(name))}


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
    if slot == SUMMARY and declaration.kind == "function":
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


def is_safe_to_say(text: str, question: Question, names: list[str]) -> bool:
    """The test that every sentence must pass, whoever proposes it. `names` are those in scope."""
    return (
        is_well_formed(text)
        and in_scope(text, names)
        and agrees_with_name(text, question)
        and makes_no_claim(text, stems_of(*names))
    )


def is_supported(text: str, question: Question, trusted: set[str]) -> bool:
    """The test for the model's sentences. `trusted` are stems that other evidence vouches for."""
    declaration, slot, value = question
    words = [ABBREVIATIONS.get(word, word).lower() for word in lower_words(text)]
    if len(words) < 2 or not is_well_formed(text) or not agrees_with_name(text, question):
        return False
    subject = _subject_words(question)
    if slot == SUMMARY:
        names = [v.name for v in (*declaration.params, *declaration.returns)]
        if declaration.kind == "constructor":
            names.append(declaration.parent.name if declaration.parent else "")
        supported = stems_of(declaration.name, *names) | trusted
        rest = _after_opener(text, words, question)
    else:
        supported = stems_of(declaration.name, value.name, value.type) | trusted
        supported |= {stem("new")} if leading_verb(declaration) in _SAME_VERBS[0] else set()
        rest = (
            words
            if _fits_value(words, question, trusted | stems_of(value.name, *subject))
            else None
        )
    if rest is None:
        return False
    content = [stem(word) for word in rest if word not in FUNCTION_WORDS]
    repeats = Counter(content) - Counter(map(stem, subject))
    named = {stem(word) for word in subject}
    generic = {stem(word) for word in GENERIC_WORDS}
    return (
        all(count <= (word not in named) for word, count in repeats.items())
        and all(word in supported or word in generic for word in content)
        and makes_no_claim(" ".join(rest), named | stems_of(value.name) | trusted)
        and _keeps_the_name(subject, words, question)
    )


def _subject_words(question: Question) -> list[str]:
    """The words of the name that the sentence is about."""
    declaration, slot, value = question
    if slot != SUMMARY:
        unnamed_result = slot.tag == "return" and value.name.strip("_") in ("", "result")
        if unnamed_result and len(declaration.returns) == 1 and is_getter(declaration):
            words = name_words(declaration.name)[bool(leading_verb(declaration)) :]
        else:
            words = name_words(value.name)
    else:
        words = [] if declaration.kind == "constructor" else own_words(declaration)
    return [word.lower() for word in words]


def _keeps_the_name(subject: list[str], words: list[str], question: Question) -> bool:
    """Each word of the name must be there: `setMaxFee` does not just set the fee."""
    declaration, slot, _ = question
    needed = [w for w in subject if w not in _SILENT_IN_NAMES - {"new"} and w not in FUNCTION_WORDS]
    if slot == SUMMARY and leading_verb(declaration) in needed[:1]:
        needed = needed[1:]
    said = [stem(word) for word in words]
    if (slot != SUMMARY and not needed) or any(stem(word) not in said for word in needed):
        return False
    # Words that swap sides of a preposition, or lose one, change the meaning.
    links = [word for word in subject[:-1] if word in PREPOSITIONS or word in ("and", "or")]
    places = [said.index(stem(word)) for word in needed]
    return not links or (places == sorted(places) and all(link in words for link in links))


def _after_opener(text: str, words: list[str], question: Question) -> list[str] | None:
    """The words after a summary's opening, or None if that does not suit the declaration."""
    declaration = question.declaration
    kind = declaration.kind
    if kind in _OPENERS:
        match = re.match(_OPENERS[kind], text, re.IGNORECASE)
        rest = words[len(match[0].split()) :] if match else None
        needs_clause = kind in ("event", "error") and words[1] != "on"
        return None if rest is None or (needs_clause and not _is_clause(rest)) else rest
    if kind != "function":
        return words if words[0] == "the" and kind not in (*CONTRACT_KINDS, "modifier") else None
    said, named = VERB_OF_THIRD_PERSON.get(words[0], ""), leading_verb(declaration)
    returns_bool = [value.type for value in declaration.returns] == ["bool"]
    asks = words[1] in ("if", "whether", "true", "that")
    if asks and not (_is_clause(words[2:]) and (returns_bool or said in _SAME_VERBS[1])):
        return None
    if named in ("", "get"):
        fits = is_getter(declaration) and (said in _GETTER_VERBS or (said == "check" and asks))
        fits = fits and asks == returns_bool
    else:
        fits = said == named or any({said, named} <= verbs for verbs in _SAME_VERBS)
    return words[1:] if fits and len(words) > 2 else None


def _is_clause(words: list[str]) -> bool:
    """Whether there is one verb, with a subject before it that it agrees with."""
    verbs = [index for index, word in enumerate(words) if word in _AUXILIARIES]
    if len(verbs) != 1 or verbs[0] == 0 or words[verbs[0] - 1] in FUNCTION_WORDS:
        return False
    verb, after = words[verbs[0]], words[verbs[0] + 1 :]
    if is_plural(words[: verbs[0]]) != (verb in ("are", "were", "have", "do")) and verb != "can":
        return False
    return not after or after[0] not in VERBS or after[0] in VERB_OF_PARTICIPLE or verb == "can"


def _fits_value(words: list[str], question: Question, own: set[str]) -> bool:
    declaration, slot, value = question
    kind = value_class(value.type)
    for word in words:
        if kind not in _WORDS_FOR_TYPES.get(word, (kind,)) and stem(word) not in own:
            return False
    if words[0] in ("true", "whether"):
        return _is_clause([word for word in words[1:] if word not in ("if", "false", "otherwise")])
    verb = leading_verb(declaration)
    infinitives = [after for word, after in zip(words, words[1:], strict=False) if word == "to"]
    acts = slot.tag == "param" and all(w in (verb, "be", "check", "query") for w in infinitives)
    return kind != "bool" and words[0] in ("the", "an") and (acts or not infinitives)
