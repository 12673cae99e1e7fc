"""Overlap between what we write and what authors wrote: lower-cased, with identifiers split."""

import warnings
from collections.abc import Sequence
from functools import cache
from io import StringIO
from pathlib import Path
from typing import Any

import nltk
import numpy
from nltk.corpus.reader.wordnet import WordNetCorpusReader
from nltk.translate.meteor_score import single_meteor_score
from rouge_score.rouge_scorer import RougeScorer
from rouge_score.tokenizers import Tokenizer
from sacrebleu.metrics.bleu import BLEU
from scipy.stats import bootstrap

from solsum_ci.english.words import lower_words
from solsum_ci.errors import SolsumError

NAMES = ("ROUGE-L", "BLEU-4", "METEOR", "F1")
_BETA = 1.2
_RESAMPLES = 1000
_WORDNET = Path("/usr/share/wordnet")
_LEXICOGRAPHER_FILES = 45


class _Words(Tokenizer):  # type: ignore[misc]
    def tokenize(self, text: str) -> list[str]:
        return lower_words(text)


class _DebianWordNet(WordNetCorpusReader):  # type: ignore[misc]
    """Debian leaves out two files that nltk reads at once, and that METEOR has no use for."""

    def open(self, file: str) -> Any:
        if file == "lexnames":
            return StringIO("".join(f"{n} {n} 0\n" for n in range(_LEXICOGRAPHER_FILES)))
        return super().open(file)

    def map_wn(self, version: str = "") -> None:
        return None


_LONGEST_SEQUENCE = RougeScorer(["rougeL"], tokenizer=_Words())
_SINGLE_WORDS = RougeScorer(["rouge1"], tokenizer=_Words())


def rouge_l(written: str, reference: str) -> float:
    precision, recall, _ = _LONGEST_SEQUENCE.score(reference, written)["rougeL"]
    return float(100 * (1 + _BETA**2) * precision * recall / (recall + _BETA**2 * precision or 1))


def f1(written: str, reference: str) -> float:
    return float(100 * _SINGLE_WORDS.score(reference, written)["rouge1"].fmeasure)


def meteor(written: str, reference: str) -> float:
    words = lower_words(reference), lower_words(written)
    return float(100 * single_meteor_score(*words, wordnet=_wordnet()))


@cache
def _wordnet() -> _DebianWordNet:
    if not _WORDNET.exists():
        raise SolsumError("METEOR needs WordNet: apt-get install wordnet-base")
    nltk.data.path.append(str(_WORDNET))
    with warnings.catch_warnings(action="ignore"):
        return _DebianWordNet(str(_WORDNET), None)


def corpus_bleu(written: Sequence[str], references: Sequence[str]) -> str:
    """Of texts whose tokens stand apart, with half the width of the 95% bootstrap interval."""
    score = BLEU(tokenize="none", force=True).corpus_score(written, [references], _RESAMPLES)
    return f"{score.score:.1f} ± {score._ci:.1f}"


def with_interval(scores: Sequence[float]) -> str:
    """The mean, and half the width of its 95% bootstrap interval."""
    low, high = bootstrap(
        [scores], numpy.mean, n_resamples=_RESAMPLES, method="percentile", rng=0
    ).confidence_interval
    return f"{numpy.mean(scores):.1f} ± {(high - low) / 2:.1f}"


def all_scores(written: Sequence[str], references: Sequence[str]) -> list[str]:
    """In the order of `NAMES`."""
    rouge, *others = (with_interval([*map(m, written, references)]) for m in (rouge_l, meteor, f1))
    ours, theirs = ([" ".join(lower_words(t)) for t in texts] for texts in (written, references))
    return [rouge, corpus_bleu(ours, theirs), *others]
