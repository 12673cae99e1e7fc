"""An encoder-decoder with relative positions and copy attention, after NeuralCodeSum.

A declaration is encoded once. Each of its sentences is decoded apart from the others, from the
state of the piece that it is about: its anchor. A critic, one more layer, reads them for faults.
"""

from dataclasses import dataclass
from typing import NamedTuple, cast

import torch
from torch import Tensor, nn
from torch.nn import functional

from solsum_ci.transformer.batches import ROLE_COUNT, Sources, Targets
from solsum_ci.transformer.vocabulary import COPIED, END, FIRST_WORD, PAD

KeysValues = tuple[Tensor, Tensor]
_BLOCKED = -1e4
_ODDS_AGAINST_A_FAULT = 3
"""As a logarithm."""
_HAS_ONEDNN = torch.backends.mkldnn.is_available()  # type: ignore[no-untyped-call]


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
    copies: bool = True
    """Off only to measure what copy attention adds."""


class Memory(NamedTuple):
    """All that the decoder needs of the encoded declarations."""

    states: Tensor
    bias: Tensor
    pointer_keys: Tensor
    copies: Tensor
    layers: list[KeysValues]


def _linear(states: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    """Outside training through oneDNN, which on AMD processors is twice as fast as MKL."""
    if torch.is_grad_enabled() or not (states.is_cpu and _HAS_ONEDNN):
        return functional.linear(states, weight, bias)
    # It keeps half a megabyte for each shape that it has seen, so the row count is rounded up.
    rows = states.flatten(0, -2)
    spare = -len(rows) % max(16, 2 ** len(rows).bit_length() // 8)
    rows = functional.pad(rows, (0, 0, 0, spare)) if spare else rows
    result: Tensor = torch.ops.mkldnn._linear_pointwise(rows, weight, bias, "none", [], "")
    return result[: len(rows) - spare].view(*states.shape[:-1], -1)


class Projection(nn.Linear):
    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__(inputs, outputs, bias=False)

    def forward(self, input: Tensor) -> Tensor:
        return _linear(input, self.weight)


class Seating:
    """Seats single tokens by declaration, so that those of one share its memory without a copy."""

    def __init__(self, rows: Tensor, declarations: int) -> None:
        """`rows` gives each token's declaration, in ascending order."""
        self.rows = rows = rows.contiguous()
        self._seats = torch.arange(len(rows), device=rows.device) - torch.searchsorted(rows, rows)
        self._shape = declarations, int(self._seats.max()) + 1

    def spread(self, tokens: Tensor) -> Tensor:
        grid = tokens.new_zeros(*self._shape, tokens.shape[-1])
        return grid.index_put_((self.rows, self._seats), tokens[:, 0])

    def collect(self, grid: Tensor) -> Tensor:
        return grid[self.rows, self._seats, None]


class Attention(nn.Module):
    """With `max_distance`, keys carry their clipped distance to the query (Shaw et al., 2018)."""

    def __init__(self, config: NetworkConfig, max_distance: int = 0) -> None:
        super().__init__()
        self.heads, self.max_distance = config.heads, max_distance
        self.query = Projection(config.width, config.width)
        self.key_value = Projection(config.width, 2 * config.width)
        self.out = Projection(config.width, config.width)
        nn.init.zeros_(self.out.weight)
        if max_distance:
            self.distances = nn.Embedding(2 * max_distance + 1, config.width // config.heads)

    def keys_values(self, states: Tensor) -> KeysValues:
        keys, values = self.key_value(states).chunk(2, -1)
        return self._split(keys).contiguous(), self._split(values).contiguous()

    def forward(
        self,
        states: Tensor,
        keys_values: KeysValues,
        bias: Tensor | None,
        seating: Seating | None = None,
    ) -> Tensor:
        keys, values = keys_values
        queries = self.query(states) * keys.shape[-1] ** -0.5
        queries = self._split(seating.spread(queries) if seating else queries)
        scores = queries @ keys.mT
        if self.max_distance:
            places = torch.arange(keys.shape[2], device=keys.device)
            distances = places - places[-queries.shape[2] :, None]
            rows = distances.clamp(-self.max_distance, self.max_distance) + self.max_distance
            scores += (queries @ self.distances.weight.T).gather(-1, rows.expand_as(scores))
        if bias is not None:
            scores += bias
        mixed = (scores.softmax(-1) @ values).transpose(1, 2).flatten(2)
        return cast(Tensor, self.out(seating.collect(mixed) if seating else mixed))

    def _split(self, states: Tensor) -> Tensor:
        return states.view(*states.shape[:2], self.heads, -1).transpose(1, 2)


class Layer(nn.Module):
    def __init__(self, config: NetworkConfig, reads_memory: bool) -> None:
        super().__init__()
        self.norms = nn.ModuleList(nn.LayerNorm(config.width) for _ in range(2 + reads_memory))
        self.attention = Attention(config, config.max_distance)
        self.reader = Attention(config) if reads_memory else None
        self.widen = Projection(config.width, config.hidden)
        self.narrow = Projection(config.hidden, config.width)
        nn.init.zeros_(self.narrow.weight)
        self.drop = nn.Dropout(config.dropout)

    def forward(
        self,
        states: Tensor,
        bias: Tensor | None,
        memory: tuple[KeysValues, Tensor, Seating | None] | None = None,
        past: KeysValues | None = None,
    ) -> tuple[Tensor, KeysValues]:
        normed = self.norms[0](states)
        keys, values = self.attention.keys_values(normed)
        if past:
            keys, values = torch.cat([past[0], keys], 2), torch.cat([past[1], values], 2)
        states = states + self.drop(self.attention(normed, (keys, values), bias))
        if self.reader and memory:
            states = states + self.drop(self.reader(self.norms[2](states), *memory))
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
        self.anchor = Projection(width, width)
        self.pointer_query = Projection(width, config.pointer_width)
        self.pointer_keys = Projection(width, 2 * config.pointer_width)
        self.drop = nn.Dropout(config.dropout)
        self.gate = nn.Linear(width, 1)
        self.critic_layer = Layer(config, True)
        self.critic = nn.Sequential(Projection(width, width), nn.ReLU(), nn.Linear(width, 2))
        self.word_bias = nn.Parameter(torch.zeros(config.vocabulary_size))

    def encode(self, sources: Sources) -> Memory:
        states = self.drop(self.words(sources.words) + self.roles(sources.roles))
        bias = ((sources.words == PAD) * _BLOCKED).to(states.dtype)[:, None, None, :]
        for layer in self.encoder:
            states, _ = layer(states, bias)
        states, readers = self.encoder_norm(states), (*self.decoder, self.critic_layer)
        return Memory(
            states,
            bias,
            torch.cat(self.pointer_keys(states).chunk(2, -1), 1),
            torch.cat([sources.word_copies, sources.identifier_copies], 1),
            [layer.get_submodule("reader").keys_values(states) for layer in readers],  # type: ignore[operator]
        )

    def embed(
        self, memory: Memory, rows: Tensor, previous: Tensor, copied_from: Tensor, anchors: Tensor
    ) -> Tensor:
        """A copied token has no embedding, so the state of the piece that lent it stands in."""
        lent = memory.states[rows, copied_from] * (previous == COPIED)[..., None]
        embedded: Tensor = self.words(previous) + self.anchor(memory.states[rows, anchors])
        return cast(Tensor, self.drop(embedded + 0.5 * lent))

    def decode(
        self,
        states: Tensor,
        memory: Memory,
        bias: Tensor | None,
        past: list[KeysValues],
        seating: Seating | None = None,
    ) -> tuple[Tensor, list[KeysValues]]:
        """`past` holds the keys and values of the tokens before, or nothing."""
        present = []
        for index, layer in enumerate(self.decoder):
            read = memory.layers[index], memory.bias, seating
            states, keys_values = layer(states, bias, read, past[index] if past else None)
            present.append(keys_values)
        return self.decoder_norm(states), present

    def word_logits(self, states: Tensor) -> Tensor:
        scaled = states * self.config.width**-0.5
        return _linear(scaled, self.words.weight, self.word_bias).float()

    def pointer(
        self, states: Tensor, memory: Memory, seating: Seating | None = None
    ) -> tuple[Tensor, Tensor]:
        """The chance of writing from the vocabulary, and of copying each of `memory.copies`."""
        queries = self.pointer_query(states)
        scores = (seating.spread(queries) if seating else queries) @ memory.pointer_keys.mT
        scores = scores.float() * self.config.pointer_width**-0.5
        scores += (memory.copies == PAD)[:, None, :] * _BLOCKED
        writes = self.gate(states).float().sigmoid().clamp(min=0 if self.config.copies else 1)
        return writes, (1 - writes) * (seating.collect(scores) if seating else scores).softmax(-1)

    def chances(self, states: Tensor, memory: Memory, extras: int, seating: Seating) -> Tensor:
        """Of each token after each state: the vocabulary's, then `extras` that are only copied."""
        writes, pointed = self.pointer(states, memory, seating)
        written = self.word_logits(states[:, 0]).softmax(-1).mul_(writes[:, 0])
        chances = functional.pad(written, (0, extras))
        chances.scatter_add_(1, memory.copies[seating.rows], pointed[:, 0])
        chances[:, :END] = 0
        chances[:, END + 1 : FIRST_WORD] = 0
        return chances

    def faults(
        self,
        states: Tensor,
        memory: Memory,
        bias: Tensor | None,
        past: KeysValues | None = None,
        seating: Seating | None = None,
    ) -> tuple[Tensor, KeysValues]:
        """For each of the decoder's states, the fault in the last word, and that in ending there.

        Faults add up to a sentence's doubt: the negative log of the chance that it is good.
        """
        read = memory.layers[-1], memory.bias, seating
        states, present = self.critic_layer(states, bias, read, past)
        return functional.softplus(self.critic(states).float() - _ODDS_AGAINST_A_FAULT), present

    def read_whole(self, memory: Memory, targets: Targets) -> tuple[Tensor, Tensor]:
        """The state before each expected token, and the bias that keeps sentences apart."""
        rows = torch.arange(len(memory.states), device=memory.states.device)[:, None]
        states = self.embed(memory, rows, targets.previous, targets.copied_from, targets.anchors)
        visible = (targets.sentence[:, :, None] == targets.sentence[:, None, :]).tril()
        bias = (~visible * _BLOCKED)[:, None]
        return self.decode(states, memory, bias, [])[0], bias

    def doubts(self, memory: Memory, targets: Targets) -> Tensor:
        """Of each sentence, in order."""
        states, bias = self.read_whole(memory, targets)
        real = targets.expected != PAD
        word, ending = self.faults(states, memory, bias)[0][real].T
        is_last = targets.expected[real] == END
        sentences = is_last.cumsum(0) - is_last.long()
        return torch.index_add(ending[is_last], 0, sentences, word)

    def forward(self, memory: Memory, targets: Targets) -> Tensor:
        """The negative log likelihood of each expected token."""
        states, _ = self.read_whole(memory, targets)
        writes, pointed = self.pointer(states, memory)
        copied = (pointed * (memory.copies[:, None, :] == targets.expected[..., None])).sum(-1)
        real = targets.expected != PAD
        expected, size = targets.expected[real], self.config.vocabulary_size
        surprise = functional.cross_entropy(
            self.word_logits(states[real]), expected.clamp(max=size - 1), reduction="none"
        )
        written = writes[real][:, 0] * (-surprise).exp() * (expected < size)
        return -(written + copied[real] + 1e-9).log()
