"""Fits the rating of candidates to model-labelled verdicts and to authors' sentences."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GroupKFold, cross_val_predict

from model.metrics import rouge_l
from model.sources import CorpusProject
from model.teaching import code_key, read_verdicts, sentence_key
from solsum_ci.source.declarations import Declaration
from solsum_ci.transformer.calibration import Calibration
from solsum_ci.transformer.examples import ProjectExamples
from solsum_ci.transformer.summarizer import Summarizer
from solsum_ci.transformer.wording import RepoWording, written_sentences
from solsum_ci.writing.candidates import Candidates
from solsum_ci.writing.questions import Candidate, Question, all_questions

_PER_OWNER = 130
_FEWEST_USES_OF_A_FEATURE = 12
_FEWEST_VERDICTS = 1000


class Case(NamedTuple):
    owner: str
    question: Question
    rivals: list[Candidate]
    reference: str
    """The authors' sentence, if there is one."""


def cases(projects: Iterable[CorpusProject], model: Summarizer) -> Iterator[Case]:
    """Distinct declarations, each in a repo that is bare, half documented or as it came."""
    found, seen = defaultdict(list), set()
    for project in projects:
        source = ProjectExamples(project.read(), project.name)
        for declaration in filter(_is_usually_documented, source.code.declarations):
            if (key := (declaration.name, *declaration.params)) not in seen:
                seen.add(key)
                found[project.owner].append((source, declaration))
    for owner, own in found.items():
        asked: dict[tuple[ProjectExamples, int], list[Question]] = defaultdict(list)
        for place, (source, declaration) in enumerate(
            random.Random(owner).sample(own, min(len(own), _PER_OWNER))
        ):
            asked[source, place % 3] += all_questions(declaration)
        for (source, setting), questions in asked.items():
            wording = (RepoWording([]), source.half_wording, source.full_wording)[setting]
            for batch in Candidates(source.code, wording).judged(questions, model):
                for question, rivals in batch.items():
                    reference = written_sentences(question.declaration).get(question.slot, "")
                    yield Case(owner, question, rivals, reference)


def _is_usually_documented(declaration: Declaration) -> bool:
    is_optional = declaration.kind in ("variable", "struct", "enum", "type") or (
        declaration.kind == "function" and not declaration.is_public
    )
    return not is_optional or random.Random(declaration.name).random() < 0.2


def fit(all_cases: Sequence[Case], fallback: Calibration) -> tuple[Calibration, str]:
    """And a line on how well it does. The verdicts are only for our own validation data."""
    verdicts = read_verdicts()
    labelled = [
        (owner, rival.features, own[key])
        for owner, question, rivals, _ in all_cases
        if (own := verdicts.get(code_key(question.declaration)))
        for rival in rivals
        if (key := sentence_key(question, rival.text)) in own
    ]
    if len(labelled) < _FEWEST_VERDICTS:
        return fallback, f"Only {len(labelled)} candidates have a verdict: kept the calibration."
    owners, features, truths = zip(*labelled, strict=True)
    table, names = _table(features)
    judge = LogisticRegression(C=0.1, fit_intercept=False, max_iter=2000)
    held_out = cross_val_predict(
        judge, table, truths, groups=owners, cv=GroupKFold(5), method="predict_proba"
    )[:, 1]
    report = (
        f"{len(truths):,} verdicts, {numpy.mean(truths):.0%} true. On held-out owners the AUC is "
        f"{roc_auc_score(truths, held_out):.3f}; {_reliability(held_out, numpy.array(truths))}."
    )
    truth = _weights(names, judge.fit(table, truths).coef_[0])
    return Calibration(truth, _fit_likeness(all_cases)), report


def _fit_likeness(all_cases: Sequence[Case]) -> dict[str, float]:
    """On each candidate's difference from its first rival, as only the order matters."""
    pairs = [
        (rival, case.rivals[0], case.reference)
        for case in all_cases
        if case.reference
        for rival in case.rivals[1:]
    ]
    table, names = _table([pair[side].features for side in (0, 1) for pair in pairs])  # type: ignore[union-attr]
    gains = [rouge_l(one.text, ideal) - rouge_l(other.text, ideal) for one, other, ideal in pairs]
    differences = table[: len(pairs)] - table[len(pairs) :]
    return _weights(names, Ridge(alpha=200, fit_intercept=False).fit(differences, gains).coef_)


def _table(rows: Sequence[dict[str, float]]) -> tuple[Any, list[str]]:
    uses = Counter(name for row in rows for name in row)
    vectorizer = DictVectorizer()
    vectorizer.fit([{name: 1 for name, n in uses.items() if n >= _FEWEST_USES_OF_A_FEATURE}])
    return vectorizer.transform(rows), vectorizer.feature_names_


def _weights(names: list[str], values: Iterable[float]) -> dict[str, float]:
    pairs = zip(names, values, strict=True)
    return {name: round(float(value), 3) for name, value in pairs if abs(value) >= 0.01}


def _reliability(chances: Any, truths: Any) -> str:
    bands = [(0.5, 0.9), (0.9, 0.97), (0.97, 1.0)]
    return ", ".join(
        f"rated {low} to {high}: {truths[(chances > low) & (chances <= high)].mean():.1%} true"
        for low, high in bands
    )
