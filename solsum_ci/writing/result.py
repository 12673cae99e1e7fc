"""What a set of edits amounts to: the patched files that compile, and the findings that remain."""

from collections.abc import Hashable, Mapping
from copy import copy
from dataclasses import dataclass, field
from pathlib import Path

from solsum_ci.analysis.analyser import Analysis
from solsum_ci.analysis.compilation import Toolchain
from solsum_ci.checking.engine import check
from solsum_ci.checking.findings import Finding, Report, relative
from solsum_ci.checking.workspace import Target, Workspace
from solsum_ci.edits.diff import diff_lines
from solsum_ci.edits.disk import write_patched
from solsum_ci.errors import SolsumError
from solsum_ci.source.declarations import Declaration
from solsum_ci.writing.compile_check import broken_by_patch
from solsum_ci.writing.draft import Edit, by_target, patched_files, place_of


@dataclass
class Result:
    workspace: Workspace
    before: Report
    edits: list[Edit] = field(default_factory=list)
    left_alone: dict[Target, str] = field(default_factory=dict)
    has_failed: bool = False
    """Whether a file could not be written."""
    notes: list[str] = field(default_factory=list)
    without_facts: dict[str, str] = field(default_factory=dict)
    """Files and declarations that were described from their source alone, with the cause."""

    analyses: list[Analysis] = field(default_factory=list)

    def analysed(self, declaration: Declaration) -> Declaration:
        """The same declaration in the file that was analysed, whose comments may be repaired."""
        files = (each.project.files.get(declaration.file.path) for each in self.analyses)
        return next(filter(None, files), declaration.file).declarations[declaration.position]

    def leave_alone(self, reasons: dict[Target, str]) -> None:
        self.left_alone |= reasons
        self.edits = [edit for edit in self.edits if edit.target not in reasons]

    def drop_what_breaks(self, toolchain: Toolchain) -> None:
        broken = broken_by_patch(patched_files(self.edits), toolchain)
        self.leave_alone({t: f"the patch would not compile: {why}" for t, why in broken.items()})

    def write(self) -> None:
        for target, data in patched_files(self.edits).items():
            try:
                write_patched(target.file.path, target.file.data, data)
            except SolsumError as error:
                self.leave_alone({target: str(error)})
                self.has_failed = True

    def diff(self, base: Path) -> list[str]:
        return [
            line
            for target, own in by_target(self.edits).items()
            for line in diff_lines(
                relative(target.file.path, base), target.file.data, [edit.splice for edit in own]
            )
        ]

    def after(self, written: bool) -> Report:
        """The report as it is once the edits are applied, on the same declarations.

        Unless the edits are `written`, the findings point into the files as they still are.
        """
        patched, before = patched_files(self.edits), self.before
        paths = {t.path for t, _ in before.counted} | {f.target.path for f in before.findings}
        revised = self.workspace.with_contents({t.path: data for t, data in patched.items()})
        targets = revised.targets(sorted(paths))
        fresh = check(targets)
        kinds = {(place_of(f.declaration), f.rule.id) for f in before.findings if f.declaration}
        edited = {place_of(edit.declaration) for edit in self.edits}
        counted = {place_of(declaration) for _, declaration in before.counted}
        findings = [f for f in before.findings if not f.declaration or f.rule.is_deep] + [
            f
            for f in fresh.findings
            if f.declaration
            and ((place_of(f.declaration), f.rule.id) in kinds or place_of(f.declaration) in edited)
        ]
        after = copy(before)
        seen = {t.path: t for t in (targets if written else (f.target for f in before.findings))}
        known = {_identity(f): f for f in (fresh if written else before).findings}
        after.findings = [_moved(f, seen.get(f.target.path, f.target), known) for f in findings]
        after.counted = {k: done for k, done in fresh.counted.items() if place_of(k[1]) in counted}
        return after


def _identity(finding: Finding) -> Hashable:
    place = finding.declaration and place_of(finding.declaration)
    return place, finding.rule.id, finding.fault.message


def _moved(finding: Finding, target: Target, known: Mapping[Hashable, Finding]) -> Finding:
    """The finding in another version of its file: where it is `known`, else at the name."""
    if finding.declaration is None or finding.target.file is target.file:
        return finding
    declaration = target.file.declarations[finding.declaration.position]
    at_name = Finding(finding.rule, finding.fault._replace(offset=None), target, declaration)
    return known.get(_identity(finding), at_name)
