"""Overlap between what we write and what authors wrote: lower-cased, with identifiers split."""

import random
from collections import Counter
from collections.abc import Sequence
from statistics import fmean

from rouge_score.rouge_scorer import RougeScorer
from rouge_score.tokenizers import Tokenizer
from sacrebleu.metrics.bleu import BLEU

from solsum_ci.english.words import lower_words

_BETA = 1.2
_RESAMPLES = 1000


class _Words(Tokenizer):  # type: ignore[misc]
    def tokenize(self, text: str) -> list[str]:
        return lower_words(text)


_SCORER = RougeScorer(["rougeL"], tokenizer=_Words())


def rouge_l(written: str, reference: str) -> float:
    precision, recall, _ = _SCORER.score(reference, written)["rougeL"]
    return float(100 * (1 + _BETA**2) * precision * recall / (recall + _BETA**2 * precision or 1))


def f1(written: str, reference: str) -> float:
    ours, theirs = Counter(lower_words(written)), Counter(lower_words(reference))
    return 200 * (ours & theirs).total() / max(1, ours.total() + theirs.total())


def corpus_bleu(written: Sequence[str], references: Sequence[str]) -> float:
    ours, theirs = ([" ".join(lower_words(t)) for t in texts] for texts in (written, references))
    return float(BLEU(tokenize="none").corpus_score(ours, [theirs]).score)


def with_interval(scores: Sequence[float]) -> str:
    """The mean, and half the width of its 95% bootstrap interval."""
    chance = random.Random(0)
    means = sorted(fmean(chance.choices(scores, k=len(scores))) for _ in range(_RESAMPLES))
    return f"{fmean(scores):.1f} ± {(means[974] - means[24]) / 2:.1f}"
