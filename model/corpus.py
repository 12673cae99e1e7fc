"""Builds the training examples: `python -m model.corpus FOLDER... --out DIR`."""

import argparse
import hashlib
import json
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from model.projects import find_projects
from solsum_ci.english.words import lower_words
from solsum_ci.source.declarations import Declaration
from solsum_ci.source.lexer import code_tokens
from solsum_ci.transformer.examples import Example, ProjectExamples
from solsum_ci.transformer.inputs import ModelInput, Piece
from solsum_ci.transformer.wording import SUMMARY, Slot

EXAMPLES_FILE = "examples.jsonl"
FINGERPRINTS_FILE = "fingerprints.txt"
_MAX_USES_OF_A_SUMMARY = 6
_MAX_USES_OF_A_NAME = 150


def fingerprints(declaration: Declaration, summary: str) -> tuple[str, str]:
    """One of its name and summary, one of its code. Evaluation skips what training has seen."""
    pair = " ".join([*lower_words(declaration.name), ":", *lower_words(summary)]).encode()
    code = b" ".join(code_tokens(declaration.file.data[declaration.start : declaration.end]))
    return hashlib.sha256(pair).hexdigest()[:16], hashlib.sha256(code).hexdigest()[:16]


def build(folders: list[Path], out: Path, held_out: set[str]) -> Counter[str]:
    """Writes the examples and returns the statistics."""
    statistics: Counter[str] = Counter()
    uses: Counter[tuple[str, str]] = Counter()
    seen: set[str] = set()
    out.mkdir(parents=True, exist_ok=True)
    with (out / EXAMPLES_FILE).open("w", encoding="utf-8") as stream:
        for project in (project for folder in folders for project in find_projects(folder)):
            source = ProjectExamples(project.read(), project.name)
            statistics.update({"projects": 1, "files": len(project.paths)})
            for declaration, sentences in source.documented():
                summary = sentences.get(SUMMARY) or " ".join(sentences.values())
                pair, code = fingerprints(declaration, summary)
                keys = ("summary", " ".join(lower_words(summary))), ("name", declaration.name)
                if pair in seen or uses[keys[0]] >= _MAX_USES_OF_A_SUMMARY:
                    outcome = "dropped: duplicate"
                elif uses[keys[1]] >= _MAX_USES_OF_A_NAME and declaration.kind != "constructor":
                    outcome = "dropped: common name"
                elif keys[0][1] in held_out:
                    outcome = "dropped: held out"
                elif example := source.example(declaration, sentences):
                    outcome = f"kept: {declaration.kind}"
                    uses.update(keys)
                    statistics.update(f"sentences: {slot.tag}" for slot in example.targets)
                    stream.write(_to_json(example) + "\n")
                else:
                    outcome = "dropped: short, long, code or contradicted"
                statistics[outcome] += 1
                seen.update((pair, code))
    (out / FINGERPRINTS_FILE).write_text("\n".join(sorted(seen)), encoding="utf-8")
    return statistics


def read_examples(folder: Path) -> Iterator[Example]:
    pieces: dict[tuple[str, ...], Piece] = {}
    with (folder / EXAMPLES_FILE).open(encoding="utf-8") as stream:
        for variants, targets in map(json.loads, stream):
            inputs = [
                ModelInput(
                    # Equal pieces share one object, which cuts the memory to a tenth.
                    [
                        pieces.get(key := tuple(w)) or pieces.setdefault(key, Piece(*w))
                        for w in words
                    ],
                    {Slot(*slot): position for slot, position in anchors},
                )
                for words, anchors in variants
            ]
            yield Example(inputs, {Slot(*slot): tokens for slot, tokens in targets})


def _to_json(example: Example) -> str:
    variants = [(variant.pieces, list(variant.anchors.items())) for variant in example.variants]
    return json.dumps([variants, list(example.targets.items())], separators=(",", ":"))


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path, help="each laid out as OWNER/PROJECT/…")
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--hold-out", type=Path, help="summaries to leave out, one on each line")
    arguments = parser.parse_args(argv)
    lines = arguments.hold_out.read_text("utf-8").splitlines() if arguments.hold_out else []
    held_out = {" ".join(lower_words(line)) for line in lines}
    for name, count in sorted(build(arguments.folders, arguments.out, held_out).items()):
        print(f"{count:9,} {name}")


if __name__ == "__main__":
    main()
