"""Finds the teacher's verdicts again: a model proposes candidates, and the judged ones are kept."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from model.sources import CorpusProject
from model.teaching import code_key, read_verdicts, sentence_key
from solsum_ci.english.sentences import tokenize
from solsum_ci.source.declarations import Declaration
from solsum_ci.transformer.examples import Critique, ProjectExamples, Spoken, Voice
from solsum_ci.transformer.inputs import build_input
from solsum_ci.transformer.summarizer import Summarizer
from solsum_ci.transformer.wording import RepoWording
from solsum_ci.writing.candidates import Candidates
from solsum_ci.writing.questions import all_questions

_ONE_IS_COLD_IN = 4


def find_critiques(projects: Iterable[CorpusProject], model: Summarizer) -> Iterator[Critique]:
    waiting = read_verdicts()
    for project in projects:
        source = ProjectExamples(project.read(), project.name)
        groups: dict[bool, dict[Declaration, dict[str, int]]] = defaultdict(dict)
        for declaration in (d for file in source.files for d in file.declarations):
            if verdicts := waiting.pop(key := code_key(declaration), None):
                groups[int(key, 16) % _ONE_IS_COLD_IN == 0][declaration] = verdicts
        for is_cold, judged in groups.items():
            wording = RepoWording([]) if is_cold else source.full_wording
            critiques = {d: Critique(build_input(d, source.code, wording), [], []) for d in judged}
            questions = [question for d in judged for question in all_questions(d)]
            for batch in Candidates(source.code, wording).judged(questions, model):
                for question, rivals in batch.items():
                    critique, verdicts = (
                        critiques[question.declaration],
                        judged[question.declaration],
                    )
                    for text, *_ in rivals:
                        tokens = tokenize(text, critique.source.identifiers)
                        if tokens and (key := sentence_key(question, text)) in verdicts:
                            critique.sentences.append(Spoken(question.slot, Voice.PLAIN, tokens))
                            critique.verdicts.append(verdicts[key])
            yield from (critique for critique in critiques.values() if critique.verdicts)
