"""What a teacher model gave, by GUIDE.md: sentences for the plain voice, and verdicts."""

import csv
import hashlib
import lzma
from pathlib import Path

from solsum_ci.source.declarations import Declaration
from solsum_ci.source.lexer import code_tokens
from solsum_ci.transformer.wording import Slot
from solsum_ci.writing.questions import Question

SENTENCES = Path(__file__).with_name("sentences.csv.xz")
"""Columns: a declaration's name, its `code_key`, a tag, a position and the sentence."""
VERDICTS = Path(__file__).with_name("verdicts.csv.xz")
"""Columns: a declaration's `code_key`, a candidate's `sentence_key`, and 1 if it is good."""


def code_key(declaration: Declaration) -> str:
    """Finds a declaration again in its source, which we may not pass on."""
    code = code_tokens(declaration.file.data[declaration.start : declaration.end])
    return hashlib.sha256(b" ".join([declaration.qualified_name.encode(), *code])).hexdigest()[:12]


def read_lessons() -> dict[tuple[str, str], dict[Slot, str]]:
    lessons: dict[tuple[str, str], dict[Slot, str]] = {}
    with lzma.open(SENTENCES, "rt", encoding="utf-8", newline="") as stream:
        for name, key, tag, position, sentence in csv.reader(stream):
            lessons.setdefault((name, key), {})[Slot(tag, int(position))] = sentence
    return lessons


def sentence_key(question: Question, text: str) -> str:
    """Many candidates are their authors' own sentences, which we may not pass on either."""
    return hashlib.sha256(repr((*question.slot, text.lower())).encode()).hexdigest()[:6]


def read_verdicts() -> dict[str, dict[str, int]]:
    verdicts: dict[str, dict[str, int]] = {}
    with lzma.open(VERDICTS, "rt", encoding="utf-8", newline="") as stream:
        for code, sentence, verdict in csv.reader(stream):
            verdicts.setdefault(code, {})[sentence] = int(verdict)
    return verdicts
