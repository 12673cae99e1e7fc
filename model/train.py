"""Trains on a built corpus: `python -m model.train CORPUS VALIDATION --out DIR`."""

import argparse
import gc
import random
from functools import partial
from pathlib import Path

import torch

from model.corpus import read_examples
from solsum_ci.transformer.network import Network, NetworkConfig
from solsum_ci.transformer.training import Recipe, train
from solsum_ci.transformer.vocabulary import Vocabulary
from solsum_ci.transformer.weights import load_model

_VALIDATION_EXAMPLES = 400


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="built by model.corpus")
    parser.add_argument("validation", type=Path, help="built by model.corpus, from other owners")
    parser.add_argument("--out", type=Path, required=True, help="a run found here is resumed")
    parser.add_argument("--steps", type=int, default=Recipe.steps)
    parser.add_argument("--seed", type=int, default=Recipe.seed)
    parser.add_argument("--start-from", type=Path, help="a model folder, such as model/weights")
    arguments = parser.parse_args(argv)

    # The collector would walk the whole corpus again and again, and find nothing.
    gc.disable()
    examples = list(read_examples(arguments.corpus))
    validation = list(read_examples(arguments.validation))
    gc.freeze()
    gc.enable()
    random.Random(0).shuffle(validation)
    torch.manual_seed(arguments.seed)
    torch.set_flush_denormal(True)
    if arguments.start_from:
        network, vocabulary = load_model(arguments.start_from)
    else:
        vocabulary = Vocabulary.learn(examples, NetworkConfig.vocabulary_size)
        network = Network(NetworkConfig(vocabulary_size=len(vocabulary)))
    log = partial(print, flush=True)
    log(f"{len(examples):,} examples, {sum(p.numel() for p in network.parameters()):,} weights")
    recipe = Recipe(steps=arguments.steps, seed=arguments.seed)
    validation = validation[:_VALIDATION_EXAMPLES]
    train(network, vocabulary, examples, validation, recipe, arguments.out, log)


if __name__ == "__main__":
    main()
