"""The training loop: seeded, resumable from its checkpoint, on CUDA where there is one."""

import math
import random
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import compress, count, islice
from pathlib import Path
from typing import TypeVar

import torch
from torch import nn

from solsum_ci.transformer.batches import Encoded, Sources, Targets, padded
from solsum_ci.transformer.examples import VARIANT_WEIGHTS, Critique, Example, Spoken
from solsum_ci.transformer.inputs import ModelInput
from solsum_ci.transformer.muon import Muon
from solsum_ci.transformer.network import Network, Projection
from solsum_ci.transformer.vocabulary import UNKNOWN, Vocabulary
from solsum_ci.transformer.weights import save_model

_T = TypeVar("_T")
_Shown = tuple[ModelInput, Example]
_SORTED_TOGETHER = 256
_COMMON_WORDS = 250
"""These are never hidden: a sentence's grammar hangs on them."""
_FINE_TUNING_BATCH = 16
CHECKPOINT = "checkpoint.pt"


@dataclass(frozen=True)
class Recipe:
    """The rate is flat until the cool-down, so a run can be resumed with more `steps`."""

    steps: int = 2400
    batch_size: int = 32
    batches_per_step: int = 6
    matrix_rate: float = 0.012
    embedding_rate: float = 0.012
    other_rate: float = 0.002
    weight_decay: float = 0.05
    warmup_steps: int = 40
    cooldown_share: float = 0.6
    word_dropout: float = 0.08
    checkpoint_seconds: float = 240
    seed: int = 0

    def rate_factor(self, step: int) -> float:
        cooling = (self.steps - step) / (self.steps * self.cooldown_share)
        return min((step + 1) / self.warmup_steps, 1, cooling)


def fine_tuning(examples: int, epochs: int) -> Recipe:
    return Recipe(
        steps=max(1, math.ceil(epochs * examples / _FINE_TUNING_BATCH)),
        batch_size=_FINE_TUNING_BATCH,
        batches_per_step=1,
        matrix_rate=1e-3,
        embedding_rate=1e-3,
        other_rate=2e-4,
        warmup_steps=5,
        checkpoint_seconds=60,
    )


def train(
    network: Network,
    vocabulary: Vocabulary,
    examples: Sequence[Example],
    validation: Sequence[Example],
    recipe: Recipe,
    out: Path,
    log: Callable[[str], None],
    critiques: Sequence[Critique] = (),
) -> None:
    """Keeps a model folder and a checkpoint in `out`, and goes on from one that it finds there.

    If there are `critiques`, each step also takes a batch of those.
    """
    network.to("cuda" if torch.cuda.is_available() else "cpu")
    optimizers = _optimizers(network, recipe)
    parts: list[nn.Module | torch.optim.Optimizer] = [network, *optimizers]
    checkpoint, first_step = out / CHECKPOINT, 0
    if checkpoint.exists():
        first_step, *states = torch.load(checkpoint, map_location="cpu", weights_only=True)
        for part, state in zip(parts, states, strict=True):
            part.load_state_dict(state)
    batches = islice(_batches(examples, recipe), first_step * recipe.batches_per_step, None)
    critique_batches = islice(_critique_batches(critiques, recipe), first_step, None)
    per_example = 1 / (recipe.batch_size * recipe.batches_per_step)
    saved_at, losses = time.monotonic(), []
    for step in range(first_step, recipe.steps):
        torch.manual_seed(recipe.seed + step)
        network.train()
        total, tokens = 0.0, 0
        for batch in islice(batches, recipe.batches_per_step):
            with _fastest_precision():
                token_losses = _token_losses(network, vocabulary, batch, recipe.word_dropout)
            (token_losses.sum() * per_example).backward()  # type: ignore[no-untyped-call]
            total, tokens = total + token_losses.sum().item(), tokens + len(token_losses)
        if critiques:
            with _fastest_precision():
                loss = _verdict_loss(network, vocabulary, next(critique_batches))
            (loss * per_example).backward()  # type: ignore[no-untyped-call]
        losses.append(total / max(tokens, 1))
        nn.utils.clip_grad_norm_(network.parameters(), 20.0)
        for optimizer in optimizers:
            for group in optimizer.param_groups:
                group["lr"] = group.setdefault("peak", group["lr"]) * recipe.rate_factor(step)
            with _fastest_precision():
                optimizer.step()
        network.zero_grad()
        if time.monotonic() - saved_at > recipe.checkpoint_seconds or step + 1 == recipe.steps:
            save_model(out, network, vocabulary)
            states = [part.state_dict() for part in parts]
            torch.save([step + 1, *states], checkpoint.with_suffix(".new"))
            checkpoint.with_suffix(".new").replace(checkpoint)
            cold, half = (mean_loss(network, vocabulary, validation, v) for v in (0, 1))
            log(
                f"step {step + 1}/{recipe.steps}: loss {sum(losses) / len(losses):.3f}, "
                f"validation {cold:.3f} cold and {half:.3f} half documented"
            )
            saved_at, losses = time.monotonic(), []


@torch.no_grad()
def mean_loss(
    network: Network, vocabulary: Vocabulary, examples: Sequence[Example], variant: int
) -> float:
    network.eval()
    shown = sorted(((example.variants[variant], example) for example in examples), key=_length)
    batches = (shown[start : start + 32] for start in range(0, len(shown), 32))
    return torch.cat([_token_losses(network, vocabulary, b, 0) for b in batches]).mean().item()


def _fastest_precision() -> torch.autocast:
    """bfloat16 more than doubles the speed where the hardware has it, and is slow elsewhere."""
    if torch.cuda.is_available():
        return torch.autocast("cuda", torch.bfloat16, torch.cuda.is_bf16_supported(False))
    is_native = torch.cpu.get_capabilities().get("avx512_bf16", False)
    return torch.autocast("cpu", torch.bfloat16, is_native)


def _optimizers(network: Network, recipe: Recipe) -> list[torch.optim.Optimizer]:
    modules = list(network.modules())
    matrices = [m.weight for m in modules if isinstance(m, Projection)]
    embeddings = [m.weight for m in modules if isinstance(m, nn.Embedding)]
    taken = {*matrices, *embeddings}
    groups = [
        {"params": embeddings, "lr": recipe.embedding_rate},
        {"params": [p for p in network.parameters() if p not in taken], "lr": recipe.other_rate},
    ]
    return [
        Muon(matrices, recipe.matrix_rate, recipe.weight_decay),
        torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.01, fused=True),
    ]


def _length(shown: _Shown) -> tuple[int, int]:
    return len(shown[0].pieces) // 8, sum(len(tokens) + 1 for tokens in shown[1].targets.values())


def _batches(examples: Sequence[Example], recipe: Recipe) -> Iterator[list[_Shown]]:
    for epoch in count():
        chance = random.Random(f"{recipe.seed} {epoch}")
        shown = [(chance.choices(e.variants, VARIANT_WEIGHTS)[0], e) for e in examples]
        yield from _of_like_length(shown, _length, recipe.batch_size, chance)


def _critique_batches(critiques: Sequence[Critique], recipe: Recipe) -> Iterator[list[Critique]]:
    def length(critique: Critique) -> tuple[int, int]:
        return sum(len(s.tokens) + 1 for s in critique.sentences) // 12, len(critique.source.pieces)

    for epoch in count():
        chance = random.Random(f"{recipe.seed} {epoch}")
        yield from _of_like_length(list(critiques), length, recipe.batch_size, chance)


def _of_like_length(
    items: list[_T], length: Callable[[_T], tuple[int, int]], size: int, chance: random.Random
) -> Iterator[list[_T]]:
    """Shuffled batches, in which little of the work is padding."""
    chance.shuffle(items)
    for start in range(0, len(items), size * _SORTED_TOGETHER):
        pool = sorted(items[start : start + size * _SORTED_TOGETHER], key=length)
        batches = [pool[index : index + size] for index in range(0, len(pool), size)]
        yield from chance.sample(batches, len(batches))


def _verdict_loss(network: Network, vocabulary: Vocabulary, batch: list[Critique]) -> torch.Tensor:
    device = network.word_bias.device
    encoded = [Encoded(critique.source, vocabulary) for critique in batch]
    rows = [own.target_rows(c.sentences) for own, c in zip(encoded, batch, strict=True)]
    memory = network.encode(Sources(*padded([own.rows for own in encoded], device)))
    doubts = network.doubts(memory, Targets(*padded(rows, device)))
    is_good = torch.tensor(
        [bool(v) for critique in batch for v in critique.verdicts], device=device
    )
    return torch.where(is_good, doubts, -(1e-6 - (-doubts).expm1()).log()).sum()


def _token_losses(
    network: Network, vocabulary: Vocabulary, batch: list[_Shown], word_dropout: float
) -> torch.Tensor:
    device, pairs = network.word_bias.device, []
    for source, example in batch:
        words = list(dict.fromkeys(piece.word.lower() for piece in source.pieces))
        drawn = compress(words, (torch.rand(len(words)) < word_dropout).tolist())
        hidden = {word for word in drawn if vocabulary.ids.get(word, 0) > _COMMON_WORDS}
        encoded = Encoded(source, vocabulary, hidden)
        sentences = [
            Spoken(slot, example.voice, tokens)
            for slot, tokens in example.targets.items()
            if UNKNOWN not in map(encoded.id_of, tokens)
        ]
        if sentences:
            pairs.append((encoded.rows, encoded.target_rows(sentences)))
    if not pairs:
        return network.word_bias[:0]
    sources, targets = zip(*pairs, strict=True)
    memory = network.encode(Sources(*padded(sources, device)))
    losses: torch.Tensor = network(memory, Targets(*padded(targets, device)))
    return losses
