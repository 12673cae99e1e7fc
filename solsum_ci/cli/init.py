"""`solsum-ci init`."""

import argparse
import re
import sys
from pathlib import Path
from typing import NamedTuple

from solsum_ci import __version__
from solsum_ci.checking.baseline import BASELINE_NAME, write_baseline
from solsum_ci.checking.engine import check
from solsum_ci.checking.findings import shown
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
_ORIGIN = r"(?:https://github\.com/|git@github\.com:)?([\w.-]+/[\w.-]+?)(?:\.git)?/?(?:@(\S+))?"


class _Origin(NamedTuple):
    repository: str
    ref: str


def add_arguments(parser: argparse.ArgumentParser) -> None:
    for name, text in _OFFERS.items():
        parser.add_argument(f"--{name}", action=argparse.BooleanOptionalAction, help=text)
    text = "the GitHub repository that you take solsum-ci from, for the hook and the workflow"
    parser.add_argument("--from", dest="origin", metavar="OWNER/REPO[@REF]", help=text)


def run(arguments: argparse.Namespace) -> int:
    origin = _origin(arguments.origin)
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
    top = work_tree(root) or root
    hooks, workflow = top / ".pre-commit-config.yaml", top / ".github/workflows/natspec.yml"
    if report.findings and _wants("baseline", arguments, (root / BASELINE_NAME).exists()):
        print(f"Wrote {BASELINE_NAME}: {counted(write_baseline(report, targets), 'finding')}.")
    wants_hook = _wants("hook", arguments, "solsum-ci" in read_text(hooks))
    wants_workflow = _wants("workflow", arguments, workflow.exists())
    if wants_workflow and not origin and not workflow.exists() and sys.stdin.isatty():
        origin = _origin(_ask("Which GitHub repository do you take solsum-ci from (OWNER/REPO)?"))
    if wants_hook:
        _add_hook(hooks, origin)
    if wants_workflow:
        _add_workflow(workflow, root.relative_to(top).as_posix(), origin)
    return 0


def _wants(offer: str, arguments: argparse.Namespace, is_there: bool) -> bool:
    answer: bool | None = getattr(arguments, offer)
    if answer is not None or is_there:
        return bool(answer)
    if sys.stdin.isatty():
        return _ask(f"Also {_OFFERS[offer]}? [y/N]").lower().startswith("y")
    print(f"To {_OFFERS[offer]}, run: solsum-ci init --{offer}")
    return False


def _ask(question: str) -> str:
    """The end of the input is an empty answer."""
    print(question, end=" ", flush=True)
    return sys.stdin.readline().strip()


def _origin(text: str | None) -> _Origin | None:
    """solsum-ci has no home of its own to point at: a stranger could hold any name we guessed."""
    if not text:
        return None
    match = re.fullmatch(_ORIGIN, text.strip())
    if match is None:
        raise SolsumError(f"`{text}` is not OWNER/REPO or OWNER/REPO@REF.")
    return _Origin(match[1], match[2] or f"v{__version__}")


def _add_hook(path: Path, origin: _Origin | None) -> None:
    entry, existing = render("pre-commit.yaml.jinja", origin=origin), read_text(path)
    if "solsum-ci" in existing:
        print(f"{path.name} has the hook already.")
        return
    if existing.strip():
        print(f"Add this under `repos:` in {path.name}:\n\n{entry}")
    else:
        write_atomically(path, f"repos:\n{entry}".encode())
        print(f"Wrote {path.name}. Run `pre-commit install` to turn it on.")
    if origin is None:
        print("The hook runs the solsum-ci on your PATH. With --from, pre-commit installs its own.")


def _add_workflow(path: Path, folder: str, origin: _Origin | None) -> None:
    if path.exists():
        print(f"{shown(path)} is there already, and stays as it is.")
        return
    repository, ref = origin or ("<OWNER>/solsum-ci", f"v{__version__}")
    text = render("workflows/review.yml.jinja", folder=folder, repository=repository, ref=ref)
    write_atomically(path, text.encode())
    print(f"Wrote {shown(path)}.")
    if origin is None:
        print("Replace <OWNER> in it with the account that you take solsum-ci from.")
