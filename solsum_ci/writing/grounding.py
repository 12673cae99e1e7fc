"""Accepts a sentence of the model's only if it is a known true way to relate the code's names.

A small model's words are mostly right and its relations often wrong ("the key to swap", "when
`account` is deposited"). So the names in a sentence are replaced by symbols, and what is left must
fit a frame that holds for whatever names fill it:

    S  the name that the sentence is about      K  the contract      O  the function's object
    P  a parameter that selects something       A  an amount         R  a recipient    F  a source
"""

import re
from collections.abc import Iterator, Sequence

from solsum_ci.english.phrases import (
    PREPOSITIONS,
    is_adjective,
    is_plural,
    name_words,
    without_interface_prefix,
)
from solsum_ci.english.verbs import (
    EVENT_OPENERS,
    VERB_OF_PARTICIPLE,
    VERBS,
    participle,
    third_person,
)
from solsum_ci.source.declarations import Declaration, Param
from solsum_ci.transformer.wording import SUMMARY
from solsum_ci.writing.plain.functions import VALUE_VERBS, is_getter, leading_verb
from solsum_ci.writing.plain.others import own_words
from solsum_ci.writing.plain.values import value_class
from solsum_ci.writing.questions import Question

Symbols = list[tuple[str, str]]

_THE = r"(?:the|an?) "
_GIVEN = rf"{_THE}(?:(?:given|specified|specific|provided) )?"
_HOME = r"(?:the|this) (?:K|contract|K contract)"
# "The pool ID" is also "the ID of the pool". That does not hold for "the tick lower".
_PROPERTIES = frozenset(
    """address addresses id ids index amount amounts balance owner length price name status value
    number count type hash root size duration timestamp version symbol supply weight state uri key
    decimals identifier configuration data information description signature nonce""".split()
)
_SAME_VERBS = [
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
_FLOWS = {
    **dict.fromkeys(("deposit", "stake", "supply"), rf"(?:in|into|to) {_HOME}"),
    **dict.fromkeys(("withdraw", "unstake", "borrow"), rf"from {_HOME}|to (?:{_GIVEN})?R"),
    **dict.fromkeys(("mint", "transfer", "send"), rf"(?:from (?:{_GIVEN})?F )?to (?:{_GIVEN})?R"),
    "burn": rf"from (?:{_GIVEN})?F",
    "add": rf"to {_HOME}",
    "remove": rf"from {_HOME}",
}
_TYPE_NOUNS = {
    "address": "address|contract address",
    "array": "array|list",
    "bool": "status|flag",
    "number": "value",
}


def is_grounded(text: str, question: Question, deals_in_tokens: bool) -> bool:
    declaration, slot, _ = question
    words = re.sub(r"[\w$]+", lambda match: " ".join(_words(match[0])), text.replace("`", ""))
    if slot != SUMMARY:
        frames = _value_frames(question, deals_in_tokens)
    elif declaration.kind == "function":
        frames = _function_frames(declaration, deals_in_tokens)
    else:
        frames = _other_frames(declaration, deals_in_tokens)
    return any(re.fullmatch(frame, _with_symbols(words, symbols)) for frame, symbols in frames)


def _words(identifier: str) -> list[str]:
    return [word.lower() for word in name_words(identifier)]


def _with_symbols(sentence: str, symbols: Symbols) -> str:
    """Each name may be used once, so a repeated one fits no frame."""
    sentence = f" {sentence} "
    for phrase, symbol in sorted(symbols, key=lambda entry: (entry[1] != "S", -len(entry[0]))):
        sentence = sentence.replace(f" {phrase} ", f" {symbol} ", 1)
    return sentence.strip()


def _subject(words: Sequence[str]) -> Symbols:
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
        if (
            last in _PROPERTIES
            and not is_adjective(first[-1])
            and first[-1] not in _DEGREES | VERBS
        ):
            articles = ("",) if last in ("amount", "number", "count") else ("the ", "a ", "an ")
            forms += [f"{last} of {article}{' '.join(first)}" for article in articles]
        if words[0] == "number" and words[1] != "of":
            forms.append(f"number of {' '.join(words[1:])}")
    return [(form, "S") for form in forms]


_DEGREES = frozenset(
    "new old previous next current last first maximum minimum total initial final default".split()
)


def _home(declaration: Declaration) -> Symbols:
    """The contract's name, or its end, where that is a thing: a vault, but not a `VaultLib`."""
    parent = declaration.parent
    words = (
        _words(without_interface_prefix(parent.name)) if parent and parent.kind != "library" else []
    )
    is_thing = words and re.fullmatch(
        r"vault|pool|token|registry|strategy|factory|market|oracle|bridge|router", words[-1]
    )
    return [(" ".join(words[start:]), "K") for start in range(len(words))] if is_thing else []


def _parameters(declaration: Declaration, keys: Sequence[Param]) -> Symbols:
    symbols = []
    for param in declaration.params:
        name, kind = " ".join(_words(param.name)), value_class(param.type)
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


def _noun_for(values: Sequence[Param]) -> str:
    nouns = _TYPE_NOUNS.get(value_class(values[0].type)) if len(values) == 1 else None
    return f"(?: (?:{nouns}))?" if nouns else ""


def _function_frames(function: Declaration, tokens: bool) -> Iterator[tuple[str, Symbols]]:
    verb, words, params = leading_verb(function), _words(function.name), function.params
    if not words or (verb and words[0] != verb):
        return
    rest, home = words[bool(verb) :], _home(function)
    if is_getter(function) and verb in ("", "get"):
        if [value.type for value in function.returns] == ["bool"]:
            yield from _predicate_frames(function, rest)
        elif function.mutability == "view" or not params or verb:
            is_address = [value.type for value in function.returns] == ["address"]
            head = "(?:address of the )?" * is_address + "(?:current )?" * (not params)
            key = rf"(?: (?:of|for) {_GIVEN}P)?" if params else rf"(?: (?:of|in|for) {_HOME})?"
            symbols = _subject(rest) + home + _parameters(function, params)
            yield (
                rf"(?:returns|gets|retrieves) the {head}S{_noun_for(function.returns)}{key}",
                symbols,
            )
        return
    verbs = next((group for group in _SAME_VERBS if verb in group), (verb,))
    action, flow = f"(?:{'|'.join(map(third_person, verbs))})", _FLOWS.get(verb, "$^")
    if verb and rest and rest[-1] not in PREPOSITIONS and not is_adjective(rest[-1]):
        sets = verb in _SAME_VERBS[0]
        keys = params if is_getter(function) else params[:-1] if sets else []
        new = "(?:new )?" * (sets or verb in ("add", "create", "deploy", "register"))
        article = "(?:the )?" if is_plural(rest) else "(?:the )" if sets else _THE
        head = "(?:address of the )?" * (sets and [p.type for p in params[-1:]] == ["address"])
        tails = [
            flow,
            rf"for {_GIVEN}P",
            *[rf"of {_GIVEN}P", rf"(?:of|for) {_HOME}"][: sets * (2 - bool(keys))],
        ]
        noun = _noun_for(params[-1:]) if sets else ""
        symbols = _subject(rest) + home + _parameters(function, keys)
        yield rf"{action} {article}{head}{new}S{noun}(?: (?:{'|'.join(tails)}))?", symbols
    elif verb in VALUE_VERBS and not rest:
        amount = rf"(?:{_GIVEN})?A" + "(?: of tokens)?|(?:A |new )?tokens" * tokens
        yield rf"{action} (?:{amount})(?: (?:{flow}))?", home + _parameters(function, [])
    elif not rest and not function.returns:
        is_whole = verb == "initialize" or (verb in ("pause", "unpause") and not params)
        yield from [(rf"{action} {_HOME}", home)] * is_whole


def _predicate_frames(function: Declaration, words: list[str]) -> Iterator[tuple[str, Symbols]]:
    opener, params = r"(?:returns (?:true if|whether)|checks (?:if|whether))", function.params
    if len(words) < 2 or words[0] != "is" or PREPOSITIONS & set(words) or len(params) > 1:
        return
    if is_adjective(words[-1]) and len(words) > 2:
        verb = "are" if is_plural(words[1:-1]) else "is"
        yield rf"{opener} (?:{_GIVEN})?S {verb} {re.escape(words[-1])}", _subject(words[1:-1])
    elif params and (is_adjective(words[1]) or params[0].type == "address"):
        what = re.escape(" ".join(words[1:]))
        article = "" if is_adjective(words[-1]) else _THE
        yield rf"{opener} {_GIVEN}P is {article}{what}", _parameters(function, params)


def _other_frames(declaration: Declaration, tokens: bool) -> Iterator[tuple[str, Symbols]]:
    kind, home = declaration.kind, _home(declaration)
    words = [word.lower() for word in own_words(declaration)]
    if kind == "interface":
        yield (
            r"interface (?:for|of) the S(?: contract)?",
            _subject(_words(without_interface_prefix(declaration.name))),
        )
    elif kind == "constructor":
        names = [(" ".join(_words(param.name)), "P") for param in declaration.params]
        given = rf"(?: with {_GIVEN}P(?:(?:, | and )(?:the )?P)*)?"
        yield rf"(?:initializes|constructs) {_HOME}{given}", home + names
    elif kind == "variable":
        head = "(?:address of the )?" * (
            declaration.returns[0].type == "address" and not declaration.params
        )
        yield rf"the {head}S", _subject(words)
    elif kind == "event" and words:
        for verb, rest in ((words[-1], words[:-1]), (words[0], words[1:])):
            verb = VERB_OF_PARTICIPLE.get(verb, verb)
            if (
                verb in VERBS
                and rest
                and not PREPOSITIONS & set(rest)
                and (rest == words[:-1] or verb in EVENT_OPENERS)
            ):
                be = "(?:are|have been)" if is_plural(rest) else "(?:is|has been)"
                article = "(?:the )?" if is_plural(rest) else _THE
                new = "(?:new )?" * (verb in ("add", "create", "deploy", "register", "set"))
                yield rf"emitted when {article}{new}S {be} {participle(verb)}", _subject(rest)
            elif verb in VALUE_VERBS and not rest:
                what = "(?:tokens|funds|assets)" if tokens else "funds"
                flow = _FLOWS.get(verb, "$^")
                clause = f"{what} are {participle(verb)}|a user {third_person(verb)}(?: {what})?"
                yield rf"emitted when (?:{clause})(?: (?:{flow}))?", home
    elif (
        kind == "error"
        and len(words) > 1
        and is_adjective(words[0])
        and not is_adjective(words[-1])
    ):
        state, rest = re.escape(words[0]), words[1:]
        be = "are" if is_plural(rest) else "is"
        if not {"and", "or", "not", "is"} & set(rest) and words[0] not in VERB_OF_PARTICIPLE:
            yield rf"thrown (?:when|if) {_THE}S {be} {state}", _subject(rest)


def _value_frames(question: Question, tokens: bool) -> Iterator[tuple[str, Symbols]]:
    declaration, slot, value = question
    verb, kind, words = leading_verb(declaration), value_class(value.type), _words(value.name)
    own = [word.lower() for word in own_words(declaration)][bool(verb) :]
    if declaration.kind == "event" and own and own[-1] in VERB_OF_PARTICIPLE:
        own, verb = own[:-1], VERB_OF_PARTICIPLE[own[-1]]
    elif declaration.kind != "function":
        own = []
    if (
        slot.tag == "return"
        and not words
        and is_getter(declaration)
        and len(declaration.returns) == 1
    ):
        is_named_for_it = verb in ("get", "calculate", "compute") or (
            not verb and declaration.mutability == "view"
        )
        words, own = own if is_named_for_it else [], []
    if kind == "bool" or len("".join(words)) < 2 or words[-1] in PREPOSITIONS - {"in"}:
        return
    plain_object = bool(own) and not PREPOSITIONS & set(own) and not {"and", "or"} & set(own)
    symbols = _subject(words) + [(" ".join(own), "O")] * plain_object
    is_input = slot.tag == "param" and declaration.kind == "function"
    is_new = verb in _SAME_VERBS[0] and declaration.params[-1:] == [value] and slot.tag == "param"
    heads = {"address": "(?:address of the )?", "array": "(?:(?:array|list) of )?"}
    head = heads.get(kind, "") * (not words[-1].startswith("address"))
    noun = _noun_for([value]) * (words[-1] not in _PROPERTIES)
    if kind == "number" and words[-1] in ("shares", "assets", "tokens", "liquidity"):
        head = "(?:(?:amount|number) of )?"
    tails = []
    is_amount = kind == "number" and words in (["amount"], ["shares"], ["assets"], ["value"])
    if is_amount and verb in VALUE_VERBS and len(words) == 1 and words[0] in ("amount", "value"):
        noun = f"(?: of (?:O{'|tokens' * tokens}))?"
    if (is_amount and verb in VALUE_VERBS and (plain_object or not own)) or (
        plain_object and _names_object(words, own)
    ):
        if is_input and verb not in ("", "get") and (verb not in _SAME_VERBS[0] or is_new):
            tails.append(f"to {verb}|to be {participle(verb)}")
        elif verb and verb != "get" and declaration.kind == "event" and is_amount:
            tails.append(f"(?:that was )?{participle(verb)}")
    if (
        is_input
        and is_getter(declaration)
        and declaration.mutability == "view"
        and len(declaration.params) == 1
        and verb in ("", "get")
    ):
        tails.append("to (?:check|query)")
    if (
        plain_object
        and words in (["id"], ["name"], ["index"])
        and verb not in ("", *_SAME_VERBS[0])
    ):
        noun = "(?: of the O)?" if own[-1] not in _PROPERTIES and verb != "get" else noun
    tail = f"(?: (?:{'|'.join(tails)}))?" if tails else ""
    yield rf"the {head}{'(?:new )?' * is_new}S{noun}{tail}", symbols


def _names_object(words: list[str], own: list[str]) -> bool:
    """Whether the value is what the function acts on: `pool` or `poolId` in `removePool`."""
    return own in (words, words[:-1] if words[-1] in ("id", "address") else None)
