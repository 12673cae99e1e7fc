"""Gathers the candidates for each sentence, and has the model judge those that pass the checks."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import TYPE_CHECKING, NamedTuple

from solsum_ci.english.phrases import with_usual_case
from solsum_ci.english.sentences import join_tokens, tokenize
from solsum_ci.source.declarations import Declaration
from solsum_ci.transformer.code_index import CodeIndex
from solsum_ci.transformer.examples import MAX_SENTENCE_TOKENS, Spoken, Voice
from solsum_ci.transformer.inputs import ModelInput, build_input
from solsum_ci.transformer.wording import RepoWording
from solsum_ci.writing.borrowing import Lender
from solsum_ci.writing.evidence import Rival, with_features
from solsum_ci.writing.plain import from_names
from solsum_ci.writing.questions import Candidate, Question
from solsum_ci.writing.scope import Scope, scope_of
from solsum_ci.writing.verification import is_safe_to_say, is_well_formed, repeats_itself

if TYPE_CHECKING:
    from solsum_ci.transformer.summarizer import Reading, Summarizer, Written

_JOINTS = frozenset("of for to from in into on at by with using".split())
_IMITATIONS = 2


class _Job(NamedTuple):
    source: ModelInput
    scope: Scope
    questions: list[Question]


class Candidates:
    """With `same_name` off, no wording comes from a declaration of the same name."""

    def __init__(self, code: CodeIndex, wording: RepoWording, same_name: bool = True) -> None:
        self.code = code
        self.wording = wording
        self.lender = Lender(wording, code, same_name)
        self._same_name = same_name

    def without_model(self, question: Question, scope: Scope) -> list[Candidate]:
        """The repo's and the template's, the surest first."""
        found = [
            candidate
            for candidate in self.lender.candidates(question, scope)
            if is_safe_to_say(candidate.text, question, scope)
        ]
        if (text := from_names(question)) and is_well_formed(text):
            found.append(Candidate(text, "template", {}, is_sure=True))
        return sorted(found, key=lambda candidate: not candidate.is_sure)

    def judged(
        self, questions: Sequence[Question], model: Summarizer
    ) -> Iterator[dict[Question, list[Candidate]]]:
        """Batch by batch, with all their features. A slot past the model's limit is left out."""
        asked: dict[Declaration, list[Question]] = {}
        for question in questions:
            asked.setdefault(question.declaration, []).append(question)
        jobs = []
        for declaration, own in asked.items():
            source = build_input(declaration, self.code, self.wording, self._same_name)
            own = [question for question in own if question.slot in source.anchors]
            jobs.append(_Job(source, scope_of(declaration, self.code), own))
        for reading in model.read([job.source for job in jobs]):
            yield self._judge(reading, [jobs[place] for place in reading.places])

    def _judge(self, reading: Reading, jobs: list[_Job]) -> dict[Question, list[Candidate]]:
        slots = [[question.slot for question in job.questions] for job in jobs]
        hinted = [own * job.source.has_neighbour for own, job in zip(slots, jobs, strict=True)]
        beams = zip(reading.write(slots), reading.write(hinted, Voice.AUTHORS), strict=True)
        rivals = [
            {q: self._rivals(q, job, plain[q.slot], alike.get(q.slot, [])) for q in job.questions}
            for job, (plain, alike) in zip(jobs, beams, strict=True)
        ]
        unjudged = [
            [
                (rival, Spoken(question.slot, Voice.PLAIN, rival.tokens))
                for question, found in own.items()
                for rival in found
                if Voice.PLAIN not in rival.ratings
            ]
            for own in rivals
        ]
        ratings = reading.judge([[spoken for _, spoken in own] for own in unjudged])
        for (rival, _), rating in zip(chain(*unjudged), chain(*ratings), strict=True):
            rival.ratings[Voice.PLAIN] = rating
        return {
            question: with_features(found, question, job.scope)
            for job, own in zip(jobs, rivals, strict=True)
            for question, found in own.items()
        }

    def _rivals(
        self, question: Question, job: _Job, plain: list[Written], alike: list[Written]
    ) -> list[Rival]:
        distinct: dict[str, Rival] = {}
        for rival in (*_from_beam(plain), *self._imitations(question, job, alike)):
            text = rival.candidate.text
            if not repeats_itself(text, question) and is_safe_to_say(text, question, job.scope):
                distinct.setdefault(_gist(text), rival)
        for candidate in self.without_model(question, job.scope):
            if known := distinct.get(_gist(candidate.text)):
                known.candidate.features[f"also {candidate.origin}"] = 1
            elif tokens := tokenize(candidate.text, job.source.identifiers):
                distinct[_gist(candidate.text)] = Rival(candidate, tokens, {})
        return [rival for rival in distinct.values() if len(rival.tokens) <= MAX_SENTENCE_TOKENS]

    def _imitations(self, question: Question, job: _Job, beam: list[Written]) -> Iterator[Rival]:
        """What the model writes after the pattern of the repo's nearest comment."""
        for rank, written in enumerate(beam[:_IMITATIONS]):
            rival = _rival(written, Voice.AUTHORS, imitation=1, first_imitation=rank == 0)
            text, _, features, _ = rival.candidate
            features |= self.lender.kinship_to_neighbour(text, question, job.scope)
            yield rival


def _gist(text: str) -> str:
    """The opening article is left to the repo's habit."""
    return text.lower().removeprefix("the ")


def _from_beam(beam: list[Written]) -> Iterator[Rival]:
    """The model goes wrong most often in a last phrase, so its best are also offered without."""
    for rank, written in enumerate(beam):
        yield _rival(written, Voice.PLAIN, first=rank == 0)
    for written in beam[:2]:
        tokens = written.tokens
        for end in range(2 + (tokens[0] == "the"), len(tokens) - 1):
            if tokens[end] in _JOINTS and tokens[end + 1] in ("the", "a", "an", "its", "their"):
                yield _rival(written.cut(end), Voice.PLAIN, shortened=1)


def _rival(written: Written, voice: Voice, **features: float) -> Rival:
    candidate = Candidate(with_usual_case(join_tokens(written.tokens)), "model", features)
    return Rival(candidate, written.tokens, {voice: written.rating})
