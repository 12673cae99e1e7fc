"""`solsum-ci train`: fine-tunes the model on a team's own comments."""

import argparse
import gc
import random
import sys
from functools import partial
from pathlib import Path

from solsum_ci.checking.workspace import Workspace
from solsum_ci.cli.writer import natural
from solsum_ci.errors import SolsumError
from solsum_ci.resources import WEIGHTS

_FEWEST_EXAMPLES = 10


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("paths", nargs="*", type=Path, metavar="PATH", help="default: the project's own sources")
    add(
        "--out", type=Path, required=True, metavar="DIR", help="an interrupted run there is resumed"
    )
    add("--model", type=Path, default=WEIGHTS, metavar="DIR", help="default: the shipped model")
    add("--epochs", type=natural, default=3, help="default: %(default)s")


def run(arguments: argparse.Namespace) -> int:
    from solsum_ci.transformer.calibration import read_calibration
    from solsum_ci.transformer.examples import ProjectExamples, Voice
    from solsum_ci.transformer.training import CHECKPOINT, fine_tuning, mean_loss, train
    from solsum_ci.transformer.weights import load_model

    out: Path = arguments.out
    if out.exists() and not (out / CHECKPOINT).exists() and (out.is_file() or any(out.iterdir())):
        raise SolsumError(f"{out} is not empty. Name a new folder.")
    workspace = Workspace.around(arguments.paths)
    files = [
        t.file for t in workspace.targets(workspace.find(arguments.paths)) if not t.file.problem
    ]
    source = ProjectExamples(files, "own")
    distinct = {
        (d.name, *sentences.values()): (d, sentences) for d, sentences in source.documented()
    }
    # The plain voice must stay plain: the calibration relies on it to judge what is true.
    examples = [e for pair in distinct.values() if (e := source.example(*pair, Voice.AUTHORS))]
    if len(examples) < _FEWEST_EXAMPLES:
        raise SolsumError(
            f"Only {len(examples)} usable comments were found; training needs {_FEWEST_EXAMPLES}."
        )
    random.Random(0).shuffle(examples)
    held_out, examples = examples[: len(examples) // 10], examples[len(examples) // 10 :]
    network, vocabulary = load_model(arguments.model)
    calibration = read_calibration(arguments.model)
    log = partial(print, file=sys.stderr, flush=True)
    before = mean_loss(network, vocabulary, held_out, 1)
    log(f"Training on {len(examples):,} comments, with {len(held_out):,} held out.")
    recipe = fine_tuning(len(examples), arguments.epochs)
    gc.enable()
    train(network, vocabulary, examples, held_out, recipe, out, log)
    calibration.save(out)
    (out / CHECKPOINT).unlink()
    after = mean_loss(network, vocabulary, held_out, 1)
    print(f"Loss on the held-out comments: {before:.3f} → {after:.3f}. Use it with --model {out}.")
    return 0
