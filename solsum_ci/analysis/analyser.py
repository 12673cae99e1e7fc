"""Gets the facts of a project's files: from the cache, else from solc and Slither."""

import gc
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path

from solsum_ci.analysis.cache import FactCache
from solsum_ci.analysis.compilation import AST_ONLY, Builder, Failures
from solsum_ci.analysis.compilers import Compiler
from solsum_ci.errors import SolsumError
from solsum_ci.facts import Facts, FileFacts, Key
from solsum_ci.source.declarations import Declaration, SourceFile
from solsum_ci.source.project import Project

Progress = Callable[[str], None]
_FILES_AT_ONCE = 400
"""This bounds the memory, at the price of compiling shared imports again."""
_path = cache(Path)


@dataclass
class Analysis:
    project: Project
    facts: dict[Declaration, Facts] = field(default_factory=dict)
    inherited: dict[Declaration, Facts] = field(default_factory=dict)
    """The functions that the `heir` inherits, with their facts there."""
    failures: Failures = field(default_factory=dict)
    problems: dict[Declaration, str] = field(default_factory=dict)
    """Functions without facts in files that have some."""

    def declaration(self, key: Key) -> Declaration:
        return self.project.file(_path(key.path)).declarations[key.position]

    def add(self, file: SourceFile, facts: FileFacts | str) -> None:
        if isinstance(facts, str):
            self.failures[file] = facts
            return
        at = file.declarations
        self.facts |= {at[position]: own for position, own in facts.own.items()}
        self.problems |= {at[position]: problem for position, problem in facts.problems.items()}
        self.inherited |= {self.declaration(key): theirs for key, theirs in facts.inherited}


def analyse(
    builder: Builder,
    files: Iterable[SourceFile],
    progress: Progress,
    heir: Declaration | None = None,
) -> Analysis:
    analysis, stored = Analysis(builder.project), FactCache()
    has_code = [file for file in files if any(d.has_code or d is heir for d in file.declarations)]
    if builder.toolchain.uses_framework and has_code:
        _through_framework(builder, has_code, analysis, progress, heir)
        return analysis
    for compiler, group in builder.group(has_code, analysis.failures).items():
        plain = {file: stored.key(builder.closure(file), str(compiler)) for file in group}
        keys = plain | {f: f"{plain[f]}-{heir.position}" for f in group if heir and heir.file is f}
        stale = []
        for file in group:
            if cached := stored.read(keys[file]):
                analysis.add(file, cached)
            else:
                stale.append(file)
        for start in range(0, len(stale), _FILES_AT_ONCE):
            if start:
                # Slither's objects form cycles, and the command line turns the collector off.
                gc.collect()
            batch = stale[start : start + _FILES_AT_ONCE]
            for file, facts in _fresh(builder, compiler, batch, analysis, progress, heir):
                analysis.add(file, facts)
                if isinstance(facts, FileFacts):
                    stored.write(plain[file], replace(facts, inherited=[]))
                    if keys[file] != plain[file]:
                        stored.write(keys[file], facts)
    return analysis


def _fresh(
    builder: Builder,
    compiler: Compiler,
    files: Sequence[SourceFile],
    analysis: Analysis,
    progress: Progress,
    heir: Declaration | None,
) -> Iterable[tuple[SourceFile, FileFacts | str]]:
    from concurrent.futures import ThreadPoolExecutor

    progress(f"Compiling {len(files)} of the files with {compiler}")
    with ThreadPoolExecutor(1) as pool:
        job = pool.submit(builder.compile, compiler, files, _code_only, AST_ONLY, analysis.failures)
        # Slither loads while the compiler runs.
        from solsum_ci.analysis.extraction import extract

        output = job.result()
    compiled = [file for file in files if file not in analysis.failures]
    if not compiled:
        return []
    progress("Analysing with Slither")
    return extract(output["sources"], compiler.version, compiled, builder.project, heir)


def _through_framework(
    builder: Builder,
    files: list[SourceFile],
    analysis: Analysis,
    progress: Progress,
    heir: Declaration | None,
) -> None:
    """Not cached: what a framework's build depends on is not known."""
    from solsum_ci.analysis.extraction import extract

    progress("Building with the project's framework")
    cause = "the framework does not build it."
    try:
        for version, sources in builder.framework_build:
            built = [file for file in files if file.path.as_posix() in sources]
            files = [file for file in files if file not in built]
            for file, facts in (
                extract(sources, version, built, builder.project, heir) if built else ()
            ):
                analysis.add(file, facts)
    except SolsumError as error:
        cause = str(error)
    analysis.failures |= dict.fromkeys(files, cause)


def _code_only(file: SourceFile) -> bytes:
    """So that faulty NatSpec costs no facts."""
    return file.code
