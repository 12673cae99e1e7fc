"""What a candidate's features say of it: two linear models, kept in the model's folder."""

import json
import math
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from solsum_ci.errors import SolsumError

CALIBRATION_FILE = "calibration.json"
Features = Mapping[str, float]


class Calibration(NamedTuple):
    truth: Features
    """Weights of the log odds that a sentence is true and well formed."""
    likeness: Features
    """Weights of its ROUGE-L with the authors' sentence, relative to its rivals'."""

    def chance_of_truth(self, features: Features) -> float:
        return (1 + math.tanh(_dot(self.truth, features) / 2)) / 2

    def expected_likeness(self, features: Features) -> float:
        return _dot(self.likeness, features)

    def save(self, folder: Path) -> None:
        text = json.dumps(self._asdict(), indent=0, sort_keys=True)
        (folder / CALIBRATION_FILE).write_text(text + "\n", "utf-8")


def read_calibration(folder: Path) -> Calibration:
    try:
        return Calibration(**json.loads((folder / CALIBRATION_FILE).read_bytes()))
    except (OSError, ValueError, TypeError) as error:
        raise SolsumError(f"Cannot load the model in {folder}: {error}") from error


def _dot(weights: Features, features: Features) -> float:
    return sum(weights.get(name, 0) * value for name, value in features.items())
