"""`solsum-ci fix`."""

import argparse
import sys
from pathlib import Path

from solsum_ci.cli.selection import add_scope_arguments, add_since_argument, select
from solsum_ci.cli.writer import add_writer_arguments, writer
from solsum_ci.errors import SolsumError
from solsum_ci.git import work_tree
from solsum_ci.output.progress import progress


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_scope_arguments(parser)
    add_since_argument(parser)
    add = parser.add_argument
    add("--diff", action="store_true", help="print the patch, and write nothing")
    add("--deep", action="store_true", help="also report stale docs, which need a person")
    add("--interactive", action="store_true", help="accept, edit or skip each comment")
    add("--format", choices=("text", "json"), default="text")
    add_writer_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    from solsum_ci.edits.disk import write_patched
    from solsum_ci.output.edits import closing_lines, print_diff, print_json
    from solsum_ci.output.text import finding_line
    from solsum_ci.writing.draft import patched_files
    from solsum_ci.writing.fixer import Fixer

    workspace, _, report, _ = select(arguments, arguments.deep)
    with progress() as show:
        chosen = writer(arguments, show)
        result = Fixer(workspace, report, chosen).fix()
    if arguments.show_prompt:
        return int(bool(report.findings))
    if arguments.interactive:
        from solsum_ci.cli.interactive import review_edits

        result.edits = review_edits(result.edits)
    if result.edits:
        with progress() as show:
            show("Compiling the patched files")
            result.drop_what_breaks(chosen.toolchain)
    failures = {}
    for target, data in ({} if arguments.diff else patched_files(result.edits)).items():
        try:
            write_patched(target.file.path, target.file.data, data)
        except SolsumError as error:
            failures[target] = str(error)
    result.leave_alone(failures)
    remaining = result.after()
    if arguments.format == "json":
        print_json(result, remaining)
    elif arguments.diff:
        # `git apply` reads a plain diff's paths from the current folder, and refuses `..`.
        here = Path.cwd()
        is_below = all(edit.target.file.path.is_relative_to(here) for edit in result.edits)
        print_diff(result.diff(here if is_below else work_tree(here) or here))
    lines = [
        *map(finding_line, remaining.findings),
        *closing_lines(result, remaining, not arguments.diff),
    ]
    results_are_elsewhere = arguments.diff or arguments.format == "json"
    print(*lines, sep="\n", file=sys.stderr if results_are_elsewhere else sys.stdout)
    return 2 if failures else int(bool(remaining.findings or (arguments.diff and result.edits)))
