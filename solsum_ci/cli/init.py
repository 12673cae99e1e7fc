"""`solsum-ci init`."""

import argparse
import sys
from pathlib import Path

from solsum_ci import __version__
from solsum_ci.checking.baseline import BASELINE_NAME, write_baseline
from solsum_ci.checking.engine import check
from solsum_ci.checking.habits import fitting_config
from solsum_ci.checking.workspace import Workspace
from solsum_ci.config import CONFIG_NAME
from solsum_ci.errors import SolsumError
from solsum_ci.files import write_atomically
from solsum_ci.git import work_tree
from solsum_ci.output.summary import counted, summary_lines
from solsum_ci.resources import render
from solsum_ci.source.layout import read_text

_OFFERS = {
    "baseline": f"hide today's findings in {BASELINE_NAME}",
    "hook": "add the pre-commit hook",
    "workflow": "add the GitHub workflow",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    for name, text in _OFFERS.items():
        parser.add_argument(f"--{name}", action=argparse.BooleanOptionalAction, help=text)
    text = "the GitHub repository that you take solsum-ci from, for the hook and the workflow"
    parser.add_argument("--from", dest="origin", metavar="OWNER/REPO[@REF]", help=text)


def run(arguments: argparse.Namespace) -> int:
    workspace = Workspace.around([])
    root = workspace.config.root
    paths = workspace.find([root])
    if (root / CONFIG_NAME).exists():
        print(f"{CONFIG_NAME} is there already, and stays as it is.")
    else:
        text = render("solsum.toml.jinja", **fitting_config(workspace.targets(paths)))
        write_atomically(root / CONFIG_NAME, text.encode())
        print(f"Wrote {CONFIG_NAME}.")
        workspace = Workspace.around([])
    targets = workspace.targets(paths)
    report = check(targets)
    print(*summary_lines(report), sep="\n")
    if report.findings and _wants("baseline", arguments):
        print(f"Wrote {BASELINE_NAME}: {counted(write_baseline(report, targets), 'finding')}.")
    top = work_tree(root) or root
    if _wants("hook", arguments):
        _add_hook(top / ".pre-commit-config.yaml", _origin(arguments))
    if _wants("workflow", arguments):
        path = top / ".github" / "workflows" / "natspec.yml"
        if path.exists():
            print(f"{path.relative_to(top)} is there already, and stays as it is.")
        else:
            folder = root.relative_to(top).as_posix()
            text = render("workflows/review.yml.jinja", folder=folder, **_origin(arguments))
            write_atomically(path, text.encode())
            print(f"Wrote {path.relative_to(top)}.")
    return 0


def _wants(offer: str, arguments: argparse.Namespace) -> bool:
    answer: bool | None = getattr(arguments, offer)
    if answer is None and sys.stdin.isatty():
        return input(f"Also {_OFFERS[offer]}? [y/N] ").strip().lower().startswith("y")
    if answer is None:
        print(f"To {_OFFERS[offer]}, run: solsum-ci init --{offer}")
    return bool(answer)


def _origin(arguments: argparse.Namespace) -> dict[str, str]:
    """solsum-ci has no home of its own to point at: a stranger could hold any name we guessed."""
    if not arguments.origin and sys.stdin.isatty():
        arguments.origin = input(
            "Which GitHub repository do you take solsum-ci from (OWNER/REPO)? "
        )
    if not arguments.origin:
        print("Replace <OWNER> with the account that you take solsum-ci from, or pass --from.")
    repository, _, ref = (arguments.origin or "<OWNER>/solsum-ci").strip().partition("@")
    if repository.count("/") != 1 or len((repository + ref).split()) != 1:
        raise SolsumError("--from takes OWNER/REPO or OWNER/REPO@REF.")
    return {"repository": repository, "ref": ref or f"v{__version__}"}


def _add_hook(path: Path, origin: dict[str, str]) -> None:
    entry, existing = render("pre-commit.yaml.jinja", **origin), read_text(path)
    if "solsum-ci" in existing:
        print(f"{path.name} has the hook already.")
    elif existing.strip():
        print(f"Add this under `repos:` in {path.name}:\n\n{entry}")
    else:
        write_atomically(path, f"repos:\n{entry}".encode())
        print(f"Wrote {path.name}. Run `pre-commit install` to turn it on.")
