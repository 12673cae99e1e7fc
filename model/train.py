"""The stages of training: on all examples, mostly on the teaching sentences, with the critic."""

import gc
import random
from dataclasses import replace
from functools import partial
from pathlib import Path

import torch

from model.corpus import read_examples
from model.critiques import find_critiques
from model.sources import CorpusProject
from solsum_ci.resources import WEIGHTS
from solsum_ci.transformer.calibration import read_calibration
from solsum_ci.transformer.examples import Voice
from solsum_ci.transformer.network import Network, NetworkConfig
from solsum_ci.transformer.summarizer import Summarizer
from solsum_ci.transformer.training import Recipe, train
from solsum_ci.transformer.vocabulary import Vocabulary

TEACHING = Recipe(steps=1200, batches_per_step=4, matrix_rate=0.007, embedding_rate=0.007)
"""For the second stage, and again for the third."""
_VALIDATION_EXAMPLES = 400
_REPEATS_OF_A_LESSON = 3


def train_model(
    corpus: Path,
    validation: Path,
    projects: list[CorpusProject],
    out: Path,
    recipe: Recipe,
    teaching_steps: int,
    copies: bool,
) -> Path:
    """Returns the model's folder. A stage that `out` holds is resumed, or skipped if finished."""
    # The collector would walk the whole corpus again and again, and find nothing.
    gc.disable()
    examples, unseen = list(read_examples(corpus)), list(read_examples(validation))
    gc.freeze()
    gc.enable()
    unseen = random.Random(0).sample(unseen, min(len(unseen), _VALIDATION_EXAMPLES))
    torch.manual_seed(recipe.seed)
    torch.set_flush_denormal(True)
    vocabulary = Vocabulary.learn(examples, NetworkConfig.vocabulary_size)
    network = Network(NetworkConfig(vocabulary_size=len(vocabulary), copies=copies))
    log = partial(print, flush=True)
    log(f"{len(examples):,} examples, {sum(p.numel() for p in network.parameters()):,} weights")
    train(network, vocabulary, examples, unseen, recipe, out / "first-stage", log)
    lessons = examples + [e for e in examples if e.voice is Voice.PLAIN] * _REPEATS_OF_A_LESSON
    teaching = replace(TEACHING, steps=teaching_steps, seed=recipe.seed)
    train(network, vocabulary, lessons, unseen, teaching, out / "second-stage", log)
    read_calibration(WEIGHTS).save(out / "second-stage")
    critiques = list(find_critiques(projects, Summarizer(out / "second-stage")))
    log(f"{sum(len(critique.verdicts) for critique in critiques):,} verdicts for the critic")
    last = replace(teaching, seed=recipe.seed + 1)
    train(network, vocabulary, lessons, unseen, last, out / "model", log, critiques)
    return out / "model"
