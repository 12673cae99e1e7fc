"""`// solsum: ignore[rule]` on a declaration, and `// solsum: ignore-file[rule]` anywhere."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from solsum_ci.checking.findings import Finding, Report
from solsum_ci.checking.workspace import Target
from solsum_ci.rules import RULES, stale_doc
from solsum_ci.rules.rule import Fault
from solsum_ci.source.declarations import Declaration, SourceFile
from solsum_ci.source.lexer import comments_and_strings

_SUPPRESSION = rb"(?://|/\*)\s*solsum:\s*ignore(-file)?(?![\w-])(?:\s*\[([^\]]*)\])?"


class _Suppression(NamedTuple):
    offset: int
    rule: str
    """Empty for every rule."""
    owner: Declaration | SourceFile | None


def without_suppressed(
    target: Target, findings: list[Finding], report: Report, deep: bool = False
) -> list[Finding]:
    """The findings that are not hidden, and one for each suppression that hides nothing.

    A suppression that may hide a stale doc is judged in the `deep` pass, any other in the first.
    """
    if b"solsum:" not in target.file.data:
        return findings
    suppressions = list(_read(target.file))
    by_owner = defaultdict(list)
    for suppression in suppressions:
        if suppression.owner:
            by_owner[suppression.owner].append(suppression)
    kept, used = [], report.used_suppressions
    for finding in findings:
        near = by_owner[finding.declaration] if finding.declaration else []
        hiding = [s for s in near + by_owner[target.file] if s.rule in ("", finding.rule.id)]
        used.update((target, s.offset, s.rule) for s in hiding)
        if not hiding:
            kept.append(finding)
    for suppression in suppressions:
        if (target, suppression.offset, suppression.rule) in used:
            continue
        if _may_hide_stale(suppression, target) == deep and suppression.rule not in target.disabled:
            owner = suppression.owner if isinstance(suppression.owner, Declaration) else None
            fault = Fault(_explain(suppression), suppression.offset, suppression.rule)
            kept.append(Finding(RULES["unused-suppression"], fault, target, owner))
    return kept


def _may_hide_stale(suppression: _Suppression, target: Target) -> bool:
    owner = suppression.owner
    if suppression.rule or owner is None or stale_doc.RULE.id in target.disabled:
        return suppression.rule == stale_doc.RULE.id
    covered = owner.declarations if isinstance(owner, SourceFile) else [owner]
    return any(target.inheritance.docs(declaration).tags for declaration in covered)


def _read(file: SourceFile) -> Iterator[_Suppression]:
    above = {
        c.start: declaration for declaration in file.declarations for c in declaration.comments
    }
    on_line = {file.line_of(d.start): d for d in reversed(file.declarations)}
    for comment in comments_and_strings(file.data):
        if match := re.match(_SUPPRESSION, comment[0]):
            start, line = comment.start(), file.line_of(comment.start())
            trails_code = file.data[file.line_starts[line - 1] : start].strip()
            owner = file if match[1] else on_line.get(line) if trails_code else above.get(start)
            for rule in (match[2] or b"").decode().split(","):
                yield _Suppression(start, rule.strip(), owner)


def _explain(suppression: _Suppression) -> str:
    if suppression.rule and suppression.rule not in RULES:
        return f"There is no rule `{suppression.rule}`. Correct the name."
    if suppression.owner is None:
        return "This belongs to no declaration. Move it above one, or to the end of its first line."
    return f"This hides no {f'`{suppression.rule}` ' * bool(suppression.rule)}finding. Remove it."
