"""The arguments that choose a writer, which `fix` and `github` share."""

from __future__ import annotations

import argparse
import os
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from solsum_ci.cli.toolchain import add_toolchain_arguments, toolchain
from solsum_ci.errors import SolsumError
from solsum_ci.resources import WEIGHTS

if TYPE_CHECKING:
    from solsum_ci.transformer.summarizer import Summarizer
    from solsum_ci.writing.fixer import Writer


def add_writer_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("writer").add_argument
    add("--writer", choices=("model", "template", "llm"), default="model", help="default: model")
    add("--model", type=Path, default=WEIGHTS, metavar="DIR", help="a model from `solsum-ci train`")
    add(
        "--device",
        choices=("auto", "cpu", "cuda"),
        default="auto",
        help="`auto` takes CUDA if it is there",
    )
    add = parser.add_argument_group(
        "--writer llm (the key is read from $SOLSUM_LLM_KEY)"
    ).add_argument
    for name, text in (("url", "an OpenAI-compatible base URL"), ("model", "the model's name")):
        variable = f"SOLSUM_LLM_{name.upper()}"
        add(
            f"--llm-{name}", default=os.environ.get(variable), help=f"{text} (default: ${variable})"
        )
    add(
        "--llm-examples",
        type=natural,
        default=3,
        metavar="K",
        help="few-shot examples (default: 3)",
    )
    add("--llm-graph", choices=("text", "image"), default="text", help="how the call graph is sent")
    add("--llm-concurrency", type=natural, default=4, metavar="N", help="default: 4")
    add("--llm-budget", type=natural, default=500_000, metavar="TOKENS", help="default: 500000")
    add("--llm-timeout", type=float, default=60, metavar="SECONDS", help="default: 60")
    add("--show-prompt", action="store_true", help="print the prompts to stderr, and send nothing")
    add_toolchain_arguments(parser)


def natural(text: str) -> int:
    if (value := int(text)) < 0:
        raise ValueError(text)
    return value


def writer(
    arguments: argparse.Namespace, progress: Callable[[str], None], in_ci: bool = False
) -> Writer:
    for package in ("slither", *["torch"] * (arguments.writer != "template")):
        if not find_spec(package):
            raise ModuleNotFoundError(name=package)
    from solsum_ci.writing.fixer import Writer

    def load_model() -> Summarizer | None:
        if arguments.writer == "template":
            return None
        progress("Loading the model")
        from solsum_ci.transformer.summarizer import Summarizer

        return Summarizer(arguments.model, arguments.device)

    result = Writer(toolchain(arguments, in_ci), load_model, progress)
    if arguments.writer == "llm":
        from solsum_ci.writing.llm import LlmWriter
        from solsum_ci.writing.llm.client import Endpoint

        if not (arguments.llm_url and arguments.llm_model) and not arguments.show_prompt:
            raise SolsumError("--writer llm needs --llm-url and --llm-model.")
        # Taken out of the environment, so that no child process gets it.
        key = os.environ.pop("SOLSUM_LLM_KEY", "")
        limits = arguments.llm_concurrency or 1, arguments.llm_budget, arguments.llm_timeout
        endpoint = (
            None
            if arguments.show_prompt
            else Endpoint(arguments.llm_url, arguments.llm_model, key, *limits)
        )
        result.llm = LlmWriter(
            endpoint, arguments.llm_examples, arguments.llm_graph == "image", progress
        )
    elif arguments.show_prompt:
        raise SolsumError("--show-prompt goes with --writer llm.")
    return result
