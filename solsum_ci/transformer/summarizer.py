"""The trained network as a proposer of sentences."""

from collections.abc import Callable, Sequence
from pathlib import Path

import torch

from solsum_ci.english.sentences import join_tokens
from solsum_ci.errors import SolsumError
from solsum_ci.transformer.decoding import Ask, generate
from solsum_ci.transformer.inputs import ModelInput
from solsum_ci.transformer.weights import load_model
from solsum_ci.transformer.wording import Slot

_BEAM_SIZE = 6
_FREEDOM = 0
"""Sentences with words of the model's own would not pass verification."""


class Summarizer:
    def __init__(self, folder: Path, device: str = "auto") -> None:
        self.network, self.vocabulary = load_model(folder)
        if device == "cuda" and not torch.cuda.is_available():
            raise SolsumError("--device cuda: torch sees no CUDA device. Use --device cpu.")
        if device != "cpu" and torch.cuda.is_available():
            # float16, since older cards such as the T4 only emulate bfloat16.
            self.network.to("cuda", torch.float16)

    def propose(
        self, requests: Sequence[tuple[ModelInput, list[Slot]]], on_progress: Callable[[int], None]
    ) -> list[dict[Slot, list[tuple[str, float]]]]:
        asks = [
            (source, [Ask(slot, _FREEDOM) for slot in slots if slot in source.anchors])
            for source, slots in requests
        ]
        return [
            {
                ask.slot: [(join_tokens(tokens), score) for tokens, score in hypotheses if tokens]
                for ask, hypotheses in answers.items()
            }
            for answers in generate(self.network, self.vocabulary, asks, _BEAM_SIZE, on_progress)
        ]
