"""The training loop: seeded, resumable from its checkpoint, on CUDA where there is one."""

import random
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count, islice
from pathlib import Path

import torch
from torch import nn

from solsum_ci.transformer.batches import Encoded, Sources, Targets, padded
from solsum_ci.transformer.examples import VARIANT_WEIGHTS, Example
from solsum_ci.transformer.inputs import ModelInput
from solsum_ci.transformer.muon import Muon
from solsum_ci.transformer.network import Network
from solsum_ci.transformer.vocabulary import PAD, UNKNOWN, Vocabulary
from solsum_ci.transformer.weights import save_model

_Shown = tuple[ModelInput, Example]
_SORTED_TOGETHER = 256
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
    word_dropout: float = 0.03
    checkpoint_seconds: float = 240
    seed: int = 0

    def rate_factor(self, step: int) -> float:
        cooling = (self.steps - step) / (self.steps * self.cooldown_share)
        return min((step + 1) / self.warmup_steps, 1, cooling)


def train(
    network: Network,
    vocabulary: Vocabulary,
    examples: Sequence[Example],
    validation: Sequence[Example],
    recipe: Recipe,
    out: Path,
    log: Callable[[str], None],
) -> None:
    """Keeps a model folder and a checkpoint in `out`, and goes on from one that it finds there."""
    network.to("cuda" if torch.cuda.is_available() else "cpu")
    optimizers = _optimizers(network, recipe)
    parts: list[nn.Module | torch.optim.Optimizer] = [network, *optimizers]
    checkpoint, first_step = out / CHECKPOINT, 0
    if checkpoint.exists():
        first_step, *states = torch.load(checkpoint, map_location="cpu", weights_only=True)
        for part, state in zip(parts, states, strict=True):
            part.load_state_dict(state)
    batches = islice(_batches(examples, recipe), first_step * recipe.batches_per_step, None)
    saved_at, losses = time.monotonic(), []
    for step in range(first_step, recipe.steps):
        torch.manual_seed(recipe.seed + step)
        network.train()
        total, tokens = 0.0, 0
        for batch in islice(batches, recipe.batches_per_step):
            token_losses = _token_losses(network, vocabulary, batch, recipe.word_dropout)
            (token_losses.sum() / (recipe.batch_size * recipe.batches_per_step)).backward()  # type: ignore[no-untyped-call]
            total, tokens = total + token_losses.sum().item(), tokens + len(token_losses)
        losses.append(total / max(tokens, 1))
        nn.utils.clip_grad_norm_(network.parameters(), 20.0)
        for optimizer in optimizers:
            for group in optimizer.param_groups:
                group["lr"] = group.setdefault("peak", group["lr"]) * recipe.rate_factor(step)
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


def _optimizers(network: Network, recipe: Recipe) -> list[torch.optim.Optimizer]:
    modules = list(network.modules())
    matrices = [m.weight for m in modules if isinstance(m, nn.Linear) and m.out_features > 1]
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
    """Endless batches of examples of like length, so that little of the work is padding."""
    size = recipe.batch_size
    for epoch in count():
        chance = random.Random(f"{recipe.seed} {epoch}")
        shown = [(chance.choices(e.variants, VARIANT_WEIGHTS)[0], e) for e in examples]
        chance.shuffle(shown)
        for start in range(0, len(shown), size * _SORTED_TOGETHER):
            pool = sorted(shown[start : start + size * _SORTED_TOGETHER], key=_length)
            batches = [pool[index : index + size] for index in range(0, len(pool), size)]
            yield from chance.sample(batches, len(batches))


def _token_losses(
    network: Network, vocabulary: Vocabulary, batch: list[_Shown], word_dropout: float
) -> torch.Tensor:
    device = network.word_bias.device
    encoded = [(Encoded(source, vocabulary), example) for source, example in batch]
    pairs = [(e.rows, rows) for e, example in encoded if (rows := e.target_rows(example.targets))]
    if not pairs:
        return network.word_bias[:0]
    sources = Sources(*padded([source for source, _ in pairs], device))
    # Hiding a few words teaches the network to copy words that it does not know.
    hidden = (torch.rand(sources.words.shape, device=device) < word_dropout) & (
        sources.words != PAD
    )
    sources = sources._replace(words=sources.words.masked_fill(hidden, UNKNOWN))
    losses: torch.Tensor = network(sources, Targets(*padded([rows for _, rows in pairs], device)))
    return losses
