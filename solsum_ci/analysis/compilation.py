"""Groups files by compiler and compiles them, so that a broken file costs only its importers."""

import json
import posixpath
from codecs import BOM_UTF8
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from solsum_ci.analysis.compilers import Compiler, found_compilers
from solsum_ci.errors import SolsumError
from solsum_ci.source.declarations import SourceFile
from solsum_ci.source.project import Project
from solsum_ci.source.versions import Version, allows, format_version, newest_allowed

Failures = dict[SourceFile, str]
Content = Callable[[SourceFile], bytes]
AST_ONLY = {"*": {"": ["ast"]}}


@dataclass
class Toolchain:
    """The compilers that the user named, and how to get one that is missing, if asked to."""

    named: list[Compiler]
    install: Callable[[Version], Compiler] | None = None
    trusts_node_modules: bool = True
    """False in CI, where a pull request's `package.json` decides what is there."""
    uses_framework: bool = False


class Builder:
    def __init__(self, project: Project, toolchain: Toolchain) -> None:
        self.project = project
        self.toolchain = toolchain
        self._closures: dict[SourceFile, list[SourceFile]] = {}

    @cached_property
    def _found(self) -> list[Compiler]:
        return found_compilers(self.project.layout.root, self.toolchain.trusts_node_modules)

    @cached_property
    def framework_build(self) -> list[tuple[Version, dict[str, Any]]]:
        from solsum_ci.analysis.framework import build_with_framework

        return build_with_framework(self.project.layout, self.project.unsaved())

    def closure(self, file: SourceFile) -> list[SourceFile]:
        if file not in self._closures:
            self._closures[file] = self.project.with_imports([file])
        return self._closures[file]

    def group(
        self, files: Iterable[SourceFile], failures: Failures
    ) -> dict[Compiler, list[SourceFile]]:
        groups = defaultdict(list)
        for file in files:
            try:
                groups[self._compiler_for(self.closure(file))].append(file)
            except SolsumError as error:
                failures[file] = str(error)
        return groups

    def compile(
        self,
        compiler: Compiler,
        files: Sequence[SourceFile],
        content: Content,
        selection: dict[str, Any],
        failures: Failures,
    ) -> dict[str, Any]:
        """The output for the files that compile. The others go into `failures`."""
        while files := [file for file in files if file not in failures]:
            units = {file.path.as_posix(): file for file in self.project.with_imports(files)}
            try:
                output: dict[str, Any] = json.loads(
                    compiler.run(self._request(compiler, units, content, selection))
                )
            except (SolsumError, ValueError) as error:
                failures.update(dict.fromkeys(files, f"{compiler} crashed: {error}"))
                break
            errors = [e for e in output.get("errors", []) if e["severity"] == "error"]
            if not errors:
                return output
            causes: dict[SourceFile | None, str] = {}
            for fault in errors:
                place = fault.get("sourceLocation", {})
                culprit = units.get(place.get("file"))
                where = (
                    culprit and f"{culprit.path.name}:{culprit.line_of(max(place['start'], 0))}: "
                )
                causes.setdefault(culprit, f"{compiler}: {where or ''}{fault['message']}")
            for file in files:
                if blamed := [other for other in (*self.closure(file), None) if other in causes]:
                    failures[file] = causes[blamed[0]]
        return {}

    def _compiler_for(self, closure: list[SourceFile]) -> Compiler:
        for file in closure:
            if file.problem:
                raise SolsumError(f"{file.path.name}: {file.problem.message}")
            if file.data.startswith(BOM_UTF8):
                raise SolsumError(
                    f"solc rejects the byte-order mark of {file.path.name}. Save it without one."
                )
            for statement in file.imports:
                if self.project.imported(file, statement) is None:
                    raise SolsumError(f"the import {statement.path} cannot be found.")
        pragmas = {pragma for file in closure for pragma in file.pragmas}
        pinned = self.project.layout.pinned_versions

        def best(compilers: list[Compiler]) -> Compiler | None:
            fitting = [c for c in compilers if all(allows(pragma, c.version) for pragma in pragmas)]
            return max(fitting, key=lambda c: (c.version in pinned, c.version), default=None)

        if compiler := best(self.toolchain.named) or best(self._found):
            return compiler
        wanted = newest_allowed(list(pragmas), pinned)
        if not all(allows(pragma, wanted) for pragma in pragmas):
            raise SolsumError("no known compiler fits its pragma together with its imports'.")
        if self.toolchain.install:
            self._found.append(self.toolchain.install(wanted))
            return self._found[-1]
        raise SolsumError(
            f"solc {format_version(wanted)} is not installed. Pass --install-solc, or run: "
            f"solc-select install {format_version(wanted)}"
        )

    def _request(
        self,
        compiler: Compiler,
        units: dict[str, SourceFile],
        content: Content,
        selection: dict[str, Any],
    ) -> dict[str, Any]:
        """Each import is remapped to the very file that our own resolver found."""
        remappings = set()
        for name, file in units.items():
            for statement in file.imports:
                asked, target = statement.path, self.project.imported(file, statement)
                if asked.startswith(("./", "../")):
                    asked = posixpath.normpath(posixpath.join(posixpath.dirname(name), asked))
                if target and asked != target.path.as_posix():
                    # A context ends at a colon, so one that holds any is left out.
                    context = "" if {":", "="} & set(name) else name
                    remappings.add(f"{context}:{asked}={target.path.as_posix()}")
        settings: dict[str, Any] = {"remappings": sorted(remappings), "outputSelection": selection}
        if compiler.version == (0, 8, 24):
            # The one release that knows transient storage but does not target it by default.
            settings["evmVersion"] = "cancun"
        sources = {name: {"content": content(file).decode()} for name, file in units.items()}
        return {"language": "Solidity", "sources": sources, "settings": settings}
