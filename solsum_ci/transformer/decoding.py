"""Beam search and the scoring of given sentences, a token at a time with cached keys and values.

Sentences under way are rows of one flat batch, which each leaves when it ends or falls behind.
"""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor

from solsum_ci.transformer.batches import Encoded, padded
from solsum_ci.transformer.examples import MAX_SENTENCE_TOKENS, Voice
from solsum_ci.transformer.network import KeysValues, Memory, Network, Seating
from solsum_ci.transformer.vocabulary import COPIED, END, opener
from solsum_ci.transformer.wording import Slot

_HOPELESS = 4.0
"""A sentence that is this much more surprising than a rival is given up."""


class Job(NamedTuple):
    row: int
    """The declaration's place in the batch. Jobs are given in this order."""
    slot: Slot
    voice: Voice


class Step(NamedTuple):
    """A token of a sentence. A surprise is a negative log probability."""

    token: int
    surprise: float
    surprise_of_an_end: float
    doubt_of_an_end: float
    """The critic's, if the sentence had ended in the place of this token."""


Hypothesis = tuple[Step, ...]


class _Decoder:
    def __init__(
        self, network: Network, memory: Memory, encoded: list[Encoded], jobs: Sequence[Job]
    ) -> None:
        self._network, self._memory = network, memory
        self._device = device = memory.states.device
        starts = [
            (row, opener(slot.tag, voice), encoded[row].source.anchors[slot])
            for row, slot, voice in jobs
        ]
        self._rows, self._previous, self._anchors = torch.tensor(starts, device=device).T[..., None]
        (self._lenders,) = padded([[[p] for p in (*e.extra_positions, 0)] for e in encoded], device)
        self._past: list[KeysValues] = []
        self._doubts = torch.zeros(len(jobs), device=device)

    def step(self) -> tuple[Tensor, list[list[float]]]:
        """For each sentence under way: each token's chance, and an end's surprise and doubt."""
        network, memory, rows = self._network, self._memory, self._rows
        extra = self._previous - network.config.vocabulary_size
        tokens = self._previous.masked_fill(extra >= 0, COPIED)
        copied_from = self._lenders[rows, extra.clamp(min=0)]
        states = network.embed(memory, rows, tokens, copied_from, self._anchors)
        seating = Seating(rows[:, 0], len(memory.states))
        past = self._past
        states, present = network.decode(states, memory, None, past, seating)
        faults, critics = network.faults(states, memory, None, past[-1] if past else None, seating)
        self._past = [*present, critics]
        chances = network.chances(states, memory, self._lenders.shape[1], seating)
        word, ending = faults[:, 0].T
        self._doubts += word
        return chances, torch.stack([-chances[:, END].log(), self._doubts + ending], 1).tolist()

    def go_on(self, choices: list[tuple[int, int]]) -> None:
        """Each choice is the place of a sentence under way, and the token that follows it."""
        places, tokens = torch.tensor(choices, device=self._device).T
        self._rows, self._anchors = self._rows[places], self._anchors[places]
        self._previous, self._doubts = tokens[:, None], self._doubts[places]
        self._past = [(k.index_select(0, places), v.index_select(0, places)) for k, v in self._past]


def search(
    network: Network, memory: Memory, encoded: list[Encoded], jobs: Sequence[Job], size: int
) -> list[list[Hypothesis]]:
    """For each job its likeliest sentences, best first. Their last token is the end."""
    finished: list[list[tuple[float, Hypothesis]]] = [[] for _ in jobs]
    alive: list[tuple[int, float, Hypothesis]] = [(job, 0.0, ()) for job in range(len(jobs))]
    decoder = _Decoder(network, memory, encoded, jobs)
    for _ in range(MAX_SENTENCE_TOKENS + 1):
        chances, ends = decoder.step()
        top, top_tokens = chances.topk(size)
        options: dict[int, list[tuple[float, int, int, float]]] = {}
        steps = zip(alive, top_tokens.tolist(), (-top.log()).tolist(), strict=True)
        for place, ((job, total, _), tokens, surprises) in enumerate(steps):
            own = zip(tokens, surprises, strict=True)
            options.setdefault(job, []).extend((total + s, place, token, s) for token, s in own)
        before, alive, choices = alive, [], []
        for job, rivals in options.items():
            best = sorted(rivals)[:size]
            limit = _HOPELESS + min([best[0][0], *(total for total, _ in finished[job])])
            for total, place, token, surprise in (rival for rival in best if rival[0] < limit):
                new = (*before[place][2], Step(token, surprise, *ends[place]))
                if token == END:
                    finished[job].append((total, new))
                else:
                    alive.append((job, total, new))
                    choices.append((place, token))
        if not choices:
            break
        decoder.go_on(choices)
    return [[hypothesis for _, hypothesis in sorted(own)[:size]] for own in finished]


def score(
    network: Network,
    memory: Memory,
    encoded: list[Encoded],
    jobs: Sequence[Job],
    sentences: Sequence[Sequence[int]],
) -> list[list[Step]]:
    """The steps that would have led to each job's sentence."""
    steps: list[list[Step]] = [[] for _ in jobs]
    decoder, alive = _Decoder(network, memory, encoded, jobs), list(range(len(jobs)))
    for position in range(max(map(len, sentences))):
        tokens = [sentences[job][position] for job in alive]
        chances, ends = decoder.step()
        surprises = (-chances[range(len(alive)), tokens].log()).tolist()
        for job, token, surprise, end in zip(alive, tokens, surprises, ends, strict=True):
            steps[job].append(Step(token, surprise, *end))
        if going := [p for p, job in enumerate(alive) if position + 1 < len(sentences[job])]:
            decoder.go_on([(place, tokens[place]) for place in going])
            alive = [alive[place] for place in going]
    return steps
