"""An encoder-decoder with relative positions and copy attention, after NeuralCodeSum.

A declaration is encoded once. Each of its sentences is decoded apart from the others, from the
state of the piece that it is about: its anchor.
"""

from dataclasses import dataclass
from typing import NamedTuple, cast

import torch
from torch import Tensor, nn
from torch.nn import functional

from solsum_ci.transformer.batches import ROLE_COUNT, Sources, Targets
from solsum_ci.transformer.vocabulary import COPIED, PAD

KeysValues = tuple[Tensor, Tensor]
_BLOCKED = -1e4


@dataclass(frozen=True)
class NetworkConfig:
    vocabulary_size: int = 6000
    width: int = 256
    heads: int = 4
    hidden: int = 768
    encoder_layers: int = 4
    decoder_layers: int = 2
    max_distance: int = 16
    pointer_width: int = 64
    dropout: float = 0.12


class Memory(NamedTuple):
    """All that the decoder needs of the encoded declarations."""

    states: Tensor
    bias: Tensor
    pointer_keys: Tensor
    copies: Tensor
    layers: list[KeysValues]

    def select(self, rows: Tensor) -> "Memory":
        states, bias, pointer_keys, copies, layers = self
        selected = [(keys[rows], values[rows]) for keys, values in layers]
        return Memory(states[rows], bias[rows], pointer_keys[rows], copies[rows], selected)


class Attention(nn.Module):
    """With `max_distance`, keys carry their clipped distance to the query (Shaw et al., 2018)."""

    def __init__(self, config: NetworkConfig, max_distance: int = 0) -> None:
        super().__init__()
        self.heads, self.max_distance = config.heads, max_distance
        self.query = nn.Linear(config.width, config.width, bias=False)
        self.key_value = nn.Linear(config.width, 2 * config.width, bias=False)
        self.out = nn.Linear(config.width, config.width, bias=False)
        nn.init.zeros_(self.out.weight)
        if max_distance:
            self.distances = nn.Embedding(2 * max_distance + 1, config.width // config.heads)

    def keys_values(self, states: Tensor) -> KeysValues:
        keys, values = self.key_value(states).chunk(2, -1)
        return self._split(keys).contiguous(), self._split(values).contiguous()

    def forward(self, states: Tensor, keys_values: KeysValues, bias: Tensor | None) -> Tensor:
        keys, values = keys_values
        queries = self._split(self.query(states)) * keys.shape[-1] ** -0.5
        scores = queries @ keys.mT
        if self.max_distance:
            places = torch.arange(keys.shape[2], device=keys.device)
            distances = places - places[-queries.shape[2] :, None]
            rows = distances.clamp(-self.max_distance, self.max_distance) + self.max_distance
            scores += (queries @ self.distances.weight.T).gather(-1, rows.expand_as(scores))
        if bias is not None:
            scores += bias
        mixed: Tensor = self.out((scores.softmax(-1) @ values).transpose(1, 2).flatten(2))
        return mixed

    def _split(self, states: Tensor) -> Tensor:
        return states.view(*states.shape[:2], self.heads, -1).transpose(1, 2)


class Layer(nn.Module):
    def __init__(self, config: NetworkConfig, reads_memory: bool) -> None:
        super().__init__()
        self.norms = nn.ModuleList(nn.LayerNorm(config.width) for _ in range(2 + reads_memory))
        self.attention = Attention(config, config.max_distance)
        self.reader = Attention(config) if reads_memory else None
        self.widen = nn.Linear(config.width, config.hidden, bias=False)
        self.narrow = nn.Linear(config.hidden, config.width, bias=False)
        nn.init.zeros_(self.narrow.weight)
        self.drop = nn.Dropout(config.dropout)

    def forward(
        self,
        states: Tensor,
        bias: Tensor | None,
        memory: tuple[KeysValues, Tensor] | None = None,
        past: KeysValues | None = None,
    ) -> tuple[Tensor, KeysValues]:
        normed = self.norms[0](states)
        keys, values = self.attention.keys_values(normed)
        if past:
            keys, values = torch.cat([past[0], keys], 2), torch.cat([past[1], values], 2)
        states = states + self.drop(self.attention(normed, (keys, values), bias))
        if self.reader and memory:
            # The beams of one sentence share one copy of the memory, as if they were positions.
            queries = self.norms[2](states).view(len(memory[1]), -1, states.shape[-1])
            states = states + self.drop(self.reader(queries, *memory).view_as(states))
        states = states + self.drop(self.narrow(self.widen(self.norms[1](states)).relu_()))
        return states, (keys, values)


class Network(nn.Module):
    def __init__(self, config: NetworkConfig) -> None:
        super().__init__()
        self.config = config
        width = config.width
        self.words = nn.Embedding(config.vocabulary_size, width)
        self.roles = nn.Embedding(ROLE_COUNT, width)
        nn.init.normal_(self.words.weight, std=0.5)
        nn.init.normal_(self.roles.weight, std=0.5)
        self.encoder = nn.ModuleList(Layer(config, False) for _ in range(config.encoder_layers))
        self.decoder = nn.ModuleList(Layer(config, True) for _ in range(config.decoder_layers))
        self.encoder_norm, self.decoder_norm = nn.LayerNorm(width), nn.LayerNorm(width)
        self.anchor = nn.Linear(width, width, bias=False)
        self.pointer_query = nn.Linear(width, config.pointer_width, bias=False)
        self.pointer_keys = nn.Linear(width, 2 * config.pointer_width, bias=False)
        self.drop = nn.Dropout(config.dropout)
        self.gate = nn.Linear(width, 1)
        self.word_bias = nn.Parameter(torch.zeros(config.vocabulary_size))

    def encode(self, sources: Sources) -> Memory:
        states = self.drop(self.words(sources.words) + self.roles(sources.roles))
        bias = ((sources.words == PAD) * _BLOCKED).to(states.dtype)[:, None, None, :]
        for layer in self.encoder:
            states, _ = layer(states, bias)
        states = self.encoder_norm(states)
        return Memory(
            states,
            bias,
            torch.cat(self.pointer_keys(states).chunk(2, -1), 1),
            torch.cat([sources.word_copies, sources.identifier_copies], 1),
            [layer.get_submodule("reader").keys_values(states) for layer in self.decoder],  # type: ignore[operator]
        )

    def embed(
        self, memory: Memory, previous: Tensor, copied_from: Tensor, anchors: Tensor
    ) -> Tensor:
        """A copied token has no embedding, so the state of the piece that lent it stands in."""
        rows = torch.arange(len(previous), device=previous.device)[:, None]
        lent = memory.states[rows, copied_from] * (previous == COPIED)[..., None]
        embedded: Tensor = self.words(previous) + self.anchor(memory.states[rows, anchors])
        return cast(Tensor, self.drop(embedded + 0.5 * lent))

    def decode(
        self, states: Tensor, memory: Memory, bias: Tensor | None, past: list[KeysValues]
    ) -> tuple[Tensor, list[KeysValues]]:
        """`past` holds the keys and values of the tokens before, or nothing."""
        present = []
        for index, layer in enumerate(self.decoder):
            read = memory.layers[index], memory.bias
            states, keys_values = layer(states, bias, read, past[index] if past else None)
            present.append(keys_values)
        return self.decoder_norm(states), present

    def word_logits(self, states: Tensor) -> Tensor:
        scaled = states * self.config.width**-0.5
        return functional.linear(scaled, self.words.weight, self.word_bias).float()

    def pointer(self, states: Tensor, memory: Memory) -> tuple[Tensor, Tensor]:
        """The chance of writing from the vocabulary, and of copying each of `memory.copies`."""
        scores = self.pointer_query(states) @ memory.pointer_keys.mT
        scores = scores.float() * self.config.pointer_width**-0.5
        scores += (memory.copies == PAD)[:, None, :] * _BLOCKED
        writes = self.gate(states).float().sigmoid()
        return writes, (1 - writes) * scores.softmax(-1)

    def forward(self, sources: Sources, targets: Targets) -> Tensor:
        """The negative log likelihood of each expected token."""
        memory = self.encode(sources)
        states = self.embed(memory, targets.previous, targets.copied_from, targets.anchors)
        visible = (targets.sentence[:, :, None] == targets.sentence[:, None, :]).tril()
        states, _ = self.decode(states, memory, (~visible * _BLOCKED)[:, None], [])
        writes, pointed = self.pointer(states, memory)
        copied = (pointed * (memory.copies[:, None, :] == targets.expected[..., None])).sum(-1)
        real = targets.expected != PAD
        expected, size = targets.expected[real], self.config.vocabulary_size
        surprise = functional.cross_entropy(
            self.word_logits(states[real]), expected.clamp(max=size - 1), reduction="none"
        )
        written = writes[real][:, 0] * (-surprise).exp() * (expected < size)
        return -(written + copied[real] + 1e-9).log()
