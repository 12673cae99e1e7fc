"""Beam search: one encoding for each declaration, cached keys and values, batches by length."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import torch
from torch import Tensor

from solsum_ci.transformer.batches import Encoded, Sources, padded
from solsum_ci.transformer.examples import MAX_SENTENCE_TOKENS
from solsum_ci.transformer.inputs import ModelInput
from solsum_ci.transformer.network import KeysValues, Memory, Network
from solsum_ci.transformer.vocabulary import COPIED, END, FIRST_WORD, Vocabulary, opener
from solsum_ci.transformer.wording import Slot

_DECLARATIONS_PER_BATCH = 48
_HOPELESS = 5.0
"""A beam whose log probability is this far behind a finished one's is given up."""


class Ask(NamedTuple):
    slot: Slot
    freedom: int


class Hypothesis(NamedTuple):
    tokens: list[str]
    log_probability: float


Answers = dict[Ask, list[Hypothesis]]


@torch.inference_mode()
def generate(
    network: Network,
    vocabulary: Vocabulary,
    requests: Sequence[tuple[ModelInput, Sequence[Ask]]],
    beam_size: int = 4,
    on_progress: Callable[[int], None] = lambda done: None,
) -> list[Answers]:
    """For each request and ask, the finished sentences, likeliest first."""
    device = network.word_bias.device
    answers: list[Answers] = [{} for _ in requests]
    order = sorted(range(len(requests)), key=lambda index: len(requests[index][0].pieces))
    for start in range(0, len(order), _DECLARATIONS_PER_BATCH):
        batch = order[start : start + _DECLARATIONS_PER_BATCH]
        encoded = [Encoded(requests[index][0], vocabulary) for index in batch]
        jobs = [(row, ask) for row, index in enumerate(batch) for ask in requests[index][1]]
        if jobs:
            memory = network.encode(Sources(*padded([item.rows for item in encoded], device)))
            results = _search(network, memory, encoded, jobs, beam_size)
            for (row, ask), beams in zip(jobs, results, strict=True):
                answers[batch[row]][ask] = [
                    Hypothesis([encoded[row].token(token) for token in tokens], score)
                    for score, tokens in sorted(beams, reverse=True)
                ]
        on_progress(start + len(batch))
    return answers


def _search(
    network: Network, memory: Memory, encoded: list[Encoded], jobs: list[tuple[int, Ask]], size: int
) -> list[list[tuple[float, list[int]]]]:
    """Tensors are (job, beam, …). A job leaves the batch once all its beams have ended."""
    device, known = memory.states.device, network.config.vocabulary_size
    columns = [
        (row, opener(ask.slot.tag, ask.freedom), encoded[row].source.anchors[ask.slot])
        for row, ask in jobs
    ]
    rows, previous, anchors = torch.tensor(columns, device=device)[:, :, None].unbind(1)
    (lenders,) = padded([[[p] for p in (*e.extra_positions, 0)] for e in encoded], device)
    memory, lenders = memory.select(rows[:, 0]), lenders[rows[:, 0]]
    alive = torch.arange(len(jobs), device=device)
    scores = torch.zeros(len(jobs), 1, device=device)
    best_finished = torch.full_like(scores, -torch.inf)
    history = previous.new_zeros(len(jobs), 1, 0)
    past: list[KeysValues] = []
    finished: list[list[tuple[float, list[int]]]] = [[] for _ in jobs]
    for _ in range(MAX_SENTENCE_TOKENS + 1):
        copied_from = lenders.gather(1, (previous - known).clamp(min=0))
        tokens = previous.masked_fill(previous >= known, COPIED)
        states = network.embed(memory, tokens, copied_from, anchors)
        states, past = network.decode(states.flatten(0, 1)[:, None], memory, None, past)
        chances = next_token_chances(network, states.view(*tokens.shape, -1), memory, lenders)
        top_chances, top_tokens = chances.topk(size)
        scores, picks = (scores[..., None] + top_chances.log()).flatten(1).topk(size)
        parents, previous = picks // size, top_tokens.flatten(1).gather(1, picks)
        history = history.gather(1, parents[..., None].expand(-1, -1, history.shape[2]))
        ended = (previous == END) & scores.isfinite()
        done = (
            alive[ended.nonzero()[:, 0]].tolist(),
            scores[ended].tolist(),
            history[ended].tolist(),
        )
        for job, score, sentence in zip(*done, strict=True):
            finished[job].append((score, sentence))
        best_now = scores.masked_fill(~ended, -torch.inf).amax(1, keepdim=True)
        best_finished = best_finished.maximum(best_now)
        scores = scores.masked_fill(ended, -torch.inf)
        history = torch.cat([history, previous[..., None]], 2)
        parents += torch.arange(len(alive), device=device)[:, None] * tokens.shape[1]
        going = (scores.amax(1) > best_finished[:, 0] - _HOPELESS).nonzero()[:, 0]
        if not len(going):
            break
        # Copying the memory costs more than carrying a few finished jobs along.
        if len(going) < 0.8 * len(alive):
            memory = memory.select(going)
            alive, scores, best_finished, history, previous, parents, anchors, lenders = (
                tensor[going]
                for tensor in (
                    alive,
                    scores,
                    best_finished,
                    history,
                    previous,
                    parents,
                    anchors,
                    lenders,
                )
            )
        past = [(keys[parents.flatten()], values[parents.flatten()]) for keys, values in past]
    return [[beam for beam in beams if beam[0] > max(beams)[0] - _HOPELESS] for beams in finished]


def next_token_chances(network: Network, states: Tensor, memory: Memory, lenders: Tensor) -> Tensor:
    writes, pointed = network.pointer(states, memory)
    written = network.word_logits(states).softmax(-1).mul_(writes)
    chances = torch.nn.functional.pad(written, (0, lenders.shape[1]))
    chances.scatter_add_(2, memory.copies[:, None, :].expand_as(pointed), pointed)
    chances[..., :END] = 0
    chances[..., END + 1 : FIRST_WORD] = 0
    return chances
