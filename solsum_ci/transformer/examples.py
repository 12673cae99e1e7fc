"""Pairs a project's declarations with the sentences that its authors wrote, for training."""

import random
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

from solsum_ci.english.sentences import in_third_person, tokenize
from solsum_ci.english.verbs import contradicts
from solsum_ci.english.words import lower_words
from solsum_ci.source.declarations import Declaration, SourceFile
from solsum_ci.transformer.code_index import CodeIndex
from solsum_ci.transformer.inputs import ModelInput, build_input
from solsum_ci.transformer.wording import SUMMARY, RepoWording, Slot, slot_value, written_sentences

MAX_SENTENCE_TOKENS = 28
VARIANT_WEIGHTS = (0.5, 0.35, 0.15)
"""How often training shows an example cold, half documented and fully documented."""


class Voice(StrEnum):
    PLAIN = "plain"
    """Says no more than the names bear out."""
    AUTHORS = "authors"
    """Follows the repo's nearest comment, and invents freely where there is none."""


class Spoken(NamedTuple):
    slot: Slot
    voice: Voice
    tokens: list[str]


@dataclass
class Example:
    variants: list[ModelInput]
    targets: dict[Slot, list[str]]
    voice: Voice


@dataclass
class Critique:
    """Teaches the critic: candidates for a declaration, and whether each is good."""

    source: ModelInput
    sentences: list[Spoken]
    verdicts: list[int]


class ProjectExamples:
    def __init__(self, files: list[SourceFile], seed: str) -> None:
        self.files = files
        self._seed = seed

    def documented(self) -> Iterator[tuple[Declaration, dict[Slot, str]]]:
        for file in self.files:
            for declaration in file.declarations:
                sentences = written_sentences(declaration)
                if sentences and declaration.kind not in ("receive", "fallback", "type"):
                    yield declaration, sentences

    def is_known(self, declaration: Declaration) -> bool:
        """Whether it keeps its comment when half of the project's are taken away."""
        return random.Random(self._seed + declaration.name).random() < 0.5

    @cached_property
    def code(self) -> CodeIndex:
        return CodeIndex(self.files)

    @cached_property
    def half_wording(self) -> RepoWording:
        return RepoWording(filter(self.is_known, self.code.declarations))

    @cached_property
    def full_wording(self) -> RepoWording:
        return RepoWording(self.code.declarations)

    def example(
        self, declaration: Declaration, sentences: dict[Slot, str], voice: Voice
    ) -> Example | None:
        cold = build_input(declaration, self.code)
        targets = {}
        for slot, sentence in sentences.items():
            if slot == SUMMARY and declaration.kind == "function":
                sentence = in_third_person(sentence)
            tokens = tokenize(sentence, cold.identifiers) or []
            shortest = 3 if slot == SUMMARY else 2
            name = declaration.name if slot == SUMMARY else slot_value(declaration, slot).name
            if (
                slot in cold.anchors
                and shortest <= len(tokens) <= MAX_SENTENCE_TOKENS
                and not contradicts(lower_words(name), lower_words(sentence))
            ):
                targets[slot] = tokens
        if not targets:
            return None
        half = build_input(declaration, self.code, self.half_wording, same_name=False)
        full = build_input(declaration, self.code, self.full_wording)
        return Example([cold, half, full], targets, voice)
