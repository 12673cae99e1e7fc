"""The sentences that a teacher model wrote for the plain voice, by GUIDE.md."""

import csv
import hashlib
import lzma
from pathlib import Path

from solsum_ci.source.declarations import Declaration
from solsum_ci.source.lexer import code_tokens
from solsum_ci.transformer.wording import Slot

SENTENCES = Path(__file__).with_name("sentences.csv.xz")
"""Columns: a declaration's name, its `code_key`, a tag, a position and the sentence."""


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
