"""The report: one HTML page that needs nothing else, and a coverage badge."""

import base64
import hashlib
import posixpath
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

from solsum_ci.analysis.call_graph import CallGraph
from solsum_ci.checking.findings import Report, shown
from solsum_ci.checking.workspace import Target
from solsum_ci.facts import Facts
from solsum_ci.resources import render
from solsum_ci.source.declarations import Declaration
from solsum_ci.source.natspec import prose
from solsum_ci.writing.fact_sentences import caller_phrase, condition_phrase

_LINES_BEFORE, _LINES_AFTER, _LINE_WIDTH = 2, 3, 200
_MAX_TREE_LINES = 60
_BADGE_COLOURS = ((95, "#1a7f37"), (75, "#9a6700"), (0, "#cf222e"))


class Coverage(NamedTuple):
    name: str
    documented: int
    total: int

    @property
    def percent(self) -> int:
        return self.documented * 100 // self.total


class EntryPoint(NamedTuple):
    label: str
    place: str
    docs: list[tuple[str, str]]
    inherited_from: str
    facts: Facts | None
    guards: list[str]
    reverts: list[tuple[str, str]]
    tree: str


def page(
    name: str, report: Report, targets: Sequence[Target], graph: CallGraph, notes: list[str]
) -> str:
    findings = [
        (
            finding,
            f"{shown(finding.target.path)}:{finding.position[0]}",
            _lines_around(finding.target, finding.position[0]),
        )
        for finding in report.findings
    ]
    entry_points = [
        _entry_point(target, declaration, graph)
        for target in targets
        for declaration in target.file.declarations
        if declaration.has_code and declaration.is_public and not target.file.problem
    ]
    homes = Counter(d.name for target in targets for d in target.file.declarations if not d.parent)

    def contract_name(target: Target, declaration: Declaration) -> str:
        owner = (declaration.parent or declaration).name
        return f"{owner} ({shown(target.path)})" if homes[owner] > 1 else owner

    script = render("report/report.js")
    return render(
        "report/page.html.jinja",
        name=name,
        report=report,
        notes=notes,
        folders=_coverage(report, lambda target, _: posixpath.dirname(shown(target.path)) or "."),
        contracts=_coverage(report, contract_name),
        findings=findings,
        rules=sorted({finding.rule.id for finding in report.findings}),
        entry_points=entry_points,
        style=render("report/report.css"),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def badge(report: Report) -> str:
    colour = next(colour for least, colour in _BADGE_COLOURS if report.percent >= least)
    return render("report/badge.svg.jinja", percent=int(report.percent), colour=colour)


def _coverage(report: Report, group_of: Callable[[Target, Declaration], str]) -> list[Coverage]:
    """The least covered first."""
    groups = defaultdict(list)
    for (target, declaration), is_documented in report.counted.items():
        groups[group_of(target, declaration)].append(is_documented)
    rows = [Coverage(name, sum(flags), len(flags)) for name, flags in groups.items()]
    return sorted(rows, key=lambda row: (row.percent, row.name))


def _lines_around(target: Target, line: int) -> list[tuple[int, str, bool]]:
    file = target.file
    numbers = range(
        max(1, line - _LINES_BEFORE), min(len(file.line_starts), line + _LINES_AFTER) + 1
    )
    return [
        (n, file.line(n)[:_LINE_WIDTH].decode(errors="replace").rstrip(), n == line)
        for n in numbers
    ]


def _entry_point(target: Target, function: Declaration, graph: CallGraph) -> EntryPoint:
    docs, facts = target.inheritance.docs(function), graph.facts.get(function)
    reverts = [r for r in facts.reverts if r.condition or r.error] if facts else []
    tree = graph.tree(function, _MAX_TREE_LINES)
    return EntryPoint(
        function.label,
        f"{shown(target.path)}:{target.file.line_of(function.start)}",
        [
            (f"@{t.name} {t.param}".strip(), prose(t.text))
            for t in docs.tags
            if t.name != "inheritdoc"
        ],
        docs.base.qualified_name if docs.base else "",
        facts,
        [caller_phrase(group) for group in facts.guards] if facts else [],
        [(r.error, r.condition and condition_phrase(r.condition)) for r in reverts],
        "\n".join(tree) if len(tree) > 1 else "",
    )
