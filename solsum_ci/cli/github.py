"""`solsum-ci github review | pr | check | publish`."""

import argparse
from pathlib import Path

from solsum_ci.cli.selection import add_scope_arguments
from solsum_ci.cli.writer import add_writer_arguments, natural

_MODES = {
    "review": "review the pull request, with suggestions; elsewhere, only check",
    "pr": "open or update a pull request with the edits",
    "check": "only check, with annotations and a step summary",
    "publish": "post the plan that a fork's job wrote",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    modes = parser.add_subparsers(required=True, dest="mode", metavar="MODE")
    for name, summary in _MODES.items():
        mode = modes.add_parser(name, help=summary, description=summary)
        add = mode.add_argument
        if name == "publish":
            add("plan", type=Path, help="the file that `github review` wrote")
            continue
        add_scope_arguments(mode)
        text = "what makes the exit status 1 (default: findings)"
        add("--fail-on", choices=("findings", "errors", "never"), default="findings", help=text)
        add(
            "--deep",
            action=argparse.BooleanOptionalAction,
            default=name == "review",
            help="look for stale docs",
        )
        if name == "review":
            add("--plan", type=Path, metavar="FILE", help="where to write the plan")
        elif name == "pr":
            add("--branch", default="solsum-ci/natspec", help="default: %(default)s")
            add("--base", help="default: the branch that the workflow runs on")
            add(
                "--max-comments",
                type=natural,
                default=0,
                metavar="N",
                help="a cap for each pull request",
            )
        add_writer_arguments(mode)


def run(arguments: argparse.Namespace) -> int:
    from solsum_ci.github.context import Context

    context = Context.from_environment()
    from solsum_ci.cli.github_job import Job, publish_plan

    return (
        publish_plan(arguments.plan, context)
        if arguments.mode == "publish"
        else Job(arguments, context).run()
    )
