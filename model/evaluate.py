"""Scores the writers on projects that training has not seen."""

import random
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from model import metrics
from model.corpus import fingerprints
from model.sources import CorpusProject
from solsum_ci.english.sentences import join_tokens
from solsum_ci.english.verbs import VERBS, third_person
from solsum_ci.english.words import lower_words
from solsum_ci.source.declarations import CONTRACT_KINDS, Declaration
from solsum_ci.transformer.code_index import CodeIndex
from solsum_ci.transformer.examples import ProjectExamples, Voice
from solsum_ci.transformer.inputs import build_input
from solsum_ci.transformer.summarizer import Summarizer
from solsum_ci.transformer.wording import SUMMARY, RepoWording, Slot, slot_value
from solsum_ci.writing.candidates import Candidates
from solsum_ci.writing.choosing import Chooser
from solsum_ci.writing.questions import Question

_KINDS = ("function", "constructor", "modifier", "event", "error", *CONTRACT_KINDS)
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


def _nearest(question: Question, wording: RepoWording) -> str:
    declaration, slot, value = question
    if value.name:
        return wording.for_parameter(value.name, declaration, same_name=False)
    neighbours = wording.neighbours(declaration, same_name=False)
    return wording.sentences[neighbours[0]].get(slot, "") if neighbours else ""


def top_of_beam(
    questions: Iterable[Question],
    code: CodeIndex,
    wording: RepoWording,
    model: Summarizer,
    voice: Voice,
    same_name: bool = False,
) -> dict[Question, str]:
    asked = defaultdict(list)
    for question in questions:
        asked[question.declaration].append(question)
    sources = [build_input(declaration, code, wording, same_name) for declaration in asked]
    groups, written = list(asked.values()), {}
    for reading in model.read(sources):
        slots = [
            [q.slot for q in groups[p] if q.slot in sources[p].anchors] for p in reading.places
        ]
        for place, beams in zip(reading.places, reading.write(slots, voice), strict=True):
            for question in groups[place]:
                beam = beams.get(question.slot)
                written[question] = join_tokens(beam[0].tokens) if beam else ""
    return written


def pick_items(projects: Iterable[CorpusProject], trained_on: set[str]) -> Items:
    """Distinct declarations that training has not seen, from each project's hidden half."""
    by_owner, seen = defaultdict(list), set(trained_on)
    for project in projects:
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


def write_all(items: Items, model: Summarizer) -> Iterator[Row]:
    for source, declarations in items.items():
        references = {
            Question(declaration, slot, slot_value(declaration, slot)): sentence
            for declaration, sentences in declarations
            for slot, sentence in sentences.items()
        }
        questions, code = list(references), source.code
        for setting, wording in (("cold", RepoWording([])), ("half", source.half_wording)):
            raw = {voice: top_of_beam(questions, code, wording, model, voice) for voice in Voice}
            without, chosen = (
                Chooser(Candidates(code, wording, same_name=False), writer).answer(questions)
                for writer in (None, model)
            )
            for question, reference in references.items():
                written = {
                    "Name template": name_template(question),
                    "Nearest in the repo": _nearest(question, wording) or name_template(question),
                    **{f"Top of the beam, {v} voice": raw[v][question] for v in Voice},
                    "`fix --writer template`": without[question].text,
                    "`fix`": chosen[question].text,
                }
                where = setting, question.slot.tag, question.declaration.signature
                yield Row(*where, reference, chosen[question].origin, written)


def score_table(rows: Iterable[Row]) -> str:
    """In Markdown."""
    columns = ["Sentences", "Setting", "Writer", *metrics.NAMES]
    table, groups = [columns, ["---"] * len(columns)], defaultdict(list)
    for row in rows:
        groups[row.tag, row.setting].append(row)
    for (tag, setting), group in sorted(groups.items(), reverse=True):
        references = [row.reference for row in group]
        for writer in group[0].written if len(group) > 1 else ():
            scores = metrics.all_scores([row.written[writer] for row in group], references)
            table.append([f"{len(group)} {tag}", setting, writer, *scores])
    return "".join(f"| {' | '.join(cells)} |\n" for cells in table)
