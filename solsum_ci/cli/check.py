"""`solsum-ci check`."""

import argparse
import sys
from importlib import import_module

from solsum_ci.checking.baseline import BASELINE_NAME, hide_baselined, write_baseline
from solsum_ci.cli.selection import add_scope_arguments, add_since_argument, select
from solsum_ci.cli.toolchain import add_toolchain_arguments
from solsum_ci.errors import SolsumError
from solsum_ci.output.summary import counted, without_facts_lines


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_scope_arguments(parser)
    add_since_argument(parser)
    add = parser.add_argument
    add("--deep", action="store_true", help="compile, and look for stale docs too")
    add(
        "--format",
        choices=("text", "json", "sarif", "github"),
        default="text",
        help="default: text",
    )
    add("--fail-under", type=percent, metavar="PERCENT", help="exit 1 if coverage is lower")
    add("--write-baseline", action="store_true", help=f"hide today's findings in {BASELINE_NAME}")
    add_toolchain_arguments(parser)


def percent(text: str) -> float:
    if not 0 <= (value := float(text.removesuffix("%"))) <= 100:
        raise ValueError(text)
    return value


def run(arguments: argparse.Namespace) -> int:
    if arguments.write_baseline and arguments.since:
        raise SolsumError("--write-baseline needs whole files. Leave out --since.")
    arguments.no_baseline |= arguments.write_baseline
    workspace, targets, report, without_facts = select(arguments, arguments.deep)
    config = workspace.config
    if arguments.write_baseline:
        count = write_baseline(report, targets, arguments.deep and not without_facts)
        print(f"{BASELINE_NAME} holds {counted(count, 'finding')}.", file=sys.stderr)
        hide_baselined(report)
    import_module(f"solsum_ci.output.{arguments.format}").write(report)
    if without_facts:
        print(*without_facts_lines(without_facts), sep="\n", file=sys.stderr)
        return 2
    # The config's threshold is for the whole project, not for a hook's few files.
    whole = not arguments.paths and not arguments.since
    threshold = (
        config.fail_under if arguments.fail_under is None and whole else arguments.fail_under
    )
    if threshold is not None and report.documented * 100 < threshold * report.total:
        print(f"Coverage {report.percent}% is under {threshold:g}%.", file=sys.stderr)
        return 1
    return int(bool(report.findings))
