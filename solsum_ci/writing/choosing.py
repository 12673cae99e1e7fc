"""Picks each sentence: of the candidates that are likely to be true, the most like an author's."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from solsum_ci.transformer.calibration import Calibration
from solsum_ci.transformer.wording import SUMMARY
from solsum_ci.writing.candidates import Candidates
from solsum_ci.writing.phrasing import Phrasing
from solsum_ci.writing.plain import last_resort
from solsum_ci.writing.plain.standards import standard_sentences
from solsum_ci.writing.questions import Candidate, Question, Sentence
from solsum_ci.writing.scope import scope_of
from solsum_ci.writing.verification import is_safe_to_say

if TYPE_CHECKING:
    from solsum_ci.transformer.summarizer import Summarizer

LEAST_CHANCE = {"summary": 0.93, "param": 0.96, "return": 0.96}
"""A value loses less than a summary does by falling back on its quoted name."""
_COST_OF_AN_ERROR = 200
"""In points of ROUGE-L: a sentence that is 1% likelier to be true may be 2 points less alike."""
_UNJUDGED = 0.5
_RETURNING = {
    True: dict.fromkeys(("Checks if ", "Returns whether "), "True if "),
    False: dict.fromkeys(("Returns the ", "Calculates the ", "Computes the "), "The "),
}


class Chooser:
    """Without a model, it has the repo's wording and the plain sentences to choose from."""

    def __init__(self, candidates: Candidates, model: Summarizer | None) -> None:
        self._candidates = candidates
        self._code = candidates.code
        self._model = model
        self._phrasing = Phrasing(candidates.wording)

    def answer(
        self, questions: Sequence[Question], progress: Callable[[str], None] = lambda text: None
    ) -> dict[Question, Sentence]:
        answers = {q: sentence for q in questions if (sentence := self._known(q))}
        if self._model:
            for wave in self._callees_first([q for q in questions if q not in answers]):
                for batch in self._candidates.judged(wave, self._model):
                    for question, rivals in batch.items():
                        least = LEAST_CHANCE[question.slot.tag]
                        best = pick(rivals, self._model.calibration, least)
                        answers[question] = best or self._in_doubt(question, answers)
                    progress(f"Writing: {len(answers)} of {len(questions)} sentences")
                self._tell_callers({q: answers[q] for q in wave if q in answers})
        return {q: self._phrased(q, answers.get(q) or self._unjudged(q)) for q in questions}

    def _callees_first(self, questions: list[Question]) -> list[list[Question]]:
        """Two waves: a summary is a hint for direct callers only, and small batches are slow."""
        named = {d.name for d, slot, _ in questions if slot == SUMMARY and d.kind == "function"}
        callers = {
            declaration
            for declaration in {question.declaration for question in questions}
            for name, role in self._code.context(declaration)
            if role == "called" and name in named and name != declaration.name
        }
        return [[q for q in questions if (q.declaration in callers) == late] for late in (0, 1)]

    def _tell_callers(self, answers: dict[Question, Sentence]) -> None:
        for (declaration, slot, _), sentence in answers.items():
            if slot == SUMMARY and declaration.kind == "function":
                self._candidates.wording.add_callee(declaration, sentence.text)

    def _known(self, question: Question) -> Sentence | None:
        text = self._candidates.lender.of_the_same_code(question)
        if text and is_safe_to_say(text, question, scope_of(question.declaration, self._code)):
            return Sentence(text, "repo")
        text = standard_sentences(question.declaration).get(question.slot, "")
        return Sentence(text, "template") if text else None

    def _unjudged(self, question: Question) -> Sentence:
        scope = scope_of(question.declaration, self._code)
        for candidate in self._candidates.without_model(question, scope):
            if candidate.is_sure:
                return Sentence(candidate.text, candidate.origin, _UNJUDGED)
        return self._last_resort(question)

    def _in_doubt(self, question: Question, answers: dict[Question, Sentence]) -> Sentence:
        """A lone return value can take its words from the summary, which adds no claim."""
        declaration, slot, value = question
        summary = answers.get(Question(declaration, SUMMARY))
        is_lone = slot.tag == "return" and len(declaration.returns) == 1
        if is_lone and summary and summary.confidence > _UNJUDGED:
            for opening, ours in _RETURNING[value.type == "bool"].items():
                if summary.text.startswith(opening):
                    return summary._replace(text=ours + summary.text.removeprefix(opening))
        return self._last_resort(question)

    def _last_resort(self, question: Question) -> Sentence:
        return Sentence(last_resort(question, self._code), "template", _UNJUDGED)

    def _phrased(self, question: Question, sentence: Sentence) -> Sentence:
        if sentence.origin == "repo":
            return sentence
        return sentence._replace(text=self._phrasing.adapt(sentence.text, question.slot))


def pick(rivals: Sequence[Candidate], calibration: Calibration, least: float) -> Sentence | None:
    """None if all are in doubt."""
    rated = [
        (calibration.expected_likeness(c.features) + _COST_OF_AN_ERROR * chance, chance, c)
        for c in rivals
        if (chance := calibration.chance_of_truth(c.features)) >= least
    ]
    if not rated:
        return None
    _, chance, best = max(rated, key=lambda entry: entry[0])
    # Many a function reverts rather than return false.
    return Sentence(best.text.removesuffix(", false otherwise"), best.origin, round(chance, 2))
