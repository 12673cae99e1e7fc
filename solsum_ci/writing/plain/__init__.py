"""Plain sentences that say no more than the names and types do. They are the writer's floor."""

from solsum_ci.english.sentences import capitalized
from solsum_ci.transformer.code_index import CodeIndex
from solsum_ci.transformer.wording import SUMMARY
from solsum_ci.writing.plain.functions import function_summary
from solsum_ci.writing.plain.literal import literal_summary, literal_value
from solsum_ci.writing.plain.others import other_summary
from solsum_ci.writing.plain.values import param_text, return_text
from solsum_ci.writing.questions import Question


def from_names(question: Question) -> str:
    """The names' words as a sentence. Empty where they fit no idiom."""
    declaration, slot, value = question
    if slot != SUMMARY:
        return capitalized((param_text if slot.tag == "param" else return_text)(declaration, value))
    is_function = declaration.kind == "function"
    return capitalized((function_summary if is_function else other_summary)(declaration))


def last_resort(question: Question, code: CodeIndex) -> str:
    declaration, slot, value = question
    if slot == SUMMARY:
        return capitalized(literal_summary(declaration, code))
    is_alone = declaration.returns == [value]
    return capitalized(literal_value(value, slot.position, is_alone))
