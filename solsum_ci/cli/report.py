"""`solsum-ci report`."""

import argparse
import sys
from pathlib import Path

from solsum_ci.checking.baseline import hide_baselined
from solsum_ci.checking.engine import check
from solsum_ci.checking.workspace import Workspace
from solsum_ci.cli.selection import add_scope_arguments
from solsum_ci.cli.toolchain import add_toolchain_arguments, toolchain
from solsum_ci.errors import SolsumError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_scope_arguments(parser)
    add = parser.add_argument
    add("--out", type=Path, required=True, metavar="FILE", help="the page, ending in .html")
    add("--badge", type=Path, metavar="FILE", help="default: the page's name, with -badge.svg")
    add_toolchain_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    from solsum_ci.analysis.call_graph import CallGraph
    from solsum_ci.checking.deep import add_stale_docs
    from solsum_ci.checking.investigation import Investigation
    from solsum_ci.files import write_atomically
    from solsum_ci.output import html
    from solsum_ci.output.progress import progress
    from solsum_ci.output.summary import summary_lines, without_facts_lines

    out: Path = arguments.out
    badge: Path = arguments.badge or out.with_name(f"{out.stem}-badge.svg")
    if out.suffix not in (".html", ".htm") or badge.suffix != ".svg":
        raise SolsumError("--out must end in .html, and --badge in .svg.")
    workspace = Workspace.around(arguments.paths, arguments.preset)
    targets = workspace.targets(workspace.find(arguments.paths, arguments.force_exclude))
    report = check(targets)
    with progress() as show:
        study = Investigation(workspace.surroundings(targets), toolchain(arguments), show)
        # The call trees lead into the imports too.
        readable = [target for target in targets if not target.file.problem]
        study.analyse_files(file for t in readable for file in t.project.with_imports([t.file]))
        add_stale_docs(report, study, targets, None)
    if not arguments.no_baseline:
        hide_baselined(report)
    problems = without_facts_lines(study.missing)
    notes = [*summary_lines(report)[:-1], *problems]
    text = html.page(workspace.config.root.name, report, targets, CallGraph(study.analyses), notes)
    for path, content in ((out, text), (badge, html.badge(report))):
        write_atomically(path, content.encode(errors="replace"))
    for line in problems:
        print(line, file=sys.stderr)
    print(f"Wrote {out} and {badge}.", summary_lines(report)[-1])
    return 0
