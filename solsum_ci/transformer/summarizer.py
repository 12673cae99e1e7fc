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


class Summarizer:
    def __init__(self, folder: Path, device: str = "auto") -> None:
        self.network, self.vocabulary = load_model(folder)
        if device == "cuda" and not torch.cuda.is_available():
            raise SolsumError("--device cuda: torch sees no CUDA device. Use --device cpu.")
        if device != "cpu" and torch.cuda.is_available():
            # float16, since older cards such as the T4 only emulate bfloat16.
            self.network.to("cuda", torch.float16)
        self.freedoms: tuple[int, ...] = (0,)
        self.beam_size = 6

    def propose(
        self, requests: Sequence[tuple[ModelInput, list[Slot]]], on_progress: Callable[[int], None]
    ) -> list[dict[Slot, list[tuple[str, float]]]]:
        asks = [
            (source, [Ask(s, f) for s in slots if s in source.anchors for f in self.freedoms])
            for source, slots in requests
        ]
        results = []
        for answers in generate(self.network, self.vocabulary, asks, self.beam_size, on_progress):
            proposals: dict[Slot, list[tuple[str, float]]] = {}
            for ask, hypotheses in answers.items():
                texts = [(join_tokens(tokens), score) for tokens, score in hypotheses if tokens]
                proposals.setdefault(ask.slot, []).extend(texts)
            results.append(proposals)
        return results
