"""Scores the writers on unseen projects: `python -m model.evaluate FOLDER --corpus DIR`."""

import argparse
import json
import random
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from model.corpus import FINGERPRINTS_FILE, fingerprints
from model.metrics import corpus_bleu, f1, rouge_l, with_interval
from model.projects import find_projects
from solsum_ci.english.verbs import VERBS, third_person
from solsum_ci.english.words import lower_words
from solsum_ci.resources import WEIGHTS
from solsum_ci.source.declarations import Declaration
from solsum_ci.transformer.examples import ProjectExamples
from solsum_ci.transformer.summarizer import Summarizer
from solsum_ci.transformer.wording import SUMMARY, RepoWording, Slot, slot_value
from solsum_ci.writing.choosing import Chooser, Proposals
from solsum_ci.writing.plain import plain_sentence
from solsum_ci.writing.questions import Question

_KINDS = (
    "function",
    "constructor",
    "modifier",
    "event",
    "error",
    "contract",
    "interface",
    "library",
)
_PER_OWNER = 30


class Row(NamedTuple):
    setting: str
    tag: str
    declaration: str
    reference: str
    origin: str
    written: dict[str, str]


Items = dict[ProjectExamples, list[tuple[Declaration, dict[Slot, str]]]]


def name_template(question: Question) -> str:
    """The baseline: the name's words in a sentence frame."""
    declaration, slot, value = question
    first, *rest = lower_words(value.name or declaration.name) or ["value"]
    if slot != SUMMARY:
        return " ".join(["the", first, *rest])
    if declaration.kind == "function" and first in VERBS and first != "get":
        return " ".join([third_person(first), "the", *rest])
    frame = {"event": "emitted when", "error": "thrown when"}.get(declaration.kind, "returns the")
    return " ".join([frame, *[first] * (first != "get"), *rest])


def _top_of_beam(proposals: Proposals) -> str:
    """The likeliest for its length."""
    return max(proposals, key=lambda p: p[1] / (len(p[0].split()) + 1), default=("", 0))[0]


def pick_items(folder: Path, seen: set[str]) -> Items:
    """Distinct declarations that training has not seen, from each project's hidden half."""
    by_owner = defaultdict(list)
    for project in find_projects(folder):
        source = ProjectExamples(project.read(), project.name)
        for declaration, sentences in source.documented():
            summary = sentences.get(SUMMARY, "")
            if declaration.kind in _KINDS and len(summary.split()) >= 3:
                marks = fingerprints(declaration, summary)
                if not source.is_known(declaration) and seen.isdisjoint(marks):
                    seen.update(marks)
                    by_owner[project.owner].append((source, declaration, sentences))
    items: Items = defaultdict(list)
    for owner, found in by_owner.items():
        picked = random.Random(owner).sample(found, min(len(found), _PER_OWNER))
        for source, declaration, sentences in picked:
            items[source].append((declaration, sentences))
    return items


def write_all(items: Items, summarizer: Summarizer) -> Iterator[Row]:
    for source, declarations in items.items():
        references = {
            Question(declaration, slot, slot_value(declaration, slot)): sentence
            for declaration, sentences in declarations
            for slot, sentence in sentences.items()
        }
        questions = list(references)
        for setting, wording in (("cold", RepoWording([])), ("half", source.half_wording)):
            chooser = Chooser(source.code, wording, summarizer, same_name=False)
            proposals = chooser.propose(questions, lambda text: None)
            without_model = Chooser(source.code, wording, None, same_name=False).answer(questions)
            for question, reference in references.items():
                declaration, slot, value = question
                chosen = chooser.choose(question, proposals[question])
                nearest = [wording.sentences[n] for n in wording.neighbours(declaration, False)]
                retrieved = nearest[0].get(slot, "") if nearest else ""
                if value.name:
                    retrieved = wording.for_parameter(value.name, declaration, False)
                written = {
                    "name template": name_template(question),
                    "plain sentences": plain_sentence(*question, source.code),
                    "nearest in the repo": retrieved or name_template(question),
                    "--writer template": without_model[question].text,
                    "model, unverified": _top_of_beam(proposals[question]),
                    "--writer model": chosen.text,
                }
                yield Row(
                    setting, slot.tag, declaration.signature, reference, chosen.origin, written
                )


def print_scores(rows: list[Row]) -> None:
    print("| Sentences | Setting | Writer | ROUGE-L | BLEU-4 | F1 |\n|---|---|---|---|---|---|")
    groups = defaultdict(list)
    for row in rows:
        groups[row.tag, row.setting].append(row)
    for (tag, setting), group in sorted(groups.items(), reverse=True):
        references = [row.reference for row in group]
        for writer in group[0].written:
            texts = [row.written[writer] for row in group]
            rouge = with_interval(list(map(rouge_l, texts, references)))
            others = (
                f"{corpus_bleu(texts, references):.1f} | {fmean(map(f1, texts, references)):.1f}"
            )
            print(f"| {len(group)} {tag} | {setting} | {writer} | {rouge} | {others} |")


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="laid out as OWNER/PROJECT/…")
    parser.add_argument("--corpus", type=Path, required=True, help="the one that was trained on")
    parser.add_argument("--model", type=Path, default=WEIGHTS)
    parser.add_argument("--rows", type=Path, help="where to write each sentence, as JSON")
    arguments = parser.parse_args(argv)
    seen = set((arguments.corpus / FINGERPRINTS_FILE).read_text("utf-8").split())
    rows = list(write_all(pick_items(arguments.folder, seen), Summarizer(arguments.model)))
    if arguments.rows:
        arguments.rows.write_text(json.dumps([row._asdict() for row in rows], indent=1), "utf-8")
    print_scores(rows)


if __name__ == "__main__":
    main()
