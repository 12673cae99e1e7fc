"""Candidates from the repo's own comments, with what speaks for and against each."""

import math
import re
from collections.abc import Iterator

from solsum_ci.english.phrases import name_words
from solsum_ci.english.sentences import capitalized
from solsum_ci.english.verbs import VERB_OF_PARTICIPLE, VERB_OF_THIRD_PERSON, VERBS
from solsum_ci.english.words import content_words, lower_words, stem
from solsum_ci.source.declarations import CONTRACT_KINDS, Declaration
from solsum_ci.transformer.code_index import CodeIndex
from solsum_ci.transformer.wording import SUMMARY, RepoWording, slot_value
from solsum_ci.writing.questions import Candidate, Question
from solsum_ci.writing.scope import Scope, stems_of

_NEUTRAL = stems_of("set update change modify new helper allow")
_MOST_OF_A_KIND = 3


class Lender:
    """With `same_name` off, nothing comes from a declaration of the same name."""

    def __init__(self, wording: RepoWording, code: CodeIndex, same_name: bool) -> None:
        self._wording = wording
        self._code = code
        self._same_name = same_name

    def of_the_same_code(self, question: Question) -> str:
        """What the repo says of a copy of this function, or of its interface or implementation."""
        declaration = question.declaration
        for twin in self._twins(question):
            if twin.name == declaration.name and self._does_the_same(twin, declaration):
                return capitalized(self._wording.sentences[twin][question.slot])
        return ""

    def candidates(self, question: Question, scope: Scope) -> list[Candidate]:
        found = list(self._from_twins(question, scope))[:_MOST_OF_A_KIND]
        if question.slot != SUMMARY and question.value.name:
            found += self._for_the_same_value(question, scope)[:_MOST_OF_A_KIND]
        return found

    def kinship_to_neighbour(self, text: str, question: Question, scope: Scope) -> dict[str, float]:
        nearest = self._wording.neighbours(question.declaration, self._same_name)[0]
        return _kinship(text, nearest, question.declaration, scope)

    def _twins(self, question: Question) -> Iterator[Declaration]:
        declaration, slot, _ = question
        if declaration.kind not in (*CONTRACT_KINDS, "constructor"):
            for twin in self._wording.neighbours(declaration, self._same_name):
                if slot in self._wording.sentences[twin] and _shape(twin) == _shape(declaration):
                    yield twin

    def _does_the_same(self, one: Declaration, other: Declaration) -> bool:
        bodies = [b"".join(self._code.implementation(d).body.split()) for d in (one, other)]
        return one.params == other.params and bodies[0] == bodies[1] != b""

    def _from_twins(self, question: Question, scope: Scope) -> Iterator[Candidate]:
        """A twin has the same shape, and a name that differs in one run of words at most."""
        declaration, slot, value = question
        own_part = stems_of(value.name) - scope.title
        for twin in self._twins(question):
            if stems_of(slot_value(twin, slot).name) - stems_of(twin.name) != own_part:
                continue
            text = self._wording.sentences[twin][slot]
            is_namesake = twin.name == declaration.name
            text = text if is_namesake else _swapped(text, twin.name, declaration.name)
            features = {
                "namesake" if is_namesake else "swapped": 1,
                **_kinship(text, twin, declaration, scope),
            }
            # Whatever else it says is about the twin's subject, unless our code has those words.
            is_sure = not is_namesake and _stems(text) <= scope.everything | _NEUTRAL
            if text:
                yield Candidate(capitalized(text), "repo", features, is_sure)

    def _for_the_same_value(self, question: Question, scope: Scope) -> list[Candidate]:
        """Wording for a value of this name and type, the likeliest to fit first."""
        declaration, slot, value = question
        uses = self._wording.for_values_named(value.name, declaration, self._same_name)
        users: dict[str, list[Declaration]] = {}
        for other, their_slot, text in uses:
            if slot_value(other, their_slot).type == value.type and their_slot.tag == slot.tag:
                users.setdefault(capitalized(text), []).append(other)
        candidates = []
        for text, others in users.items():
            nearest = max(others, key=lambda other: _closeness(other, declaration))
            votes, share = len({other.name for other in others}), len(others) / len(uses)
            features = _kinship(text, nearest, declaration, scope)
            features |= {"same value": 1, "votes": math.log(votes), "share of uses": share}
            # Words that our code does not bear out need nearly the whole repo to agree on them.
            is_sure = not (features["lender's words"] or features["lender's actions"]) and (
                _stems(text) <= scope.everything or (votes > 1 and share >= 0.7)
            )
            candidates.append(Candidate(text, "repo", features, is_sure))
        return sorted(candidates, key=_promise, reverse=True)


def _promise(candidate: Candidate) -> tuple[bool, float]:
    features = candidate.features
    good = features["votes"] + features["closeness"]
    return candidate.is_sure, good - features["lender's words"] - features["lender's actions"]


def _stems(text: str) -> set[str]:
    return set(map(stem, content_words(text)))


def _shape(declaration: Declaration) -> list[object]:
    sides = (declaration.params, declaration.returns)
    return [declaration.mutability, *([value.type for value in values] for values in sides)]


def _closeness(one: Declaration, other: Declaration) -> float:
    ours, theirs = (stems_of(d.name, *(param.name for param in d.params)) for d in (one, other))
    return len(ours & theirs) / max(1, len(ours | theirs)) + (one.parent is other.parent) / 2


def _kinship(
    text: str, lender: Declaration, declaration: Declaration, scope: Scope
) -> dict[str, float]:
    """How close the lender is, and how much of the sentence is about it rather than about us."""
    ours, words = scope.title | scope.signature, lower_words(text)
    theirs = stems_of(lender.name, *(param.name for param in lender.params))
    their_home = stems_of(lender.parent.name) if lender.parent else set()
    actions = {
        stem(word)
        for before, word in zip(["", *words], words, strict=False)
        if word in VERB_OF_PARTICIPLE
        or (word in VERB_OF_THIRD_PERSON and before)
        or (word.endswith("ing") and word != "underlying")
        or (before in ("to", "will") and word not in ("the", "a", "an"))
    }
    return {
        "closeness": _closeness(lender, declaration),
        "same contract": lender.parent is declaration.parent,
        "same kind": lender.kind == declaration.kind,
        "lender's words": len(_stems(text) & theirs - ours),
        "lender's home": len(_stems(text) & their_home - scope.everything),
        "lender's actions": len(actions - ours),
    }


def _swapped(text: str, their_name: str, our_name: str) -> str:
    theirs, ours = name_words(their_name), name_words(our_name)
    shared = 0
    for end in (0, -1):
        while theirs and ours and theirs[end] == ours[end]:
            del theirs[end], ours[end]
            shared += 1
    # A swapped verb would leave the rest wrong: "removes a pool to the list".
    has_verb = any(word in VERBS or word in VERB_OF_PARTICIPLE for word in (*theirs[:1], *ours[:1]))
    if not (shared and theirs and ours) or (has_verb and not _is_noun_here(their_name, theirs)):
        return ""
    pattern = r"(?<![`\w])" + r"[ -]".join(map(re.escape, theirs)) + r"(?![`\w])"
    result, count = re.subn(pattern, " ".join(ours), text, flags=re.IGNORECASE)
    leftover = stems_of(*theirs) & {stem(word) for word in lower_words(result)} - stems_of(our_name)
    return result if count and not leftover else ""


def _is_noun_here(name: str, run: list[str]) -> bool:
    words = name_words(name)
    return words[0] in ("get", "set") and words[0] != run[0]
