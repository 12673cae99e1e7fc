"""From findings to edits: repair, plan, write, render, and check the result."""

from collections import Counter, defaultdict
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import TYPE_CHECKING

from solsum_ci.analysis.compilation import Toolchain
from solsum_ci.checking.findings import Finding, Report
from solsum_ci.checking.investigation import Investigation
from solsum_ci.checking.workspace import Target, Workspace
from solsum_ci.edits.disk import obstacle
from solsum_ci.source.declarations import Declaration
from solsum_ci.transformer.code_index import CodeIndex
from solsum_ci.transformer.wording import SUMMARY, RepoWording
from solsum_ci.writing.candidates import Candidates
from solsum_ci.writing.choosing import Chooser
from solsum_ci.writing.draft import Draft, Place, place_of
from solsum_ci.writing.fact_sentences import as_summary, worth_saying
from solsum_ci.writing.planning import Plan, Planner
from solsum_ci.writing.questions import Question, Sentence
from solsum_ci.writing.rendering import place, tag_lines
from solsum_ci.writing.repairs import repairs
from solsum_ci.writing.result import Result
from solsum_ci.writing.style import HouseStyle

if TYPE_CHECKING:
    from solsum_ci.transformer.summarizer import Summarizer

_MAX_REPAIRS_OF_A_COMMENT = 30
Answers = dict[Question, Sentence]
OutsideWriter = Callable[
    [list[Plan], Investigation, CodeIndex, RepoWording], tuple[Answers, list[str]]
]
"""Gives the answers that it has, and notes on those that it has not."""


@dataclass
class Writer:
    toolchain: Toolchain
    load_model: Callable[[], "Summarizer | None"]
    progress: Callable[[str], None]
    llm: OutsideWriter | None = None


class Fixer:
    def __init__(self, workspace: Workspace, report: Report, writer: Writer) -> None:
        self._workspace = workspace
        self._writer = writer
        self._result = Result(workspace, report)

    def fix(self) -> Result:
        """Writes nothing to disk."""
        findings = [finding for finding in self._result.before.findings if self._may_edit(finding)]
        wanted = {place_of(finding.declaration) for finding in findings if finding.declaration}
        draft = Draft(self._workspace, list(dict.fromkeys(finding.target for finding in findings)))
        findings = self._repair(draft, findings, wanted)
        if findings:
            self._write(draft, findings)
            self._undo_harm(draft, findings)
        self._result.edits = draft.edits()
        return self._result

    def _may_edit(self, finding: Finding) -> bool:
        target, config, left_alone = finding.target, finding.target.config, self._result.left_alone
        if finding.declaration is None or finding.rule.is_deep:
            return False
        if target not in left_alone:
            frozen = config.frozen(target.path) or config.frozen(target.file.path)
            root = config.root if target.path.is_relative_to(config.root) else target.path.parent
            if frozen:
                left_alone[target] = "it is frozen"
            elif reason := obstacle(target.path, target.file.data, root):
                left_alone[target] = reason
        return target not in left_alone

    def _repair(self, draft: Draft, findings: list[Finding], wanted: set[Place]) -> list[Finding]:
        """The findings that remain on the wanted declarations."""

        def remaining() -> list[Finding]:
            found = draft.findings()
            return [f for f in found if f.declaration and place_of(f.declaration) in wanted]

        before = findings
        for _ in range(_MAX_REPAIRS_OF_A_COMMENT):
            rules: dict[tuple[Target, Declaration], set[str]] = defaultdict(set)
            for finding in findings:
                if finding.declaration:
                    rules[finding.target, finding.declaration].add(finding.rule.id)
            splices = {
                declaration: own
                for (target, declaration), ids in rules.items()
                if (own := repairs(target.subject(declaration), ids))
            }
            if not splices:
                break
            draft.change(splices)
            for declaration in splices:
                draft.credit(declaration, [Sentence("", "repair")])
            findings = remaining()
        return (
            remaining() if findings is not before and self._undo_harm(draft, before) else findings
        )

    def _undo_harm(self, draft: Draft, before: list[Finding]) -> bool:
        """Takes back each edit after which solc would reject more than it did."""
        after = draft.findings()
        added = _breaking(after) - _breaking(before)
        edited = {place_of(edit.declaration) for edit in draft.edits()}
        harmed = {
            finding.declaration
            for finding in after
            if finding.declaration and place_of(finding.declaration) in added.keys() & edited
        }
        draft.undo(harmed)
        return bool(harmed)

    def _write(self, draft: Draft, findings: list[Finding]) -> None:
        writer = self._writer
        context = draft.workspace.surroundings(draft.targets)
        house = HouseStyle([target.file for target in context])
        planner = Planner(house.for_declaration)
        plans = planner.plan(findings)
        if not plans:
            return
        study = Investigation(context, writer.toolchain, writer.progress)
        answers = self._answer(plans, study)
        self._result.without_facts, self._result.analyses = study.missing, study.analyses
        splices = {}
        for plan in plans:
            declaration, config, facts = plan.declaration, plan.target.config, None
            if plan.takes_facts and declaration in study.facts:
                heirs = [study.facts.get(heir) for heir in study.heirs.get(declaration, [])]
                facts = worth_saying(study.facts[declaration], heirs, declaration)
            sentences = {question.slot: answers[question] for question in plan.questions}
            if facts and declaration.kind == "modifier" and SUMMARY in sentences:
                text, facts = as_summary(facts)
                sentences[SUMMARY] = Sentence(text, "facts") if text else sentences[SUMMARY]
            lines = tag_lines(plan, sentences, facts, config.templates)
            delimiter = plan.style.delimiter
            if len(lines) == 1 and plan.inheritdoc and "delimiter" not in config.style:
                delimiter = house.habit("inheritdoc_delimiter", declaration) or delimiter
            splices[declaration] = place(plan, lines, delimiter)
            others = {"template": plan.inheritdoc or plan.title, "facts": facts and any(facts)}
            unworded = [Sentence("", origin) for origin, used in others.items() if used]
            draft.credit(declaration, [*sentences.values(), *unworded])
        draft.change(splices)

    def _answer(self, plans: list[Plan], study: Investigation) -> Answers:
        writer = self._writer
        functions = [p.declaration for p in plans if p.takes_facts and p.declaration.has_code]
        heirs = [heir for function in functions for heir in study.heirs.get(function, [])]
        answers = {
            question: Sentence(plan.copied[question.slot], "repo")
            for plan in plans
            for question in plan.questions
            if question.slot in plan.copied
        }
        with ThreadPoolExecutor(1) as pool:
            # The model loads and writes while the compiler runs.
            analysing = pool.submit(study.analyse, functions + heirs)
            code = CodeIndex(study.files)
            wording = RepoWording(code.declarations)
            if writer.llm:
                analysing.result()
                theirs, self._result.notes = writer.llm(plans, study, code, wording)
                answers = theirs | answers
            questions = [q for plan in plans for q in plan.questions if q not in answers]
            chooser = Chooser(Candidates(code, wording), writer.load_model() if questions else None)
            answers |= chooser.answer(questions, writer.progress)
            analysing.result()
        return answers


def _breaking(findings: list[Finding]) -> Counter[Place]:
    return Counter(
        place_of(f.declaration) for f in findings if f.declaration and f.fault.breaks_build
    )
