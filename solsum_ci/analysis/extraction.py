"""Runs Slither over compiled files and collects their facts. No Slither object gets past here."""

import sys
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

from solsum_ci.analysis.conclusions import conclude
from solsum_ci.analysis.flow import Summaries
from solsum_ci.analysis.program import Program
from solsum_ci.facts import Facts, FileFacts, Key
from solsum_ci.source.declarations import Declaration, SourceFile
from solsum_ci.source.project import Project
from solsum_ci.source.versions import Version

_RECURSION_LIMIT = 20_000


def extract(
    sources: dict[str, Any],
    version: Version,
    files: Sequence[SourceFile],
    project: Project,
    heir: Declaration | None,
) -> Iterator[tuple[SourceFile, FileFacts | str]]:
    """Each file's facts, or why it has none. A `heir` adds the functions that it inherits."""
    closure = [project.file(Path(path)) for path in _with_imports(sources, files)]
    sys.setrecursionlimit(max(sys.getrecursionlimit(), _RECURSION_LIMIT))
    try:
        needed = {path: sources[path] for path in (file.path.as_posix() for file in closure)}
        program = Program(needed, version, closure)
    except Exception as error:  # Slither raises all kinds on code that it cannot follow.
        if len(files) == 1:
            yield files[0], f"Slither crashed: {type(error).__name__}: {error}"
            return
        for half in (files[: len(files) // 2], files[len(files) // 2 :]):
            yield from extract(sources, version, half, project, heir)
        return
    summaries = Summaries(program)
    by_path = {file.path.as_posix(): file for file in closure}

    def facts_of(function: Any, key: Key) -> Facts | str:
        effects = summaries.of(function)
        if function in summaries.crashes:
            return f"Slither crashed: {summaries.crashes[function]}"
        return conclude(effects, by_path[key.path].declarations[key.position])

    for file in files:
        yield file, _file_facts(file, program, facts_of, heir)


def _with_imports(sources: dict[str, Any], files: Sequence[SourceFile]) -> list[str]:
    """Going by the compiler, whose imports a framework may have resolved."""
    paths = dict.fromkeys(file.path.as_posix() for file in files)
    queue = list(paths)
    for path in queue:
        for node in sources[path]["ast"]["nodes"]:
            if node["nodeType"] == "ImportDirective" and node["absolutePath"] not in paths:
                paths[node["absolutePath"]] = None
                queue.append(node["absolutePath"])
    return queue


def _file_facts(
    file: SourceFile,
    program: Program,
    facts_of: Callable[[Any, Key], Facts | str],
    heir: Declaration | None,
) -> FileFacts:
    result = FileFacts()
    for position, declaration in enumerate(file.declarations):
        key = Key(file.path.as_posix(), position)
        if declaration.has_code:
            function = program.declared.get(key)
            facts = facts_of(function, key) if function else "Slither does not list it"
            if isinstance(facts, str):
                result.problems[position] = facts
            else:
                result.own[position] = facts
        elif declaration is heir and (contract := program.contracts.get(key)):
            for function in (*contract.functions, *contract.modifiers):
                origin = program.key(function)
                if origin and function.contract_declarer is not contract:
                    facts = facts_of(function, origin)
                    if isinstance(facts, Facts) and function.entry_point:
                        result.inherited.append((origin, facts))
    return result
