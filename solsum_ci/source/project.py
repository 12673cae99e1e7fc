"""A project's files, read on demand, and the names that each of them can see."""

from collections.abc import Iterable
from pathlib import Path

from solsum_ci.source.declarations import Declaration, Import, SourceFile
from solsum_ci.source.imports import ImportResolver
from solsum_ci.source.layout import Layout
from solsum_ci.source.parser import read_files

Symbol = Declaration | SourceFile


class Project:
    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        self.files: dict[Path, SourceFile] = {}
        self._resolver = ImportResolver(layout)
        self._targets: dict[tuple[SourceFile, str], SourceFile | None] = {}
        self._top_level: dict[SourceFile, dict[str, Declaration]] = {}
        self._lookups: dict[tuple[SourceFile, str], tuple[Symbol | None, list[str]]] = {}

    def file(self, path: Path) -> SourceFile:
        """`path` must be a real path, so that one file is never two."""
        if path not in self.files:
            (self.files[path],) = read_files([path], self.layout.pinned_versions)
        return self.files[path]

    def load(self, paths: Iterable[Path]) -> list[SourceFile]:
        """Quicker than `file` for many, and follows links."""
        real = [self._resolver.real_path(str(path)) for path in paths]
        unread = [path for path in dict.fromkeys(real) if path not in self.files]
        self.files.update(zip(unread, read_files(unread, self.layout.pinned_versions), strict=True))
        return [self.files[path] for path in real]

    def revised(self, files: Iterable[SourceFile]) -> "Project":
        """The same project with other contents for some files."""
        project = Project(self.layout)
        project.files = self.files | {file.path: file for file in files}
        return project

    def unsaved(self) -> list[SourceFile]:
        """The files whose content here is not what is on disk."""
        return [f for f in self.files.values() if not f.problem and f.path.read_bytes() != f.data]

    def imported(self, file: SourceFile, statement: Import) -> SourceFile | None:
        key = file, statement.path
        if key not in self._targets:
            path = self._resolver.resolve(statement.path, file.path)
            self._targets[key] = self.file(path) if path else None
        return self._targets[key]

    def with_imports(self, files: Iterable[SourceFile]) -> list[SourceFile]:
        """The files and all that they import, directly or not."""
        closure = list(dict.fromkeys(files))
        seen = set(closure)
        for file in closure:
            for statement in file.imports:
                if (target := self.imported(file, statement)) and target not in seen:
                    seen.add(target)
                    closure.append(target)
        return closure

    def lookup(self, file: SourceFile, name: str) -> tuple[Symbol | None, list[str]]:
        """What a name such as `M.I` means in a file. If nothing, the imports that may hold it."""
        symbol: Symbol | None = file
        missing: list[str] = []
        for part in name.split("."):
            if isinstance(symbol, SourceFile):
                if (symbol, part) not in self._lookups:
                    self._lookups[symbol, part] = self._search(symbol, part)
                symbol, missing = self._lookups[symbol, part]
            elif symbol:
                symbol = next((member for member in symbol.members if member.name == part), None)
        return symbol, missing

    def _search(self, file: SourceFile, name: str) -> tuple[Symbol | None, list[str]]:
        queue, missing = [(file, name)], []
        seen = set(queue)
        for current, wanted in queue:
            if current not in self._top_level:
                self._top_level[current] = {d.name: d for d in current.declarations if not d.parent}
            if found := self._top_level[current].get(wanted):
                return found, []
            for statement in current.imports:
                takes_all = not statement.symbols and not statement.alias
                if not (takes_all or wanted in statement.symbols or wanted == statement.alias):
                    continue
                target = self.imported(current, statement)
                if target is None or target.problem:
                    missing.append(statement.path)
                if target and wanted == statement.alias:
                    return target, []
                if target and (step := (target, statement.symbols.get(wanted, wanted))) not in seen:
                    seen.add(step)
                    queue.append(step)
        return None, missing
