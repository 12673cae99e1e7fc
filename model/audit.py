"""Random whole comments beside their code, for a reader to count the false and the garbled."""

import random
from collections import defaultdict
from collections.abc import Iterator
from textwrap import shorten

from model.evaluate import Items
from solsum_ci.source.declarations import CONTRACT_KINDS, Declaration
from solsum_ci.source.lexer import without_comments
from solsum_ci.transformer.code_index import CodeIndex
from solsum_ci.transformer.summarizer import Summarizer
from solsum_ci.transformer.wording import SUMMARY, RepoWording
from solsum_ci.writing.candidates import Candidates
from solsum_ci.writing.choosing import Chooser
from solsum_ci.writing.questions import all_questions

_COMMENTS = 200
_MOST_CODE = 1200


def sample(items: Items, model: Summarizer, seed: int) -> Iterator[str]:
    """Every other one is written cold, and the rest in a half documented repo."""
    pool = [(source, *item) for source, own in items.items() for item in own]
    random.Random(seed).shuffle(pool)
    groups = defaultdict(list)
    for place, (source, declaration, sentences) in enumerate(pool[:_COMMENTS]):
        groups[source, place % 2].append((declaration, sentences))
    for (source, is_half), own in groups.items():
        wording = source.half_wording if is_half else RepoWording([])
        questions = [question for declaration, _ in own for question in all_questions(declaration)]
        answers = Chooser(Candidates(source.code, wording), model).answer(questions)
        for declaration, sentences in own:
            lines = [_code(declaration, source.code), f"authors: {sentences[SUMMARY]}"]
            for question in all_questions(declaration):
                lines.append(
                    f"> {question.slot.tag} {question.value.name}: {answers[question].text}"
                )
            yield "\n".join(lines)


def _code(declaration: Declaration, code: CodeIndex) -> str:
    shown = [code.implementation(declaration)]
    if declaration.kind in ("event", "error"):
        shown += code.users(declaration)[:1]
    text = b" ... ".join(without_comments(d.file.data[d.start : d.end]) for d in shown).decode()
    home = "" if declaration.kind in CONTRACT_KINDS else f"{declaration.qualified_name}: "
    return home + shorten(text, _MOST_CODE)
