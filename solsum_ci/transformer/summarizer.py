"""The trained network as a writer and a judge of sentences."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import torch

from solsum_ci.errors import SolsumError
from solsum_ci.transformer.batches import Encoded, Sources, padded
from solsum_ci.transformer.calibration import read_calibration
from solsum_ci.transformer.decoding import Job, Step, score, search
from solsum_ci.transformer.examples import Spoken, Voice
from solsum_ci.transformer.inputs import ModelInput
from solsum_ci.transformer.vocabulary import END
from solsum_ci.transformer.weights import load_model
from solsum_ci.transformer.wording import Slot

_BEAM_SIZE = 4
_DECLARATIONS_PER_BATCH = 48


class Rating(NamedTuple):
    surprises: list[float]
    """The negative log probability of each token, and then of the end."""
    doubt: float
    """The critic's. It has only been taught to read the plain voice."""


def _rating(steps: Sequence[Step]) -> Rating:
    """As if the last step had been the end."""
    *words, last = steps
    return Rating([*(w.surprise for w in words), last.surprise_of_an_end], last.doubt_of_an_end)


class Written(NamedTuple):
    tokens: list[str]
    steps: Sequence[Step]

    @property
    def rating(self) -> Rating:
        return _rating(self.steps)

    def cut(self, length: int) -> "Written":
        return Written(self.tokens[:length], self.steps[: length + 1])


class Summarizer:
    def __init__(self, folder: Path, device: str = "auto") -> None:
        self.network, self.vocabulary = load_model(folder)
        self.calibration = read_calibration(folder)
        if device == "cuda" and not torch.cuda.is_available():
            raise SolsumError("--device cuda: torch sees no CUDA device. Use --device cpu.")
        if device != "cpu" and torch.cuda.is_available():
            # float16, since older cards such as the T4 only emulate bfloat16.
            self.network.to("cuda", torch.float16)

    def read(self, sources: Sequence[ModelInput]) -> Iterator["Reading"]:
        """In batches of like length."""
        order = sorted(range(len(sources)), key=lambda index: len(sources[index].pieces))
        for start in range(0, len(order), _DECLARATIONS_PER_BATCH):
            yield Reading(self, sources, order[start : start + _DECLARATIONS_PER_BATCH])


class Reading:
    """Some declarations, encoded once. Arguments and results have an entry for each of them."""

    @torch.inference_mode()
    def __init__(self, model: Summarizer, sources: Sequence[ModelInput], places: list[int]) -> None:
        self.places = places
        """Where each stands among the sources."""
        self._network = network = model.network
        self._encoded = [Encoded(sources[place], model.vocabulary) for place in places]
        rows = padded([item.rows for item in self._encoded], network.word_bias.device)
        self._memory = network.encode(Sources(*rows))

    @torch.inference_mode()
    def write(
        self, slots: Sequence[Sequence[Slot]], voice: Voice = Voice.PLAIN
    ) -> list[dict[Slot, list[Written]]]:
        """Each slot's likeliest sentences, best first."""
        jobs = [Job(row, slot, voice) for row, own in enumerate(slots) for slot in own]
        found = search(self._network, self._memory, self._encoded, jobs, _BEAM_SIZE) if jobs else []
        written: list[dict[Slot, list[Written]]] = [{} for _ in slots]
        for (row, slot, _), beam in zip(jobs, found, strict=True):
            written[row][slot] = [
                Written([self._encoded[row].token(step.token) for step in steps[:-1]], steps)
                for steps in beam
                if len(steps) > 1
            ]
        return written

    @torch.inference_mode()
    def judge(self, sentences: Sequence[Sequence[Spoken]]) -> list[list[Rating]]:
        jobs, ids = [], []
        for row, own in enumerate(sentences):
            jobs += [Job(row, slot, voice) for slot, voice, _ in own]
            ids += [[*map(self._encoded[row].id_of, tokens), END] for *_, tokens in own]
        scores = iter(score(self._network, self._memory, self._encoded, jobs, ids) if jobs else [])
        return [[_rating(next(scores)) for _ in own] for own in sentences]
