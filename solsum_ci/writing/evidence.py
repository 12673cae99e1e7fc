"""The features by which a candidate is rated. The calibration has a weight for each name."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from solsum_ci.english.phrases import PREPOSITIONS, name_words
from solsum_ci.english.words import FUNCTION_WORDS, content_words, lower_words, stem
from solsum_ci.source.declarations import CONTRACT_KINDS
from solsum_ci.transformer.examples import Voice
from solsum_ci.transformer.wording import SUMMARY
from solsum_ci.writing.plain.functions import is_getter
from solsum_ci.writing.plain.others import own_words
from solsum_ci.writing.plain.values import value_class
from solsum_ci.writing.questions import Candidate, Question
from solsum_ci.writing.scope import Scope, stems_of

if TYPE_CHECKING:
    from solsum_ci.transformer.summarizer import Rating

_UTTER_SURPRISE = 10.0
"""A word that the network cannot write at all counts for no more than this."""
_TELL_A_TYPE = frozenset("address amount array whether true new number index id data".split())
_UNSAID = frozenset("get calculate is has do lib library base only new error event log".split())


class Rival(NamedTuple):
    candidate: Candidate
    tokens: list[str]
    ratings: dict[Voice, Rating]


def with_features(rivals: Sequence[Rival], question: Question, scope: Scope) -> list[Candidate]:
    """Each feature stands alone, and again for the group of the question and for the origin."""
    totals = [min(sum(r.ratings[Voice.PLAIN].surprises), 5 * _UTTER_SURPRISE) for r in rivals]
    least = min(totals, default=0)
    weights = [math.exp((least - total) / 2) for total in totals]
    bags = [Counter(map(stem, lower_words(rival.candidate.text))) for rival in rivals]
    support: dict[str, float] = {}
    for bag, weight in zip(bags, weights, strict=True):
        for word in bag:
            support[word] = support.get(word, 0) + weight / sum(weights)
    rated, group = [], _group(question)
    for (candidate, _, ratings), total, bag in zip(rivals, totals, bags, strict=True):
        shared = {
            "any": 1,
            "doubt": math.log(math.expm1(min(ratings[Voice.PLAIN].doubt, 5)) + 1e-3),
            "least surprise": math.log1p(least),
            "behind the best": math.log1p(total - least),
            "weakest support": min(map(support.__getitem__, bag), default=0),
            "support left out": sum(share for word, share in support.items() if word not in bag),
            **_grounding(candidate.text, question, scope),
            **candidate.features,
        }
        for voice, rating in ratings.items():
            shared |= _surprise(voice, rating.surprises)
        features = {name: float(value) for name, value in shared.items() if value}
        for prefix in (group, _maker(candidate)):
            features |= {f"{prefix}: {name}": float(v) for name, v in shared.items() if v}
        features |= _wording(candidate, question, scope)
        rated.append(candidate._replace(features=features))
    return rated


def _maker(candidate: Candidate) -> str:
    return "imitation" if "imitation" in candidate.features else candidate.origin


def _group(question: Question) -> str:
    declaration, slot, _ = question
    if slot != SUMMARY:
        return slot.tag
    if declaration.kind == "function":
        return "getter" if is_getter(declaration) else "action"
    return "contract" if declaration.kind in CONTRACT_KINDS else declaration.kind


def _surprise(voice: str, losses: Sequence[float]) -> dict[str, float]:
    *words, end = (min(max(loss, 0), _UTTER_SURPRISE) for loss in losses)
    return {
        f"{voice} total": math.log1p(sum(words)),
        f"{voice} mean": sum(words) / len(words),
        f"{voice} worst": math.log1p(max(words)),
        f"{voice} end": math.log1p(end),
    }


def _grounding(text: str, question: Question, scope: Scope) -> dict[str, float]:
    """Where the sentence's words come from, and which of the name's it leaves out."""
    declaration, slot, value = question
    is_named = slot == SUMMARY or not value.name
    named = own_words(declaration) if is_named else name_words(value.name)
    named = [word.lower() for word in named if word.lower() not in _UNSAID]
    said, words = stems_of(text), lower_words(text)
    dropped = [word for word in named if not stems_of(word) & said]
    features = {
        "length": len(words) / 8,
        "name length": len(named) / 4,
        "joints": sum(word in PREPOSITIONS for word in words),
        "dropped words": sum(word not in FUNCTION_WORDS for word in dropped),
        "dropped joints": sum(word in FUNCTION_WORDS for word in dropped),
        "dropped last word": bool(dropped) and dropped[-1] == named[-1],
        "name kept whole": " ".join(named) in " ".join(words),
        "name with a joint": bool(FUNCTION_WORDS.intersection(named)),
        "quotes": "`" in text,
        "pure": declaration.mutability == "pure",
        "nameless": slot != SUMMARY and len(value.name.strip("_")) < 3,
        "one of several": slot.tag == "return" and not value.name and len(declaration.returns) > 1,
    }
    own = stems_of(*named, value.type)
    layers = ("title", scope.title), ("signature", scope.signature), ("home", scope.home)
    for word in {*map(stem, content_words(text))} - own:
        layer = next(
            (n for n, stems in (*layers, ("body", scope.body)) if word in stems), "nowhere"
        )
        features[f"from {layer}"] = features.get(f"from {layer}", 0) + 1
    return features


def _wording(candidate: Candidate, question: Question, scope: Scope) -> dict[str, float]:
    """Some words are safe to add and some are not: "tokens" and "vault", "to" and "of"."""
    declaration, slot, value = question
    words, group = lower_words(candidate.text), _group(question)
    own = stems_of(value.name or declaration.name)
    features = {f"{_maker(candidate)} {group} opens: {' '.join(words[:1])}": 1.0}
    for word in words[1:]:
        if stem(word) not in scope.everything:
            features[f"adds: {word}"] = 1
        if word in FUNCTION_WORDS and word not in own:
            features[f"{group} has: {word}"] = 1
    if slot != SUMMARY:
        for word in _TELL_A_TYPE.intersection(words):
            features[f"{value_class(value.type)} as: {word}"] = stem(word) not in own
    return features
