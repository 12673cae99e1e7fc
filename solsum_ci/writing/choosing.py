"""Proposes candidates for each sentence, and picks the best of those that pass verification."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from typing import Protocol

from solsum_ci.english.phrases import with_usual_case
from solsum_ci.english.words import lower_words
from solsum_ci.source.declarations import Declaration
from solsum_ci.transformer.code_index import CodeIndex
from solsum_ci.transformer.inputs import ModelInput, build_input
from solsum_ci.transformer.wording import RepoWording, Slot
from solsum_ci.writing.borrowing import borrowed_sentences
from solsum_ci.writing.grounding import is_grounded
from solsum_ci.writing.plain import plain_sentence
from solsum_ci.writing.plain.standards import standard_sentences
from solsum_ci.writing.questions import Question, Sentence
from solsum_ci.writing.verification import in_scope, is_well_formed

Proposals = list[tuple[str, float]]
"""Sentences with their log probabilities."""

_SHARPNESS = 0.2
_WEIGHT_OF_RECALL = 2
_HEAD_START = {"model": 0.0, "template": -0.02, "repo": 0.4}


class Proposer(Protocol):
    def propose(
        self, requests: Sequence[tuple[ModelInput, list[Slot]]], on_progress: Callable[[int], None]
    ) -> list[dict[Slot, Proposals]]: ...


class Chooser:
    """Without a proposer, it has the repo's wording and the plain sentences to choose from."""

    def __init__(
        self,
        code: CodeIndex,
        wording: RepoWording,
        proposer: Proposer | None,
        same_name: bool = True,
    ) -> None:
        self._code = code
        self._wording = wording
        self._proposer = proposer
        self._same_name = same_name

    def answer(
        self, questions: Sequence[Question], progress: Callable[[str], None] = lambda text: None
    ) -> dict[Question, Sentence]:
        # A standard's sentence always wins, so the model need not write its rivals.
        open_questions = [q for q in questions if q.slot not in standard_sentences(q.declaration)]
        proposals = self.propose(open_questions, progress)
        return {q: self.choose(q, proposals.get(q, [])) for q in questions}

    def propose(
        self, questions: Sequence[Question], progress: Callable[[str], None]
    ) -> dict[Question, Proposals]:
        if self._proposer is None:
            return {question: [] for question in questions}
        slots: dict[Declaration, list[Slot]] = {}
        for question in questions:
            slots.setdefault(question.declaration, []).append(question.slot)
        requests = [
            (build_input(declaration, self._code, self._wording, self._same_name), wanted)
            for declaration, wanted in slots.items()
        ]
        found = self._proposer.propose(
            requests, lambda done: progress(f"Writing: {done} of {len(requests)} comments")
        )
        by_declaration = dict(zip(slots, found, strict=True))
        return {q: by_declaration[q.declaration].get(q.slot, []) for q in questions}

    def choose(self, question: Question, proposals: Proposals) -> Sentence:
        """The candidate with the most overlap with what the model expects an author to write."""
        if text := standard_sentences(question.declaration).get(question.slot):
            return Sentence(text, "template")
        borrowed = list(borrowed_sentences(question, self._wording, self._same_name, self._code))
        plain = Sentence(plain_sentence(*question, self._code), "template", 0.4)
        if not proposals:
            return max([*borrowed, plain], key=lambda sentence: sentence.confidence)
        tokens = self._code.deals_in_tokens(question.declaration)
        own = [
            Sentence(with_usual_case(text), "model")
            for text, _ in proposals
            if is_grounded(text, question, tokens)
            and is_well_formed(text)
            and in_scope(text, question.names)
        ]
        top = max(score for _, score in proposals)
        expected = [(_bag(text), math.exp((score - top) * _SHARPNESS)) for text, score in proposals]
        total = sum(weight for _, weight in expected)

        def rated(sentence: Sentence) -> Sentence:
            words = _bag(sentence.text)
            overlap = sum(weight * _overlap(words, other) for other, weight in expected) / total
            return sentence._replace(confidence=round(overlap, 2))

        candidates = map(rated, [*own, *borrowed, plain])
        return max(candidates, key=lambda c: c.confidence + _HEAD_START[c.origin])


def _bag(text: str) -> Counter[str]:
    return Counter(lower_words(text))


def _overlap(ours: Counter[str], theirs: Counter[str]) -> float:
    sizes = ours.total() + _WEIGHT_OF_RECALL * theirs.total()
    return (1 + _WEIGHT_OF_RECALL) * (ours & theirs).total() / max(1, sizes)
