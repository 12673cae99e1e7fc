"""`solsum-ci fix`."""

from __future__ import annotations

import argparse
import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from solsum_ci.cli.selection import add_scope_arguments, add_since_argument, select
from solsum_ci.cli.writer import add_writer_arguments, writer
from solsum_ci.git import work_tree
from solsum_ci.output.progress import progress
from solsum_ci.output.text import finding_line

if TYPE_CHECKING:
    from solsum_ci.writing.result import Result


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_scope_arguments(parser)
    add_since_argument(parser)
    add = parser.add_argument
    add("--diff", action="store_true", help="print the patch, and write nothing")
    add("--deep", action="store_true", help="also report stale docs, which need a person")
    add("--interactive", action="store_true", help="accept, edit or skip each comment")
    add("--format", choices=("text", "json"), default="text", help="default: text")
    add_writer_arguments(parser)


def fix(arguments: argparse.Namespace) -> Result:
    workspace, _, report, _ = select(arguments, arguments.deep)
    with progress() as show:
        # This comes first, as it is what tells of a missing extra.
        chosen = writer(arguments, show)
        from solsum_ci.writing.fixer import Fixer

        result = Fixer(workspace, report, chosen).fix()
    if arguments.show_prompt:
        result.edits = []
    if arguments.interactive:
        from solsum_ci.cli.interactive import review_edits

        result.edits = review_edits(result.edits)
    if result.edits:
        with progress() as show:
            show("Compiling the patched files")
            result.drop_what_breaks(chosen.toolchain)
    if not arguments.diff:
        result.write()
    return result


def run(arguments: argparse.Namespace) -> int:
    result = fix(arguments)
    if arguments.show_prompt:
        return int(bool(result.before.findings))
    from solsum_ci.output.edits import closing_lines, edits_document, print_diff

    remaining = result.after(written=not arguments.diff)
    if arguments.format == "json":
        print(json.dumps(edits_document(result, remaining)))
    elif arguments.diff:
        # `git apply` reads a plain diff's paths from the current folder, and refuses `..`.
        here = Path.cwd()
        is_below = all(edit.target.file.path.is_relative_to(here) for edit in result.edits)
        print_diff(result.diff(here if is_below else work_tree(here) or here))
    lines = [*map(finding_line, remaining.findings)]
    lines += closing_lines(result, remaining, written=not arguments.diff)
    results_are_elsewhere = arguments.diff or arguments.format == "json"
    print(*lines, sep="\n", file=sys.stderr if results_are_elsewhere else sys.stdout)
    if result.has_failed:
        return 2
    return int(bool(remaining.findings or (arguments.diff and result.edits)))
