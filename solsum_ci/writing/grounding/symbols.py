"""The symbols that stand for names in a frame, and the wording that frames share."""

import re
from collections.abc import Sequence

from solsum_ci.english.phrases import (
    PREPOSITIONS,
    is_adjective,
    name_words,
    without_interface_prefix,
)
from solsum_ci.english.verbs import (
    VERBS,
)
from solsum_ci.source.declarations import Declaration, Param
from solsum_ci.writing.plain.functions import leading_verb
from solsum_ci.writing.plain.values import value_class

Symbols = list[tuple[str, str]]

THE = r"(?:the|an?) "
GIVEN = rf"{THE}(?:(?:given|specified|specific|provided) )?"
HOME = r"(?:the|this) (?:K|contract|K contract)"
# "The pool ID" is also "the ID of the pool". That does not hold for "the tick lower".
PROPERTIES = frozenset(
    """address addresses id ids index amount amounts balance owner length price name status value
    number count type hash root size duration timestamp version symbol supply weight state uri key
    decimals identifier configuration data information description signature nonce""".split()
)
SAME_VERBS = [
    ("set", "update", "change"),
    ("check", "validate", "verify"),
    ("calculate", "compute"),
    ("remove", "delete"),
]
_ROLES = {
    "A": ("number", r"amount|value|assets|shares"),
    "R": ("address", r"to|recipient|receiver"),
    "F": ("address", r"from"),
}
FLOWS = {
    **dict.fromkeys(("deposit", "stake", "supply"), rf"(?:in|into|to) {HOME}"),
    **dict.fromkeys(("withdraw", "unstake", "borrow"), rf"from {HOME}|to (?:{GIVEN})?R"),
    **dict.fromkeys(("mint", "transfer", "send"), rf"(?:from (?:{GIVEN})?F )?to (?:{GIVEN})?R"),
    "burn": rf"from (?:{GIVEN})?F",
    "add": rf"to {HOME}",
    "remove": rf"from {HOME}",
}
_TYPE_NOUNS = {
    "address": "address|contract address",
    "array": "array|list",
    "bool": "status|flag",
    "number": "value",
}
_DEGREES = frozenset(
    "new old previous next current last first maximum minimum total initial final default".split()
)


def spelt_out(identifier: str) -> list[str]:
    return [word.lower() for word in name_words(identifier)]


def with_symbols(sentence: str, symbols: Symbols) -> str:
    """Each name may be used once, so a repeated one fits no frame."""
    sentence = f" {sentence} "
    for phrase, symbol in sorted(symbols, key=lambda entry: (entry[1] != "S", -len(entry[0]))):
        sentence = sentence.replace(f" {phrase} ", f" {symbol} ", 1)
    return sentence.strip()


def subject_symbols(words: Sequence[str]) -> Symbols:
    """The ways to say a name. Where one fits, the others no longer can."""
    if (
        not words
        or words[0] in (*PREPOSITIONS, "can", "is", "has")
        or (is_adjective(words[-1]) and len(words) == 1)
    ):
        return []
    forms = [" ".join(words)]
    for article in ("the", "a", "an", "a given", "the given"):
        forms.append(" ".join(f"{w} {article}" if w in PREPOSITIONS else w for w in words))
    if len(words) > 1 and not PREPOSITIONS & set(words):
        *first, last = words
        if last in PROPERTIES and not is_adjective(first[-1]) and first[-1] not in _DEGREES | VERBS:
            articles = ("",) if last in ("amount", "number", "count") else ("the ", "a ", "an ")
            forms += [f"{last} of {article}{' '.join(first)}" for article in articles]
        if words[0] == "number" and words[1] != "of":
            forms.append(f"number of {' '.join(words[1:])}")
    return [(form, "S") for form in forms]


def home_symbols(declaration: Declaration) -> Symbols:
    """The contract's name, or its end, where that is a thing: a vault, but not a `VaultLib`."""
    parent = declaration.parent
    words = (
        spelt_out(without_interface_prefix(parent.name))
        if parent and parent.kind != "library"
        else []
    )
    is_thing = words and re.fullmatch(
        r"vault|pool|token|registry|strategy|factory|market|oracle|bridge|router", words[-1]
    )
    return [(" ".join(words[start:]), "K") for start in range(len(words))] if is_thing else []


def parameter_symbols(declaration: Declaration, keys: Sequence[Param]) -> Symbols:
    symbols = []
    for param in declaration.params:
        name, kind = " ".join(spelt_out(param.name)), value_class(param.type)
        roles = [
            r for r, (fit, names) in _ROLES.items() if kind == fit and re.fullmatch(names, name)
        ]
        if roles:
            symbols.append((name, roles[0]))
        elif param in keys and len(name) > 1 and kind != "bool" and name not in PREPOSITIONS:
            symbols += [(name, "P"), (re.sub(" (?:id|address)$", "", name), "P")]
    if [value_class(param.type) for param in keys] == ["address"]:
        symbols += [("address", "P"), ("account", "P")]
    return symbols


def is_new_value(param: Param, declaration: Declaration) -> bool:
    """Whether it is what a setter stores: not so `account` in `updateReward(account)`."""
    verb, words = leading_verb(declaration), spelt_out(param.name)
    is_named_so = {*words} & {"new", "value", "address", *spelt_out(declaration.name)[1:]}
    is_all_there_is = verb == "set" and len(declaration.params) == 1
    return (
        verb in SAME_VERBS[0]
        and declaration.params[-1:] == [param]
        and bool(is_named_so or is_all_there_is)
    )


def noun_for(values: Sequence[Param]) -> str:
    nouns = _TYPE_NOUNS.get(value_class(values[0].type)) if len(values) == 1 else None
    return f"(?: (?:{nouns}))?" if nouns else ""
