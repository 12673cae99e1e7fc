"""Text for `@param` and `@return`, from names and types."""

import re

from solsum_ci.english.phrases import PREPOSITIONS, is_adjective, name_words, noun_phrase
from solsum_ci.source.declarations import Declaration, Param
from solsum_ci.writing.plain.functions import (
    QUESTIONS,
    VALUE_VERBS,
    leading_verb,
    predicate,
    result_phrase,
)

ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth".split()
_ADDRESSES = {"to": "the recipient address", "from": "the source address"}
_VAGUE_NAMES = ("self", "result", "res", "ret", "out")


def value_class(type_name: str) -> str:
    """`array`, `address`, `bool`, `number`, `bytes`, `string` or, for named types, `other`."""
    if type_name.endswith("]"):
        return "array"
    if re.fullmatch(r"u?int\d*", type_name):
        return "number"
    match = re.fullmatch(r"(address|bool|bytes|string)(?:\d*| payable)", type_name)
    return match[1] if match else "other"


def param_text(declaration: Declaration, param: Param) -> str:
    words, kind = name_words(param.name), value_class(param.type)
    verb, own = leading_verb(declaration), name_words(declaration.name)
    if words == ["amount"] and verb in VALUE_VERBS and "and" not in own and "for" not in own:
        return f"the amount to {verb}"
    if verb == "set" and words == own[1:] and kind != "bool" and len(declaration.params) == 1:
        words = ["new", *words]
    if text := _by_name(words, kind):
        return text
    if declaration.kind in ("enum", "struct"):
        return f"the `{param.name}` member"
    if len(words) > 1 or (len(param.name.strip("_")) > 2 and words[0] not in _VAGUE_NAMES):
        return ""
    alike = [other for other in declaration.params if other.type == param.type]
    if len(alike) > 1 and (place := alike.index(param)) < len(ORDINALS):
        return f"the {ORDINALS[place]} {type_noun(param.type)}"
    return f"the {type_noun(param.type)}"


def return_text(declaration: Declaration, value: Param) -> str:
    words, kind = name_words(value.name), value_class(value.type)
    only = len(declaration.returns) == 1 and value == declaration.returns[0]
    if only and kind == "bool" and (clause := predicate(declaration)):
        return f"true if {clause}"
    if text := _by_name(words, kind):
        return text
    if (
        only
        and declaration.kind == "variable"
        and (text := _by_name(name_words(declaration.name), kind))
    ):
        return text
    return result_phrase(declaration) if only else ""


def _by_name(words: list[str], kind: str) -> str:
    text = " ".join(words)
    if kind == "address" and text in _ADDRESSES:
        return _ADDRESSES[text]
    if len(text) < 2 or text in _VAGUE_NAMES or re.fullmatch(r"[a-zA-Z] ?\d+", text):
        return ""
    noun = "address" if kind == "address" else "value"
    if words[0] in PREPOSITIONS or words[-1] in PREPOSITIONS - {"in"}:
        return ""
    if kind == "bool":
        if text == "success":
            return "whether the operation succeeded"
        if words[0] in (*QUESTIONS, "has", "set", "do"):
            return ""
        return f"the {text.removeprefix('is ').removesuffix('flag').strip() or 'boolean'} flag"
    # `amountWei` and `totalSent18` are no English in that order.
    is_reversed = words[0] == "amount" and words[1:] and words[1] not in (*PREPOSITIONS, "out")
    if (is_reversed and not is_adjective(words[1])) or re.search(r"[a-z]\d\d", text):
        return ""
    if is_adjective(words[-1]) and len(words) == 1:
        return f"the {text} {noun}"
    if kind == "address" and "address" not in words:
        return f"the address of {noun_phrase(words)}"
    return noun_phrase(words) + (" value" if text in ("minimum", "maximum") else "")


def type_noun(type_name: str, quoting: bool = True) -> str:
    kind = value_class(type_name)
    if quoting and kind == "other" and re.fullmatch(r"[\w$.]+", type_name):
        return f"`{type_name}` value"
    if kind == "bytes" and type_name != "bytes":
        return f"{type_name} value" if quoting else "value"
    return {"number": "value", "bool": "flag", "other": "value"}.get(kind, kind)
