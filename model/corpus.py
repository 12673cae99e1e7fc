"""Builds the training examples from authors' comments and the teaching sentences."""

import hashlib
import json
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from model.sources import CorpusProject
from model.teaching import code_key, read_lessons
from solsum_ci.english.words import lower_words
from solsum_ci.source.declarations import Declaration
from solsum_ci.source.lexer import code_tokens
from solsum_ci.transformer.examples import Example, ProjectExamples, Voice
from solsum_ci.transformer.inputs import ModelInput, Piece
from solsum_ci.transformer.wording import SUMMARY, Slot

EXAMPLES_FILE = "examples.jsonl"
FINGERPRINTS_FILE = "fingerprints.txt"
"""Written last, so it also shows that a corpus is whole."""
_MAX_USES_OF_A_SUMMARY = 6
_MAX_USES_OF_A_NAME = 150


def fingerprints(declaration: Declaration, summary: str) -> tuple[str, str]:
    """One of its name and summary, one of its code. Evaluation skips what training has seen."""
    pair = " ".join([*lower_words(declaration.name), ":", *lower_words(summary)]).encode()
    code = b" ".join(code_tokens(declaration.file.data[declaration.start : declaration.end]))
    return hashlib.sha256(pair).hexdigest()[:16], hashlib.sha256(code).hexdigest()[:16]


class _Selection:
    """Which of the sentences become examples, and why the others do not."""

    def __init__(self, held_out: Iterable[str]) -> None:
        self.statistics: Counter[str] = Counter()
        self.seen: set[str] = set()
        self._held_out = set(map(_normalized, held_out))
        self._uses: Counter[tuple[str, str]] = Counter()
        self._lessons = read_lessons()
        self._taught_names = {name for name, _ in self._lessons}

    def authors(self, source: ProjectExamples) -> Iterator[Example]:
        for declaration, sentences in source.documented():
            summary = sentences.get(SUMMARY) or " ".join(sentences.values())
            pair, code = fingerprints(declaration, summary)
            keys = ("summary", _normalized(summary)), ("name", declaration.name)
            if pair in self.seen or self._uses[keys[0]] >= _MAX_USES_OF_A_SUMMARY:
                outcome = "dropped: duplicate"
            elif self._uses[keys[1]] >= _MAX_USES_OF_A_NAME and declaration.kind != "constructor":
                outcome = "dropped: common name"
            elif keys[0][1] in self._held_out:
                outcome = "dropped: held out"
            elif example := source.example(declaration, sentences, Voice.AUTHORS):
                outcome = f"kept: {declaration.kind}"
                self._uses.update(keys)
                yield example
            else:
                outcome = "dropped: short, long, code or contradicted"
            self.statistics[outcome] += 1
            self.seen.update((pair, code))

    def taught(self, source: ProjectExamples) -> Iterator[Example]:
        for declaration in (d for file in source.files for d in file.declarations):
            if declaration.name not in self._taught_names:
                continue
            sentences = self._lessons.pop((declaration.name, code_key(declaration)), None)
            if sentences and _normalized(sentences[SUMMARY]) not in self._held_out:
                self.seen.add(fingerprints(declaration, "")[1])
                if example := source.example(declaration, sentences, Voice.PLAIN):
                    self.statistics["taught"] += 1
                    yield example


def _normalized(summary: str) -> str:
    return " ".join(lower_words(summary))


def build(
    projects: Iterable[CorpusProject], out: Path, held_out: Iterable[str] = ()
) -> Counter[str]:
    """Writes the examples, without the `held_out` summaries, and returns the statistics."""
    selection = _Selection(held_out)
    out.mkdir(parents=True, exist_ok=True)
    with (out / EXAMPLES_FILE).open("w", encoding="utf-8") as stream:
        for project in projects:
            source = ProjectExamples(project.read(), project.name)
            selection.statistics.update({"projects": 1, "files": len(project.paths)})
            for example in (*selection.authors(source), *selection.taught(source)):
                tags = (f"sentences: {example.voice} {slot.tag}" for slot in example.targets)
                selection.statistics.update(tags)
                stream.write(_to_json(example) + "\n")
    (out / FINGERPRINTS_FILE).write_text("\n".join(sorted(selection.seen)), encoding="utf-8")
    return selection.statistics


def read_examples(folder: Path) -> Iterator[Example]:
    pieces: dict[tuple[str, ...], Piece] = {}
    with (folder / EXAMPLES_FILE).open(encoding="utf-8") as stream:
        for variants, targets, voice in map(json.loads, stream):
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
            yield Example(inputs, {Slot(*slot): tokens for slot, tokens in targets}, Voice(voice))


def _to_json(example: Example) -> str:
    variants = [(variant.pieces, list(variant.anchors.items())) for variant in example.variants]
    fields = [variants, list(example.targets.items()), example.voice]
    return json.dumps(fields, separators=(",", ":"))
