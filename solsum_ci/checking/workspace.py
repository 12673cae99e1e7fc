"""The files that a command works on, each with its project and its policy."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path

from solsum_ci.config import CONFIG_NAME, Config, find_config_root, load_config
from solsum_ci.errors import SolsumError
from solsum_ci.policy import Level, levels_for
from solsum_ci.rules.rule import Subject
from solsum_ci.source.declarations import Declaration, SourceFile
from solsum_ci.source.discovery import Discovery
from solsum_ci.source.hierarchy import Hierarchy
from solsum_ci.source.inheritance import Inheritance
from solsum_ci.source.layout import Layout, find_root, markers_in
from solsum_ci.source.parser import parse
from solsum_ci.source.project import Project


class Target:
    """A file to check or edit. `path` is where it was found, which may be a link."""

    def __init__(
        self,
        path: Path,
        file: SourceFile,
        inheritance: Inheritance,
        config: Config,
        preset: str | None,
    ) -> None:
        self.path = path
        self.inheritance = inheritance
        self.project = inheritance.hierarchy.project
        self.file = file
        self.config = config
        self._policies, self.disabled = config.for_file(path, preset)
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
        self._configs = {str(config.root): config}
        self._projects: dict[Path, Inheritance] = {}

    @classmethod
    def around(cls, paths: Sequence[Path], preset: str | None = None) -> "Workspace":
        """The config is the one above the current folder, or above paths that lie elsewhere."""
        root = find_config_root(Path.cwd())
        if paths:
            common = Path(os.path.commonpath([os.path.realpath(path) for path in paths]))
            theirs = find_config_root(common if common.is_dir() else common.parent)
            if not common.is_relative_to(root) or (theirs / CONFIG_NAME).exists():
                root = theirs
        return cls(load_config(root), preset)

    def find(self, paths: Sequence[Path], force_exclude: bool = False) -> list[Path]:
        config, here = self.config, Path.cwd()
        included = [path for path in config.include if path.is_relative_to(here)]
        starts = paths or included or [here]
        found = Discovery(config.root, self._is_excluded).find(starts, force_exclude)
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
                    config = self._config_in(os.path.dirname(path))
                    by_file[file] = Target(path, file, inheritance, config, self._preset)
        return sorted(by_file.values(), key=lambda target: str(target.path))

    def revised(self, files: Sequence[SourceFile]) -> "Workspace":
        """The same workspace with other contents for some files, which stay as they are on disk."""
        workspace = Workspace(self.config, self._preset)
        workspace._roots, workspace._configs = self._roots, self._configs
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
        # A folder that is not marked as a project may be anything, such as a whole home folder.
        marked = {root for root in self._projects if markers_in(root)}
        roots = {
            t.project.layout.root if t.project.layout.root in marked else t.path.parent
            for t in targets
        }
        found = Discovery(self.config.root, self._is_excluded).find(sorted(roots))
        others = self.targets([*found, *(target.path for target in targets)])
        return [target for target in others if not target.file.problem]

    def _config_in(self, folder: str) -> Config:
        """In a monorepo, a package's own config takes the place of the one above."""
        if folder not in self._configs:
            if not folder.startswith(os.path.join(self.config.root, "")):
                return self.config
            has_own = os.path.exists(os.path.join(folder, CONFIG_NAME))
            self._configs[folder] = (
                load_config(Path(folder)) if has_own else self._config_in(os.path.dirname(folder))
            )
        return self._configs[folder]

    def _is_excluded(self, path: Path) -> bool:
        config = self._config_in(os.path.dirname(path))
        if config is self.config:
            return config.excluded(path)
        is_included = not config.include or any(map(path.is_relative_to, config.include))
        return self.config.excluded(path) or config.excluded(path) or not is_included

    def _project(self, path: Path) -> Inheritance:
        folder = os.path.dirname(path)
        if folder not in self._roots:
            self._roots[folder] = find_root(path.parent, self.config.root)
        root = self._roots[folder]
        if root not in self._projects:
            self._projects[root] = Inheritance(Hierarchy(Project(Layout(root))))
        return self._projects[root]
