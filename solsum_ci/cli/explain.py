"""`solsum-ci explain`."""

import argparse
import re
import sys
from difflib import get_close_matches
from pathlib import Path

from solsum_ci.checking.findings import shown
from solsum_ci.checking.workspace import Target, Workspace
from solsum_ci.cli.toolchain import add_toolchain_arguments, toolchain
from solsum_ci.errors import SolsumError
from solsum_ci.source.declarations import CONTRACT_KINDS, Declaration

_CALLABLE = ("function", "constructor", "receive", "fallback", "modifier")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("name", metavar="[FILE:]CONTRACT[.MEMBER]", help="an overload is MEMBER(TYPE,…)")
    add(
        "--graph",
        type=Path,
        metavar="FILE",
        help="write the call graph: .mmd, .md, .dot, .svg or .png",
    )
    add_toolchain_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    from solsum_ci.analysis.call_graph import CallGraph, Edge
    from solsum_ci.analysis.graph_formats import SUFFIXES, graph_file
    from solsum_ci.checking.investigation import Investigation
    from solsum_ci.files import write_atomically
    from solsum_ci.output.progress import progress
    from solsum_ci.output.summary import printable, without_facts_lines
    from solsum_ci.transformer.code_index import CodeIndex
    from solsum_ci.transformer.wording import RepoWording
    from solsum_ci.writing.candidates import Candidates
    from solsum_ci.writing.choosing import Chooser
    from solsum_ci.writing.explanation import explain, questions_for

    if arguments.graph and arguments.graph.suffix not in SUFFIXES:
        raise SolsumError(f"--graph needs a file that ends in {', '.join(SUFFIXES)}.")
    path, _, name = arguments.name.rpartition(":")
    if name.endswith(".sol"):
        raise SolsumError(f"Name a contract in that file too, as in {name}:{Path(name).stem}.")
    paths = [Path(path)] if path else []
    workspace = Workspace.around(paths)
    contract_name, _, member = name.partition(".")
    target, contract = _find_contract(workspace.targets(workspace.find(paths)), contract_name)
    functions = _find_functions(target, contract, member)
    with progress() as show:
        study = Investigation(workspace.surroundings([target]), toolchain(arguments), show)
        # Callees can only be in what it imports, and callers where its name is.
        names = re.compile(b"|".join(rb"\b%b\b" % re.escape(f.name.encode()) for f in functions))
        imported = set(target.project.with_imports([target.file]))
        near = [file for file in study.files if file in imported or names.search(file.data)]
        study.analyse_files(near, contract if _redirects_calls(target, contract) else None)
    graph, code = CallGraph(study.analyses), CodeIndex(study.files)
    questions = [question for function in functions for question in questions_for(function)]
    generated = Chooser(Candidates(code, RepoWording(code.declarations)), None).answer(questions)
    for function in functions:
        title = f"{contract.name}.{function.label.partition('.')[2]}"
        title += (
            f" (from {function.parent.name})"
            if function.parent and function.parent is not contract
            else ""
        )
        text = explain(function, title, target.inheritance.docs(function), generated, graph)
        print(*map(printable, text.split("\n")), sep="\n")
    if arguments.graph:
        edges = [edge for function in functions for edge in graph.below(function)]
        edges += [
            Edge(c.label, f.label, "internal", 1) for f in functions for c in graph.callers(f)
        ]
        distinct = list({edge[:2]: edge for edge in reversed(edges)}.values())[::-1]
        roots = [function.label for function in functions]
        write_atomically(arguments.graph, graph_file(distinct, roots, arguments.graph.suffix))
    for line in without_facts_lines(study.missing):
        print(line, file=sys.stderr)
    return 2 if any(f.has_code and f not in graph.facts for f in functions) else 0


def _find_contract(targets: list[Target], name: str) -> tuple[Target, Declaration]:
    contracts = [(t, d) for t in targets for d in t.file.declarations if d.kind in CONTRACT_KINDS]
    found = [(target, contract) for target, contract in contracts if contract.name == name]
    if len(found) > 1:
        choices = ", ".join(f"{shown(target.path)}:{name}" for target, _ in found)
        raise SolsumError(f"Several contracts are called {name}. Name one of: {choices}.")
    if not found:
        members = [m.qualified_name for _, c in contracts for m in c.members if m.name == name]
        hint = f" Did you mean {members[0]}?" if members else ""
        hint = hint or _hint(name, [contract.name for _, contract in contracts])
        hint = hint or f" For one in a dependency or a test, write FILE:{name}."
        raise SolsumError(f"The project's sources have no contract {name}.{hint}")
    return found[0]


def _find_functions(target: Target, contract: Declaration, member: str) -> list[Declaration]:
    """The named member's overloads, or else each entry point, inherited ones included."""
    hierarchy = target.inheritance.hierarchy
    members = [m for base in hierarchy.ancestors(contract) for m in base.members]
    hidden = {base for m in members for base in hierarchy.all_overridden(m)}
    # A base's function also stands in for an interface's that it does not itself inherit.
    bodies = {m.signature.partition(".")[2] for m in members if m.has_code}
    functions = [
        m
        for m in members
        if m.kind in _CALLABLE
        and m not in hidden
        and (m.has_code or m.signature.partition(".")[2] not in bodies)
        and (m.kind != "constructor" or m.parent is contract)
    ]
    if not member:
        entries = [f for f in functions if f.is_public or f.kind == "constructor"]
        found = entries or [f for f in functions if f.visibility == "internal"]
    else:
        wanted = member.replace(" ", "")
        found = [
            f
            for f in functions
            if wanted in (f.name, f.signature.partition(".")[2].replace(" ", ""))
        ]
    if not found:
        hint = _hint(member, [function.name for function in functions])
        raise SolsumError(f"{contract.name} has no function{f' {member}' * bool(member)}.{hint}")
    return found


def _redirects_calls(target: Target, contract: Declaration) -> bool:
    """If not, the functions that it inherits do just what they do in its bases."""
    hierarchy = target.inheritance.hierarchy
    return any(
        replaced.visibility != "external"
        for base in hierarchy.ancestors(contract)
        for member in base.members
        for replaced in hierarchy.overridden(member)
    )


def _hint(name: str, names: list[str]) -> str:
    return "".join(f" Did you mean {close}?" for close in get_close_matches(name, names, n=1))
