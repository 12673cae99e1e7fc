"""Runs every rule over the targets."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from solsum_ci.checking.findings import Finding, Report
from solsum_ci.checking.suppressions import without_suppressed
from solsum_ci.checking.workspace import Target
from solsum_ci.rules import RULES
from solsum_ci.rules.rule import Rule

if TYPE_CHECKING:
    from solsum_ci.changes import FileChange

_DEMANDS = frozenset(["required", "all-or-none"])


def check(targets: Sequence[Target], changes: Mapping[Path, FileChange] | None = None) -> Report:
    """With `changes`, only what they touch is reported and counted."""
    report = Report(len(targets))
    for target in targets:
        change = None if changes is None else changes.get(target.file.path)
        if changes is not None and change is None:
            continue
        findings = [
            finding
            for finding in _check_file(target, report, change)
            if finding.rule.id not in target.disabled and (not change or _touched(finding, change))
        ]
        report.findings += sorted(findings, key=lambda finding: finding.offset)
    return report


@cache
def _rules_for(tags: frozenset[str], has_demands: bool) -> list[Rule]:
    """Most declarations need few of the rules, and calling the others is much of the time."""
    return [
        rule
        for rule in RULES.values()
        if rule.check
        and rule.needs_tag in (None, *tags)
        and (has_demands or not rule.id.startswith("missing-"))
    ]


def _check_file(target: Target, report: Report, change: FileChange | None) -> list[Finding]:
    file, findings = target.file, []
    for rule in RULES.values():
        for fault in rule.check_file(file) if rule.check_file else ():
            findings.append(Finding(rule, fault, target, None))
    if file.problem:
        return findings
    for declaration in file.declarations:
        subject = target.subject(declaration)
        has_demands = not _DEMANDS.isdisjoint(subject.levels.values())
        for rule in _rules_for(frozenset([tag.name for tag in declaration.tags]), has_demands):
            for fault in rule.check(subject) if rule.check else ():
                findings.append(Finding(rule, fault, target, declaration))
        if subject.needs_summary and (not change or change.touches(declaration)):
            if subject.docs.unresolved and not subject.has_summary:
                report.unknown += 1
                report.unresolved.update(subject.docs.unresolved)
            else:
                report.counted[target, declaration] = subject.has_summary
    return without_suppressed(target, findings, report)


def _touched(finding: Finding, change: FileChange) -> bool:
    if finding.target.file.problem or change.whole or finding.position[0] in change.lines:
        return True
    return finding.declaration is not None and change.touches(finding.declaration)
