"""The files that a command works on, each with its project and its policy."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path

from solsum_ci.config import Config, find_config_root, load_config
from solsum_ci.errors import SolsumError
from solsum_ci.policy import Level, Policy, levels_for
from solsum_ci.rules.rule import Subject
from solsum_ci.source.declarations import Declaration, SourceFile
from solsum_ci.source.discovery import Discovery
from solsum_ci.source.hierarchy import Hierarchy
from solsum_ci.source.inheritance import Inheritance
from solsum_ci.source.layout import Layout, find_root
from solsum_ci.source.parser import parse
from solsum_ci.source.project import Project


class Target:
    """A file to check or edit. `path` is where it was found, which may be a link."""

    def __init__(
        self,
        path: Path,
        file: SourceFile,
        inheritance: Inheritance,
        policies: list[Policy],
        disabled: set[str],
    ) -> None:
        self.path = path
        self.inheritance = inheritance
        self.project = inheritance.hierarchy.project
        self.file = file
        self.disabled = disabled
        self._policies = policies
        self._levels: dict[tuple[str, str], dict[str, Level]] = {}

    def subject(self, declaration: Declaration) -> Subject:
        key = declaration.kind, declaration.visibility
        if key not in self._levels:
            self._levels[key] = levels_for(*key, self._policies)
        return Subject(declaration, self.inheritance.docs(declaration), self._levels[key])


class Workspace:
    def __init__(self, config: Config, preset: str | None = None) -> None:
        self.config = config
        self._preset = preset
        self._roots: dict[str, Path] = {}
        self._projects: dict[Path, Inheritance] = {}

    @classmethod
    def around(cls, paths: Sequence[Path], preset: str | None = None) -> "Workspace":
        """The config is the one above the current folder, or above paths that lie elsewhere."""
        root = find_config_root(Path.cwd())
        if paths:
            common = Path(os.path.commonpath([os.path.realpath(path) for path in paths]))
            theirs = find_config_root(common if common.is_dir() else common.parent)
            if not common.is_relative_to(root) or (theirs / "solsum.toml").exists():
                root = theirs
        return cls(load_config(root), preset)

    def find(self, paths: Sequence[Path], force_exclude: bool = False) -> list[Path]:
        config, here = self.config, Path.cwd()
        included = [path for path in config.include if path.is_relative_to(here)]
        starts = paths or included or [here]
        found = Discovery(config.root, config.excluded).find(starts, force_exclude)
        if force_exclude and config.include:
            return [path for path in found if any(map(path.is_relative_to, config.include))]
        if not found and not force_exclude:
            raise SolsumError(
                f"No Solidity sources in {', '.join(map(str, starts))}. Tests, scripts, mocks, "
                "dependencies and what git ignores are left out unless you name them."
            )
        return found

    def targets(self, paths: Sequence[Path]) -> list[Target]:
        """One for each file, however many links lead to it."""
        by_project: dict[Inheritance, list[Path]] = {}
        for path in paths:
            by_project.setdefault(self._project(path), []).append(path)
        by_file: dict[SourceFile, Target] = {}
        for inheritance, own in by_project.items():
            for path, file in zip(own, inheritance.hierarchy.project.load(own), strict=True):
                if file not in by_file or path == file.path:
                    policy = self.config.for_file(path, self._preset)
                    by_file[file] = Target(path, file, inheritance, *policy)
        return sorted(by_file.values(), key=lambda target: str(target.path))

    def revised(self, files: Sequence[SourceFile]) -> "Workspace":
        """The same workspace with other contents for some files, which stay as they are on disk."""
        workspace = Workspace(self.config, self._preset)
        workspace._roots = self._roots
        for root, inheritance in self._projects.items():
            project = inheritance.hierarchy.project.revised(files)
            workspace._projects[root] = Inheritance(Hierarchy(project))
        return workspace

    def with_contents(self, contents: Mapping[Path, bytes]) -> "Workspace":
        revised = [
            parse(target.file.path, contents[target.path], target.project.layout.pinned_versions)
            for target in self.targets(list(contents))
            if target.file.data != contents[target.path]
        ]
        return self.revised(revised)

    def surroundings(self, targets: Sequence[Target]) -> list[Target]:
        """The targets, and the other sources of their projects."""
        roots = dict.fromkeys(target.project.layout.root for target in targets)
        discovery = Discovery(self.config.root, self.config.excluded)
        others = self.targets([*discovery.find(list(roots)), *(target.path for target in targets)])
        return [target for target in others if not target.file.problem]

    def _project(self, path: Path) -> Inheritance:
        folder = os.path.dirname(path)
        if folder not in self._roots:
            self._roots[folder] = find_root(path.parent, self.config.root)
        root = self._roots[folder]
        if root not in self._projects:
            self._projects[root] = Inheritance(Hierarchy(Project(Layout(root))))
        return self._projects[root]
