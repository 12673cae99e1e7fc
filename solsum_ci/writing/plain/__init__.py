"""Plain sentences that say no more than the names and types do. They are the writer's floor."""

from solsum_ci.english.sentences import capitalized
from solsum_ci.source.declarations import Declaration, Param
from solsum_ci.transformer.code_index import CodeIndex
from solsum_ci.transformer.wording import SUMMARY, Slot
from solsum_ci.writing.plain.functions import function_summary
from solsum_ci.writing.plain.others import other_summary
from solsum_ci.writing.plain.values import param_text, return_text


def plain_sentence(declaration: Declaration, slot: Slot, value: Param, code: CodeIndex) -> str:
    """`value` is the parameter or return value in the slot; a summary has no use for it."""
    if slot == SUMMARY:
        if declaration.kind == "function":
            return capitalized(function_summary(declaration))
        return capitalized(other_summary(declaration, code))
    if slot.tag == "param":
        return capitalized(param_text(declaration, value))
    return capitalized(return_text(declaration, value, slot.position))
