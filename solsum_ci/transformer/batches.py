"""Turns inputs and sentences into padded tensors."""

from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

import numpy
import torch
from torch import Tensor

from solsum_ci.transformer.examples import Spoken
from solsum_ci.transformer.inputs import ROLES, ModelInput
from solsum_ci.transformer.vocabulary import COPIED, END, PAD, UNKNOWN, Vocabulary, opener

_ROLE_IDS = {role: 2 * index for index, role in enumerate(ROLES)}
ROLE_COUNT = 2 * len(ROLES)


class Sources(NamedTuple):
    """Each is (declaration, position). The last two are the tokens that a position can lend."""

    words: Tensor
    roles: Tensor
    word_copies: Tensor
    identifier_copies: Tensor


class Targets(NamedTuple):
    """Each is (declaration, position). A declaration's sentences stand one after another."""

    previous: Tensor
    copied_from: Tensor
    anchors: Tensor
    sentence: Tensor
    expected: Tensor


class Encoded:
    """An input as numbers. Copyable tokens outside the vocabulary get the ids that follow it."""

    def __init__(
        self, source: ModelInput, vocabulary: Vocabulary, hidden: Collection[str] = ()
    ) -> None:
        """The `hidden` words count as unknown, which teaches the network to copy such words."""
        self.source = source
        self.vocabulary = vocabulary
        self.extra_tokens: list[str] = []
        self.extra_positions: list[int] = []
        self._extra_ids: dict[str, int] = {}
        self.rows: list[tuple[int, int, int, int]] = []
        for position, (word, role, identifier) in enumerate(source.pieces):
            known = None if word.lower() in hidden else vocabulary.ids.get(word.lower())
            self.rows.append(
                (
                    known or UNKNOWN,
                    _ROLE_IDS[role] + bool(identifier),
                    known or self._lend(word, position),
                    self._lend(f"`{identifier}`", position) if identifier else PAD,
                )
            )

    def token(self, token_id: int) -> str:
        extra = token_id - len(self.vocabulary)
        return self.vocabulary.words[token_id] if extra < 0 else self.extra_tokens[extra]

    def target_rows(self, sentences: Iterable[Spoken]) -> list[tuple[int, ...]]:
        """A word that can be neither written nor copied is expected as `UNKNOWN`."""
        rows: list[tuple[int, ...]] = []
        for number, (slot, voice, tokens) in enumerate(sentences, 1):
            previous, position = opener(slot.tag, voice), 0
            for token_id in (*map(self.id_of, tokens), END):
                rows.append((previous, position, self.source.anchors[slot], number, token_id))
                extra = token_id - len(self.vocabulary)
                previous = token_id if extra < 0 else COPIED
                position = 0 if extra < 0 else self.extra_positions[extra]
        return rows

    def id_of(self, token: str) -> int:
        key = _key(token)
        return self._extra_ids.get(key) or self.vocabulary.ids.get(key, UNKNOWN)

    def _lend(self, token: str, position: int) -> int:
        key = _key(token)
        if key not in self._extra_ids:
            self._extra_ids[key] = len(self.vocabulary) + len(self.extra_tokens)
            self.extra_tokens.append(token)
            self.extra_positions.append(position)
        return self._extra_ids[key]


def padded(tables: Sequence[Sequence[Sequence[int]]], device: torch.device) -> tuple[Tensor, ...]:
    """Tables of (position, column) become one (table, position) tensor for each column."""
    block = numpy.full((len(tables), max(map(len, tables)), len(tables[0][0])), PAD, numpy.int64)
    for index, rows in enumerate(tables):
        block[index, : len(rows)] = rows
    return torch.from_numpy(block).to(device).unbind(-1)


def _key(token: str) -> str:
    return token if token[0] == "`" else token.lower()
