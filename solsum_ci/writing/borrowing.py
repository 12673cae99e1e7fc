"""Sentences taken from the repo's own comments, where they are sure to fit."""

import re
from collections.abc import Iterator

from solsum_ci.english.phrases import name_words
from solsum_ci.english.sentences import capitalized
from solsum_ci.english.verbs import VERB_OF_PARTICIPLE, VERB_OF_THIRD_PERSON, VERBS
from solsum_ci.english.words import FUNCTION_WORDS, GENERIC_WORDS, lower_words, stem
from solsum_ci.source.declarations import CONTRACT_KINDS, Declaration
from solsum_ci.transformer.code_index import CodeIndex
from solsum_ci.transformer.wording import SUMMARY, RepoWording, slot_value
from solsum_ci.writing.questions import Question, Sentence
from solsum_ci.writing.verification import is_safe_to_say, stems_of

_NEUTRAL = stems_of("set update change modify new helper allow")


def borrowed_sentences(
    question: Question, wording: RepoWording, same_name: bool, code: CodeIndex
) -> Iterator[Sentence]:
    declaration, slot, value = question
    names = question.names
    mentioned = [mention.text for mention in code.mentions(code.implementation(declaration))]
    known = stems_of(
        *names, *mentioned, value.type, declaration.parent.name if declaration.parent else ""
    )
    candidates = [(text, 0.65) for text in _from_twins(question, wording, same_name, known)]
    if slot != SUMMARY and value.name:
        candidates += _for_the_same_value(question, wording, same_name, known)
    for text, confidence in candidates:
        if is_safe_to_say(text, question, names):
            yield Sentence(capitalized(text), "repo", confidence)


def _from_twins(
    question: Question, wording: RepoWording, same_name: bool, known: set[str]
) -> Iterator[str]:
    """A twin has the same shape, and a name that differs in one run of words at most."""
    declaration, slot, value = question
    if declaration.kind in (*CONTRACT_KINDS, "constructor", "modifier"):
        return
    for twin in wording.neighbours(declaration, same_name):
        text = wording.sentences[twin].get(slot)
        if (
            not text
            or twin.mutability != declaration.mutability
            or _shape(twin) != _shape(declaration)
        ):
            continue
        if twin.name == declaration.name:
            # The same name in another contract may do another job; an overload surely does.
            if twin.parent is not declaration.parent and _same_code(twin, declaration):
                yield text
        elif swapped := _swapped(text, twin.name, declaration.name, known):
            theirs = slot_value(twin, slot).name
            if stems_of(theirs) - stems_of(twin.name) == stems_of(value.name) - stems_of(
                declaration.name
            ):
                yield swapped


def _shape(declaration: Declaration) -> list[list[str]]:
    return [
        [value.type for value in values] for values in (declaration.params, declaration.returns)
    ]


def _same_code(one: Declaration, other: Declaration) -> bool:
    bodies = [b"".join(declaration.body.split()) for declaration in (one, other)]
    return one.params == other.params and (bodies[0] == bodies[1] or b"" in bodies)


def _swapped(text: str, their_name: str, our_name: str, known: set[str]) -> str:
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
    # Whatever else it says is about the twin's subject, unless our code has those words too.
    extra = {stem(word) for word in _content(result)} - known - _NEUTRAL
    leftover = stems_of(*theirs) & {stem(word) for word in lower_words(result)} - stems_of(our_name)
    return result if count and not extra and not leftover else ""


def _is_noun_here(name: str, run: list[str]) -> bool:
    words = name_words(name)
    return words[0] in ("get", "set") and words[0] != run[0]


def _content(text: str) -> list[str]:
    return [w for w in lower_words(text) if w not in FUNCTION_WORDS and w not in GENERIC_WORDS]


def _for_the_same_value(
    question: Question, wording: RepoWording, same_name: bool, known: set[str]
) -> list[tuple[str, float]]:
    """Wording for a value of this name and type that does not speak of its own function."""
    declaration, slot, value = question
    ours = stems_of(declaration.name, value.name, value.type)
    users: dict[str, list[Declaration]] = {}
    uses = wording.for_values_named(value.name, declaration, same_name)
    for other, their_slot, text in uses:
        foreign = stems_of(other.name, *(v.name for v in other.params)) - ours
        foreign -= stems_of(*(param.name for param in declaration.params))
        words = lower_words(text)
        actions = {
            stem(word)
            for before, word in zip(["", *words], words, strict=False)
            if word in VERB_OF_PARTICIPLE
            or word in VERB_OF_THIRD_PERSON
            or (word.endswith("ing") and word != "underlying")
            or (before in ("to", "will") and word not in ("the", "a", "an"))
        }
        if (
            slot_value(other, their_slot).type == value.type
            and their_slot.tag == slot.tag
            and not {stem(word) for word in _content(text)} & foreign
            and actions <= ours
        ):
            users.setdefault(text, []).append(other)
    # Words that our code does not bear out need nearly the whole repo to agree on them.
    return [
        (text, min(0.9, 0.5 + 0.1 * len(others)))
        for text, others in users.items()
        if {stem(word) for word in _content(text)} <= known
        or (len({other.name for other in others}) > 1 and len(others) >= 0.7 * len(uses))
    ]
