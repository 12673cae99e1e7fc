"""What the writer is asked for, and what it answers."""

from typing import NamedTuple

from solsum_ci.source.declarations import Declaration, Param
from solsum_ci.transformer.wording import Slot

NO_VALUE = Param("", "")


class Question(NamedTuple):
    declaration: Declaration
    slot: Slot
    value: Param = NO_VALUE
    """The parameter or return value that the slot is about."""

    @property
    def names(self) -> list[str]:
        """What a sentence may quote: the declaration, its parameters and its return values."""
        values = (*self.declaration.params, *self.declaration.returns)
        return [self.declaration.name, *(value.name for value in values)]


class Sentence(NamedTuple):
    """Without a full stop. Origins: model, repo, template, facts, llm and repair."""

    text: str
    origin: str
    confidence: float = 1.0
