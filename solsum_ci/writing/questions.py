"""What the writer is asked for, and what it answers."""

from typing import NamedTuple

from solsum_ci.source.declarations import Declaration, Param
from solsum_ci.transformer.wording import SUMMARY, Slot

NO_VALUE = Param("", "")


class Question(NamedTuple):
    declaration: Declaration
    slot: Slot
    value: Param = NO_VALUE
    """The parameter or return value that the slot is about."""


def all_questions(declaration: Declaration) -> list[Question]:
    """Those of a complete comment."""
    questions = [Question(declaration, SUMMARY)]
    if declaration.kind not in ("variable", "struct", "enum"):
        for tag, values in (("param", declaration.params), ("return", declaration.returns)):
            named = [(p, value) for p, value in enumerate(values) if value.name or tag == "return"]
            questions += [Question(declaration, Slot(tag, p), value) for p, value in named]
    return questions


class Candidate(NamedTuple):
    text: str
    origin: str
    features: dict[str, float]
    """What its maker knows for or against it."""
    is_sure: bool = False
    """Whether it may be written without a model to judge it."""


class Sentence(NamedTuple):
    """Without a full stop. Origins: model, repo, template, facts, llm and repair."""

    text: str
    origin: str
    confidence: float = 1.0
