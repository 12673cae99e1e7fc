"""A function's summary, from its name and signature."""

import re

from solsum_ci.english.phrases import (
    PREPOSITIONS,
    being,
    indefinite,
    is_adjective,
    listed,
    name_words,
    noun_phrase,
)
from solsum_ci.english.verbs import NOUN_OF_VERB, VERBS, third_person
from solsum_ci.source.declarations import Declaration, Param

VALUE_VERBS = frozenset(
    "deposit withdraw mint burn transfer stake unstake borrow repay supply send donate".split()
)
_COMPUTING_VERBS = frozenset(
    """calculate compute convert encode decode parse quote preview estimate validate verify check
    find derive determine predict recover extract simulate compare normalize format unpack pack
    serialize deserialize generate build evaluate resolve read fetch retrieve""".split()
)
_ON_THE_CONTRACT = ("pause", "unpause", "initialize", "initialise")
_KINDS_OF_ACTION = ("batch", "emergency", "flash", "partial")
QUESTIONS = "can should must supports implements contains includes matches needs".split()
_MANNERS = {"safe": "safely ", "force": "forcibly ", "try": ""}
_AMOUNT = re.compile(r"_?(?:amount|value|assets|shares)_?")


def is_getter(function: Declaration) -> bool:
    return function.mutability in ("view", "pure") and bool(function.returns)


def leading_verb(function: Declaration) -> str:
    """The verb that the name opens with. In a getter such as `depositCap` it is a noun."""
    words = name_words(function.name)
    words = words[1:] if len(words) > 1 and words[0] in _MANNERS else words
    if not words or words[0] not in VERBS or function.kind != "function":
        return ""
    if is_getter(function) and words[0] != "get":
        computes = words[0] in _COMPUTING_VERBS and (function.params or len(words) > 1)
        acts = function.mutability == "pure" and function.params and words[-1] not in PREPOSITIONS
        return words[0] if computes or (acts and words[0] not in VALUE_VERBS) else ""
    return words[0]


def predicate(function: Declaration) -> str:
    """What is true when a function such as `isPoolActive` returns true, if the name tells."""
    opener, *rest = name_words(function.name) or [""]
    names = [f"`{param.name}`" for param in function.params if param.name]
    only = names[0] if len(names) == len(function.params) == 1 else ""
    if rest[-1:] == ["exists"] and opener not in ("is", "check", "get"):
        return f"{noun_phrase([opener, *rest[:-1]])} exists"
    if opener == "has" and rest and only and function.params[0].type == "address":
        return f"{only} has {' '.join(rest) if is_adjective(rest[0]) else indefinite(rest)}"
    if opener != "is" or not rest or set(rest) & {"not", "or", "and"}:
        return ""
    if PREPOSITIONS & set(rest):
        describes_it = only and (rest[0] in PREPOSITIONS or is_adjective(rest[0]))
        return (
            f"{only} is {' '.join(rest)}" if describes_it and rest[-1] not in PREPOSITIONS else ""
        )
    if len(rest) == 1 and is_adjective(rest[0]):
        whole = not function.params and rest[0] in ("paused", "initialized")
        return f"{only or 'the contract'} is {rest[0]}" if only or whole else ""
    if is_adjective(rest[-1]):
        return f"{being(rest[:-1])} {rest[-1]}"
    if is_adjective(rest[0]):
        return f"{being(rest[1:])} {rest[0]}"
    return f"{only} is {indefinite(rest)}" if only and function.params[0].type == "address" else ""


def result_phrase(function: Declaration) -> str:
    """What a getter's name says that it returns."""
    words = name_words(function.name)
    if leading_verb(function) in ("get", "calculate", "compute", "read", "fetch", "estimate"):
        words = words[1:] if words[0] in VERBS else []
    elif leading_verb(function) or not is_getter(function):
        return ""
    if words[:1] and words[0] in QUESTIONS:
        return ""
    if [value.type for value in function.returns] == ["bool"]:
        words = words[words[:1] in (["is"], ["has"]) :]
        is_state = words and is_adjective(words[-1]) and not PREPOSITIONS & set(words)
        return f"the {' '.join(words)} status" if is_state else ""
    if (
        not words
        or words[0] in PREPOSITIONS
        or words[0] in (*_MANNERS, "is", "has", "on", "unsafe")
    ):
        return ""
    if function.mutability == "pure" and function.params and function.name.lstrip("_")[:3] != "get":
        return _object(function, words) if leading_verb(function) else ""
    if len(words) == 1 and is_adjective(words[0]):
        return f"the {words[0]} value"
    if len(words) > 1 and words[0] in ("maximum", "minimum") and words[-1] in VERBS:
        words = [*words, "amount"] if words[-1] in (*VALUE_VERBS, "redeem") else words
    return _object(function, words)


def function_summary(function: Declaration) -> str:
    words, verb = name_words(function.name), leading_verb(function)
    if [value.type for value in function.returns] == ["bool"] and (clause := predicate(function)):
        return f"returns whether {clause}"
    if len(words) > 1 and words[0] in ("before", "after"):
        return f"handles the `{function.name}` hook"
    if len(words) > 1 and (words[0] == "on" or words[-1] == "callback"):
        return f"handles the `{function.name}` callback"
    if verb in ("", "get") and (result := result_phrase(function)):
        return f"returns {result}{_for_keys(function, function.params, result)}"
    if len(words) > 1 and words[0] == "to" and len(function.params) == 1 and is_getter(function):
        source = f"`{function.params[0].name}`" if function.params[0].name else "the input"
        return f"converts {source} to {' '.join(words[1:])}"
    if verb and (action := _action(function, verb, words[words.index(verb) + 1 :])):
        if words[0] == "try" and not action.startswith(("and ", "or ")):
            return f"tries to {verb} {action}"
        if words[0] != "try":
            manner = _MANNERS.get(words[0], "") * (words[0] != verb)
            return f"{manner}{third_person(verb)} {action}"
    if len(words) == 1 and verb in NOUN_OF_VERB:
        return f"performs {indefinite([NOUN_OF_VERB[verb]])}"
    if len(words) == 2 and words[1] in NOUN_OF_VERB and words[0] in _KINDS_OF_ACTION:
        return f"performs {indefinite([words[0], NOUN_OF_VERB[words[1]]])}"
    if match := re.fullmatch(r"__(\w+?)_init(?:_unchained)?", function.name):
        return f"initializes {match[1]}"
    return ""


def _for_keys(function: Declaration, keys: list[Param], phrase: str) -> str:
    """Names the one or two parameters that select what is read or set."""
    names = [name_words(key.name) for key in keys]
    is_plain = not PREPOSITIONS & {*phrase.split(), *(word for name in names for word in name)}
    is_new = all(
        len("".join(name)) > 2 and name[0] not in (*phrase.split(), "self") for name in names
    )
    selects = all(
        re.fullmatch(r"address|bytes32|bytes4|[A-Z]\w*", key.type)
        or name[-1:] in (["ID"], ["index"])
        for key, name in zip(keys, names, strict=True)
    )
    if not (0 < len(keys) < 3 and is_plain and is_new and selects) or function.mutability == "pure":
        return ""
    return f" for the given {listed([' '.join(name) for name in names])}"


def _action(function: Declaration, verb: str, rest: list[str]) -> str:
    names = [param.name for param in function.params]
    amounts = [name for name in names if _AMOUNT.fullmatch(name)]
    if verb in VALUE_VERBS and len(amounts) == 1 and rest in ([], ["from"], ["to"]):
        ends = [
            f" {end} `{param.name}`"
            for end in ("from", "to")
            for param in function.params
            if param.name.strip("_") == end and param.type == "address"
        ]
        return f"`{amounts[0]}`{''.join(ends)}"
    if not rest:
        if verb in _ON_THE_CONTRACT and function.parent and function.parent.kind != "library":
            return "the contract" if (verb[0] == "i" or not names) and not function.returns else ""
        return f"`{names[0]}`" if len(names) == 1 and names[0] and verb in _COMPUTING_VERBS else ""
    if len(rest) == 2 and rest[0] == "and" and rest[1] in VERBS:
        return f"and {third_person(rest[1])}" if verb != "get" else ""
    if len(rest) == 1 and is_adjective(rest[0]) and verb != "set":
        return ""
    if rest[0] in ("and", "or"):
        has_second = len(rest) > 2 and rest[1] in VERBS and rest[2] not in PREPOSITIONS
        return f"{rest[0]} {third_person(rest[1])} {noun_phrase(rest[2:])}" if has_second else ""
    if rest[0] == "one":
        return " ".join(rest) if len(rest) > 1 else ""
    if rest == ["all"] or {"and", "or", "if", "is"} & set(rest) or re.fullmatch(r"V?\d+", rest[0]):
        return ""
    if rest[0] in PREPOSITIONS:
        is_whole = rest[-1] not in PREPOSITIONS and verb not in ("get", "set")
        return noun_phrase(rest) if is_whole else ""
    if is_adjective(rest[-1]) and verb == "set":
        return f"the {' '.join(rest)} status"
    phrase = _object(function, rest)
    is_keyed = (
        verb == "set"
        and len(function.params) == 2
        and function.params[0].type != function.params[1].type
    )
    return phrase + _for_keys(function, function.params[:1], phrase) if is_keyed else phrase


def _object(function: Declaration, words: list[str]) -> str:
    if words[-1] not in PREPOSITIONS:
        return noun_phrase(words)
    if len(words) == 1:
        return ""
    if len(function.params) == 1 and function.params[0].name and words[-1] in ("of", "at", "for"):
        return f"{noun_phrase(words)} `{function.params[0].name}`"
    # In `amountIn` the last word belongs to the noun.
    return noun_phrase(words if words[-1] == "in" else words[:-1])
