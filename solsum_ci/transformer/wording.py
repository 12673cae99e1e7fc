"""What a repo has already written, and the documented declaration closest to a new one."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from solsum_ci.english.sentences import first_sentence, in_third_person
from solsum_ci.english.words import lower_words, stem
from solsum_ci.source.declarations import CONTRACT_KINDS, Declaration, Param
from solsum_ci.source.natspec import prose, summary_of

_CANDIDATES_PER_WORD = 40
_NEIGHBOURS = 10


class Slot(NamedTuple):
    """A place for one sentence: the `summary`, or the `param` or `return` at a position."""

    tag: str
    position: int = 0


SUMMARY = Slot("summary")


def written_sentences(declaration: Declaration) -> dict[Slot, str]:
    """The first sentence of each part of the declaration's own comment."""
    texts = {SUMMARY: summary_of(declaration.tags)}
    names = [param.name for param in declaration.params]
    for tag in declaration.tags:
        if tag.name == "param" and tag.param and tag.param in names:
            texts[Slot("param", names.index(tag.param))] = prose(tag.text)
    returns = [tag for tag in declaration.tags if tag.name == "return"]
    if len(returns) == len(declaration.returns):
        for position, (tag, value) in enumerate(zip(returns, declaration.returns, strict=True)):
            first, _, rest = prose(tag.text).partition(" ")
            named = value.name and first.strip("`:,") == value.name
            texts[Slot("return", position)] = rest if named else prose(tag.text)
    return {slot: sentence for slot, text in texts.items() if (sentence := first_sentence(text))}


def slot_value(declaration: Declaration, slot: Slot) -> Param:
    """The parameter or return value that a slot is about. A summary's has no name."""
    if slot == SUMMARY:
        return Param("", "")
    return (declaration.params if slot.tag == "param" else declaration.returns)[slot.position]


class RepoWording:
    def __init__(self, declarations: Iterable[Declaration]) -> None:
        self.sentences: dict[Declaration, dict[Slot, str]] = {}
        self._features: dict[Declaration, Counter[str]] = {}
        self._by_word: dict[tuple[str, str], list[Declaration]] = defaultdict(list)
        self._by_name: dict[tuple[str, str], list[Declaration]] = defaultdict(list)
        self._by_param: dict[str, list[tuple[Declaration, Slot, str]]] = defaultdict(list)
        self._our_summaries: dict[str, str] = {}
        self._neighbours: dict[tuple[Declaration, bool], list[Declaration]] = {}
        for declaration in declarations:
            sentences = written_sentences(declaration)
            if SUMMARY not in sentences:
                continue
            if declaration.kind == "function":
                sentences[SUMMARY] = in_third_person(sentences[SUMMARY])
            self.sentences[declaration] = sentences
            self._features[declaration] = _features(declaration)
            self._by_name[_family(declaration), declaration.name].append(declaration)
            for word in _name_stems(declaration):
                self._by_word[_family(declaration), word].append(declaration)
            for slot, sentence in sentences.items():
                if name := slot_value(declaration, slot).name.strip("_"):
                    self._by_param[name].append((declaration, slot, sentence))
        spread = Counter(word for features in self._features.values() for word in features)
        self._rarity = {word: math.log(2 + len(self._features) / n) for word, n in spread.items()}
        self._norms = {
            declaration: math.hypot(*(n * self._rarity[word] for word, n in features.items()))
            for declaration, features in self._features.items()
        }

    def neighbours(self, declaration: Declaration, same_name: bool = True) -> list[Declaration]:
        """Those of its kind that share a word of the name, closest first by TF-IDF cosine."""
        if (declaration, same_name) not in self._neighbours:
            self._neighbours[declaration, same_name] = self._rank(declaration, same_name)
        return self._neighbours[declaration, same_name]

    def _rank(self, declaration: Declaration, same_name: bool) -> list[Declaration]:
        query = _features(declaration)

        def similarity(other: Declaration) -> float:
            features = self._features[other]
            shared = sorted(query.keys() & features.keys())
            dot = sum(query[word] * features[word] * self._rarity[word] ** 2 for word in shared)
            return dot / self._norms[other]

        family = _family(declaration)
        lists = [self._by_word.get((family, word), []) for word in _name_stems(declaration)]
        # In a large repo the namesakes may come too late in those lists.
        lists.append(self._by_name.get((family, declaration.name), []))
        candidates = dict.fromkeys(
            other
            for others in lists
            for other in others[:_CANDIDATES_PER_WORD]
            if _usable(other, declaration, same_name)
        )
        return sorted(candidates, key=similarity, reverse=True)[:_NEIGHBOURS]

    def for_parameter(self, name: str, declaration: Declaration, same_name: bool = True) -> str:
        """The commonest description of a parameter or return value of this name."""
        counts = Counter(text for *_, text in self.for_values_named(name, declaration, same_name))
        return counts.most_common(1)[0][0] if counts else ""

    def for_values_named(
        self, name: str, declaration: Declaration, same_name: bool = True
    ) -> list[tuple[Declaration, Slot, str]]:
        entries = self._by_param.get(name.strip("_"), [])[:_CANDIDATES_PER_WORD]
        return [entry for entry in entries if _usable(entry[0], declaration, same_name)]

    def add_callee(self, function: Declaration, summary: str) -> None:
        """A summary of our own, which serves its callers and is never lent as the repo's."""
        self._our_summaries.setdefault(function.name, summary)

    def for_callee(self, name: str, caller: Declaration, same_name: bool = True) -> str:
        named = self._by_name.get(("function", name), [])[:_CANDIDATES_PER_WORD]
        callees = [d for d in named if _usable(d, caller, same_name)]
        nearest = max(callees, key=lambda callee: callee.parent is caller.parent, default=None)
        return self.sentences[nearest][SUMMARY] if nearest else self._our_summaries.get(name, "")


def _usable(other: Declaration, declaration: Declaration, same_name: bool) -> bool:
    return other is not declaration and (same_name or other.name != declaration.name)


def _family(declaration: Declaration) -> str:
    return "contract" if declaration.kind in CONTRACT_KINDS else declaration.kind


def _name_stems(declaration: Declaration) -> list[str]:
    return list(dict.fromkeys(map(stem, lower_words(declaration.name))))


def _features(declaration: Declaration) -> Counter[str]:
    features = Counter(dict.fromkeys(_name_stems(declaration), 3))
    for value in (*declaration.params, *declaration.returns):
        features.update(f"value {word}" for word in {*lower_words(value.name), value.type})
    features[f"mutability {declaration.mutability}"] = 1
    if declaration.parent:
        features[f"in {declaration.parent.name}"] = 1
    return features
