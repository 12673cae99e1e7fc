"""Runs the rules that need facts."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

from solsum_ci.changes import FileChange
from solsum_ci.checking.findings import Finding, Report
from solsum_ci.checking.investigation import Investigation
from solsum_ci.checking.suppressions import without_suppressed
from solsum_ci.checking.workspace import Target
from solsum_ci.english.claims import claims_in
from solsum_ci.facts import Facts
from solsum_ci.rules.rule import Subject
from solsum_ci.rules.stale_claims import Knowledge, check_deep
from solsum_ci.rules.stale_doc import RULE
from solsum_ci.source.declarations import Declaration
from solsum_ci.source.natspec import summary_of


def add_stale_docs(
    report: Report,
    study: Investigation,
    targets: Sequence[Target],
    changes: Mapping[Path, FileChange] | None,
) -> None:
    """The `study` must be of the targets' surroundings, where the heirs are."""
    subjects = {
        target: [
            target.subject(declaration)
            for declaration in target.file.declarations
            if changes is None or changes[target.file.path].touches(declaration)
        ]
        for target in targets
        if RULE.id not in target.disabled and not target.file.problem
    }
    claiming = [s.declaration for own in subjects.values() for s in own if _claims_behaviour(s)]
    # On a pull request only the claims need facts. A full run must say what does not compile.
    everything = [s.declaration for own in subjects.values() for s in own]
    study.analyse(everything if changes is None else claiming)
    pending = claiming
    while pending := [f for d in pending for f in _variants(d, study) if not study.has_tried(f)]:
        study.analyse(pending)
    code = b" ".join(file.code for file in study.files)
    names = {name.decode() for name in set(re.findall(rb"[A-Za-z_$][\w$]*", code))}
    declarations = [declaration for file in study.files for declaration in file.declarations]
    declared = {d.name for d in declarations if d.kind == "function"}
    declared |= {member.name for d in declarations if d.kind == "struct" for member in d.params}
    behaviours = {function: _behaviours(function, study) for function in claiming}
    for target, own in subjects.items():
        hierarchy, findings, by_summary = target.inheritance.hierarchy, [], defaultdict(list)
        for d in target.file.declarations:
            by_summary[d.parent, d.kind, summary_of(d.tags)].append(d.name)
        for subject in (subject for subject in own if subject.docs.tags):
            declaration = subject.declaration
            family = hierarchy.ancestors(declaration.parent) if declaration.parent else []
            knowledge = Knowledge(behaviours.get(declaration), family, names, declared, by_summary)
            findings += [
                Finding(RULE, fault, target, declaration)
                for fault in check_deep(subject, knowledge)
            ]
        kept = without_suppressed(target, findings, report, deep=True)
        # Of a part of a file, or without its facts, one cannot tell that a suppression is unused.
        is_whole = changes is None and all(
            d in study.facts for d in target.file.declarations if d.has_code
        )
        report.findings += [
            f for f in kept if f.rule is RULE or (is_whole and f.rule.id not in target.disabled)
        ]
    report.findings.sort(key=lambda finding: (str(finding.target.path), finding.offset))


def _claims_behaviour(subject: Subject) -> bool:
    claims = (claim for tag in subject.docs.tags for claim in claims_in(tag.text))
    return subject.declaration.has_code and any(c.kind not in ("code", "link") for c in claims)


def _variants(function: Declaration, study: Investigation) -> list[Declaration]:
    """The overrides of the hooks that a function calls."""
    hooks = study.hooks(function)
    return [heir for hook in hooks for heir in study.heirs.get(hook, []) if heir.has_code]


def _behaviours(function: Declaration, study: Investigation) -> list[Facts] | None:
    if not function.has_code or function not in study.facts:
        return None
    functions = [function]
    for current in functions:
        functions += [
            other for other in dict.fromkeys(_variants(current, study)) if other not in functions
        ]
    known = [study.facts[each] for each in functions if each in study.facts]
    return known if len(known) == len(functions) else None
