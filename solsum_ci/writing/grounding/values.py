"""The frames that a `@param` or `@return` may have."""

from collections.abc import Iterator

from solsum_ci.english.phrases import (
    PREPOSITIONS,
)
from solsum_ci.english.verbs import (
    VERB_OF_PARTICIPLE,
    participle,
)
from solsum_ci.writing.grounding.symbols import (
    PROPERTIES,
    SAME_VERBS,
    Symbols,
    is_new_value,
    noun_for,
    spelt_out,
    subject_symbols,
)
from solsum_ci.writing.plain.functions import VALUE_VERBS, is_getter, leading_verb
from solsum_ci.writing.plain.others import own_words
from solsum_ci.writing.plain.values import value_class
from solsum_ci.writing.questions import Question


def value_frames(question: Question, tokens: bool) -> Iterator[tuple[str, Symbols]]:
    declaration, slot, value = question
    verb, kind, words = leading_verb(declaration), value_class(value.type), spelt_out(value.name)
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
    symbols = subject_symbols(words) + [(" ".join(own), "O")] * plain_object
    is_input = slot.tag == "param" and declaration.kind == "function"
    is_new = slot.tag == "param" and is_new_value(value, declaration)
    heads = {"address": "(?:address of the )?", "array": "(?:(?:array|list) of )?"}
    head = heads.get(kind, "") * (not words[-1].startswith("address"))
    noun = noun_for([value]) * (words[-1] not in PROPERTIES)
    if kind == "number" and words[-1] in ("shares", "assets", "tokens", "liquidity"):
        head = "(?:(?:amount|number) of )?"
    tails = []
    is_amount = kind == "number" and words in (["amount"], ["shares"], ["assets"], ["value"])
    if is_amount and verb in VALUE_VERBS and len(words) == 1 and words[0] in ("amount", "value"):
        noun = f"(?: of (?:O{'|tokens' * tokens}))?"
    if (is_amount and verb in VALUE_VERBS and (plain_object or not own)) or (
        plain_object and _names_object(words, own)
    ):
        if is_input and verb not in ("", "get") and (verb not in SAME_VERBS[0] or is_new):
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
    if plain_object and words in (["id"], ["name"], ["index"]) and verb not in ("", *SAME_VERBS[0]):
        noun = "(?: of the O)?" if own[-1] not in PROPERTIES and verb != "get" else noun
    tail = f"(?: (?:{'|'.join(tails)}))?" if tails else ""
    yield rf"the {head}{'(?:new )?' * is_new}S{noun}{tail}", symbols


def _names_object(words: list[str], own: list[str]) -> bool:
    """Whether the value is what the function acts on: `pool` or `poolId` in `removePool`."""
    return own in (words, words[:-1] if words[-1] in ("id", "address") else None)
