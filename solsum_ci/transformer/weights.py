"""Saves and loads a model folder: safetensors weights, a config and a vocabulary."""

import json
from dataclasses import asdict
from pathlib import Path

from safetensors import SafetensorError
from safetensors.torch import load_file, save

from solsum_ci.errors import SolsumError
from solsum_ci.transformer.network import Network, NetworkConfig
from solsum_ci.transformer.vocabulary import Vocabulary


def save_model(folder: Path, network: Network, vocabulary: Vocabulary) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    halved = {name: tensor.half().cpu() for name, tensor in network.state_dict().items()}
    (folder / "model.safetensors").write_bytes(save(halved))
    (folder / "config.json").write_text(json.dumps(asdict(network.config), indent=2) + "\n")
    (folder / "vocabulary.txt").write_text("\n".join(vocabulary.words) + "\n", "utf-8")


def load_model(folder: Path) -> tuple[Network, Vocabulary]:
    try:
        network = Network(NetworkConfig(**json.loads((folder / "config.json").read_bytes())))
        network.load_state_dict(load_file(folder / "model.safetensors"))
        words = (folder / "vocabulary.txt").read_text("utf-8").splitlines()
    except (OSError, ValueError, TypeError, RuntimeError, SafetensorError) as error:
        raise SolsumError(f"Cannot load the model in {folder}: {error}") from error
    return network.eval(), Vocabulary(words)
