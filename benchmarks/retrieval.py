"""Lexical retrieval beside SCLA's sentence embeddings: `python -m benchmarks.retrieval SOURCE`.

It needs `transformers`, and downloads all-MiniLM-L6-v2. Each finds the closest documented
declaration of the same kind and another name, whose summary is scored against the hidden one.
"""

import argparse
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import torch
from transformers import AutoModel, AutoTokenizer

from model.evaluate import pick_items
from model.metrics import rouge_l, with_interval
from model.sources import SOURCE_HELP, find_projects
from solsum_ci.english.words import lower_words
from solsum_ci.source.declarations import Declaration
from solsum_ci.transformer.wording import SUMMARY, RepoWording

_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
_BATCH = 64
Retriever = Callable[[list[Declaration], list[Declaration]], list[Declaration | None]]


def lexical(asked: list[Declaration], known: list[Declaration]) -> list[Declaration | None]:
    wording = RepoWording(known)
    return [next(iter(wording.neighbours(each, same_name=False)), None) for each in asked]


class Embedding:
    def __init__(self) -> None:
        self._tokenizer = AutoTokenizer.from_pretrained(_MODEL)
        self._network = AutoModel.from_pretrained(_MODEL)

    def __call__(
        self, asked: list[Declaration], known: list[Declaration]
    ) -> list[Declaration | None]:
        vectors, found = self._embed(asked + known), []
        for each, row in zip(asked, vectors @ vectors[len(asked) :].T, strict=False):
            ranked = (known[index] for index in row.argsort(descending=True))
            fitting = (d for d in ranked if d.kind == each.kind and d.name != each.name)
            found.append(next(fitting, None))
        return found

    @torch.inference_mode()
    def _embed(self, declarations: list[Declaration]) -> torch.Tensor:
        heads = [d.file.code[d.start : d.body_start or d.end].decode() for d in declarations]
        texts, parts = [" ".join(lower_words(head)) for head in heads], []
        for start in range(0, len(texts), _BATCH):
            own = texts[start : start + _BATCH]
            batch = self._tokenizer(own, padding=True, truncation=True, return_tensors="pt")
            states = self._network(**batch).last_hidden_state
            parts.append((states * batch["attention_mask"][..., None]).sum(1))
        return torch.nn.functional.normalize(torch.cat(parts))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", type=Path, help=SOURCE_HELP)
    with tempfile.TemporaryDirectory() as store:
        items = pick_items(find_projects(parser.parse_args().source, Path(store)), set())
    retrievers: dict[str, Retriever] = {"TF-IDF": lexical, "MiniLM": Embedding()}
    scores: dict[str, list[float | None]] = {name: [] for name in retrievers}
    seconds = dict.fromkeys(retrievers, 0.0)
    for source, hidden in items.items():
        known = source.half_wording.sentences
        for name, retriever in retrievers.items():
            start = time.perf_counter()
            found = retriever([declaration for declaration, _ in hidden], list(known))
            seconds[name] += time.perf_counter() - start
            scores[name] += [
                rouge_l(known[other][SUMMARY], sentences[SUMMARY]) if other else None
                for other, (_, sentences) in zip(found, hidden, strict=True)
            ]
    both = [pair for pair in zip(*scores.values(), strict=True) if None not in pair]
    for name, own in zip(retrievers, zip(*both, strict=True), strict=True):
        print(f"{name}: ROUGE-L {with_interval(own)} on {len(own)}, in {seconds[name]:.1f} s")


if __name__ == "__main__":
    main()
