"""The arguments that choose files and findings, which the commands share."""

import argparse
from pathlib import Path
from typing import NamedTuple

from solsum_ci.checking.baseline import hide_baselined
from solsum_ci.checking.engine import check
from solsum_ci.checking.findings import Report
from solsum_ci.checking.workspace import Target, Workspace
from solsum_ci.cli.toolchain import toolchain
from solsum_ci.policy import PRESETS


def add_scope_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("paths", nargs="*", type=Path, metavar="PATH", help="default: the project's own sources")
    add("--preset", choices=PRESETS, help="replaces the preset in solsum.toml")
    add("--force-exclude", action="store_true", help="leave out named tests, mocks and the like")
    add("--no-baseline", action="store_true", help="include what the baseline hides")


def add_since_argument(parser: argparse.ArgumentParser) -> None:
    text = "only declarations touched since the merge base with REF"
    parser.add_argument("--since", metavar="REF", help=text)


class Selection(NamedTuple):
    workspace: Workspace
    targets: list[Target]
    report: Report
    without_facts: dict[str, str]


def select(arguments: argparse.Namespace, deep: bool = False) -> Selection:
    workspace = Workspace.around(arguments.paths, arguments.preset)
    paths, changes = workspace.find(arguments.paths, arguments.force_exclude), None
    if arguments.since:
        from solsum_ci.changes import changes_since

        changes = changes_since(workspace.config.root, arguments.since)
        paths = [path for path in paths if path in changes]
    targets = workspace.targets(paths)
    report, without_facts = check(targets, changes), {}
    if deep:
        from solsum_ci.checking.deep import add_stale_docs
        from solsum_ci.checking.investigation import Investigation
        from solsum_ci.output.progress import progress

        with progress() as show:
            study = Investigation(workspace.surroundings(targets), toolchain(arguments), show)
            add_stale_docs(report, study, targets, changes)
        without_facts = study.missing
    if not arguments.no_baseline:
        hide_baselined(report)
    return Selection(workspace, targets, report, without_facts)
