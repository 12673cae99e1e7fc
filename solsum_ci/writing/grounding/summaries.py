"""The frames that a summary may have."""

import re
from collections.abc import Iterator

from solsum_ci.english.phrases import (
    PREPOSITIONS,
    is_adjective,
    is_plural,
    without_interface_prefix,
)
from solsum_ci.english.verbs import (
    EVENT_OPENERS,
    VERB_OF_PARTICIPLE,
    VERBS,
    participle,
    third_person,
)
from solsum_ci.source.declarations import Declaration
from solsum_ci.writing.grounding.symbols import (
    FLOWS,
    GIVEN,
    HOME,
    SAME_VERBS,
    THE,
    Symbols,
    home_symbols,
    is_new_value,
    noun_for,
    parameter_symbols,
    spelt_out,
    subject_symbols,
)
from solsum_ci.writing.plain.functions import VALUE_VERBS, is_getter, leading_verb
from solsum_ci.writing.plain.others import own_words


def function_frames(function: Declaration, tokens: bool) -> Iterator[tuple[str, Symbols]]:
    verb, words, params = leading_verb(function), spelt_out(function.name), function.params
    if not words or (verb and words[0] != verb):
        return
    rest, home = words[bool(verb) :], home_symbols(function)
    if is_getter(function) and verb in ("", "get"):
        if [value.type for value in function.returns] == ["bool"]:
            yield from _predicate_frames(function, rest)
        elif function.mutability == "view" or not params or verb:
            is_address = [value.type for value in function.returns] == ["address"]
            head = "(?:address of the )?" * is_address + "(?:current )?" * (not params)
            key = rf"(?: (?:of|for) {GIVEN}P)?" if params else rf"(?: (?:of|in|for) {HOME})?"
            symbols = subject_symbols(rest) + home + parameter_symbols(function, params)
            yield (
                rf"(?:returns|gets|retrieves) the {head}S{noun_for(function.returns)}{key}",
                symbols,
            )
        return
    verbs = next((group for group in SAME_VERBS if verb in group), (verb,))
    action, flow = f"(?:{'|'.join(map(third_person, verbs))})", FLOWS.get(verb, "$^")
    if verb and rest and rest[-1] not in PREPOSITIONS and not is_adjective(rest[-1]):
        sets = verb in SAME_VERBS[0]
        value = [param for param in params[-1:] if is_new_value(param, function)]
        keys = params if is_getter(function) else params[:-1] if value else []
        new = "(?:new )?" * (sets or verb in ("add", "create", "deploy", "register"))
        article = "(?:the )?" if is_plural(rest) else "(?:the )" if sets else THE
        head = "(?:address of the )?" * ([param.type for param in value] == ["address"])
        tails = [
            flow,
            rf"for {GIVEN}P",
            *[rf"of {GIVEN}P", rf"(?:of|for) {HOME}"][: sets * (2 - bool(keys))],
        ]
        noun = noun_for(value)
        symbols = subject_symbols(rest) + home + parameter_symbols(function, keys)
        yield rf"{action} {article}{head}{new}S{noun}(?: (?:{'|'.join(tails)}))?", symbols
    elif verb in VALUE_VERBS and not rest:
        amount = rf"(?:{GIVEN})?A" + "(?: of tokens)?|(?:A |new )?tokens" * tokens
        yield rf"{action} (?:{amount})(?: (?:{flow}))?", home + parameter_symbols(function, [])
    elif not rest and not function.returns:
        is_whole = verb == "initialize" or (verb in ("pause", "unpause") and not params)
        yield from [(rf"{action} {HOME}", home)] * is_whole


def _predicate_frames(function: Declaration, words: list[str]) -> Iterator[tuple[str, Symbols]]:
    opener, params = r"(?:returns (?:true if|whether)|checks (?:if|whether))", function.params
    if len(words) < 2 or words[0] != "is" or PREPOSITIONS & set(words) or len(params) > 1:
        return
    if is_adjective(words[-1]) and len(words) > 2:
        verb = "are" if is_plural(words[1:-1]) else "is"
        yield rf"{opener} (?:{GIVEN})?S {verb} {re.escape(words[-1])}", subject_symbols(words[1:-1])
    elif params and (is_adjective(words[1]) or params[0].type == "address"):
        what = re.escape(" ".join(words[1:]))
        article = "" if is_adjective(words[-1]) else THE
        yield rf"{opener} {GIVEN}P is {article}{what}", parameter_symbols(function, params)


def other_frames(declaration: Declaration, tokens: bool) -> Iterator[tuple[str, Symbols]]:
    kind, home = declaration.kind, home_symbols(declaration)
    words = [word.lower() for word in own_words(declaration)]
    if kind == "interface":
        yield (
            r"interface (?:for|of) the S(?: contract)?",
            subject_symbols(spelt_out(without_interface_prefix(declaration.name))),
        )
    elif kind == "constructor":
        names = [(" ".join(spelt_out(param.name)), "P") for param in declaration.params]
        given = rf"(?: with {GIVEN}P(?:(?:, | and )(?:the )?P)*)?"
        yield rf"(?:initializes|constructs) {HOME}{given}", home + names
    elif kind == "variable":
        head = "(?:address of the )?" * (
            declaration.returns[0].type == "address" and not declaration.params
        )
        yield rf"the {head}S", subject_symbols(words)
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
                article = "(?:the )?" if is_plural(rest) else THE
                new = "(?:new )?" * (verb in ("add", "create", "deploy", "register", "set"))
                yield (
                    rf"emitted when {article}{new}S {be} {participle(verb)}",
                    subject_symbols(rest),
                )
            elif verb in VALUE_VERBS and not rest:
                what = "(?:tokens|funds|assets)" if tokens else "funds"
                flow = FLOWS.get(verb, "$^")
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
            yield rf"thrown (?:when|if) {THE}S {be} {state}", subject_symbols(rest)
