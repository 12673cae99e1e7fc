"""Finds a project's own sources, without its tests, scripts, mocks and dependencies."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from solsum_ci.errors import SolsumError
from solsum_ci.source.layout import BUILD_MARKERS, Layout, markers_in

_NEVER_OWN = (
    r"(?i)\..*|node_modules|dependencies|vendor|tests?|testing|mocks?|scripts?|(?:test|mock)[-_].*"
    r"|.*[-_](?:tests?|mocks?)"
)
_NOT_OWN_AT_ROOT = frozenset(["lib", "out", "artifacts", "cache", "broadcast", "certora"])
_TEST_FILE = r".*\.[ts]\.sol|Mock[A-Z0-9].*|.*[a-z0-9]Mock(?:Upgradeable)?\.sol"


class Discovery:
    def __init__(self, root: Path, excluded: Callable[[Path], bool]) -> None:
        self._root = root
        self._excluded = excluded
        self._in_sources: dict[tuple[Path, Path], bool] = {}
        self._layouts: dict[Path, Layout | None] = {}

    def find(self, named: Sequence[Path], force_exclude: bool = False) -> list[Path]:
        """A named path is taken as it is; what lies below a named folder is sifted."""
        found: list[Path] = []
        ignored_in_root = _git_ignored(self._root) if force_exclude else set()
        for given in named:
            if not os.path.lexists(given):
                raise SolsumError(f"{given} does not exist.")
            path = Path(os.path.realpath(given.parent), given.name) if given.name else given
            path = path.resolve() if path.is_dir() else path
            if force_exclude and self._lies_outside(path, ignored_in_root):
                continue
            if path.is_dir():
                found += self._walk(path, force_exclude)
            elif path.suffix == ".sol":
                found.append(path)
            elif not force_exclude:
                raise SolsumError(f"{given} is not a Solidity file: its name must end in .sol.")
        return sorted(set(found), key=str)

    def _walk(self, start: Path, force_exclude: bool) -> Iterator[Path]:
        ignored = _git_ignored(start)
        start_excluded = not force_exclude and self._excluded(start)

        def keeps(path: Path, is_folder: bool) -> bool:
            if path in ignored or self._is_foreign(path, is_folder):
                return False
            return is_folder or (
                (start_excluded or not self._excluded(path))
                and self._is_in_sources(path.parent, start)
            )

        unlisted: list[OSError] = []
        for name, folders, files in os.walk(start, onerror=unlisted.append):
            folder = Path(name)
            folders[:] = [child for child in folders if keeps(folder / child, True)]
            paths = (folder / child for child in files if child.endswith(".sol"))
            yield from (path for path in paths if keeps(path, False))
        # Reading such a folder as a file fails too, which reports it with the cause.
        yield from (Path(error.filename) for error in unlisted)

    def _lies_outside(self, path: Path, ignored: set[Path]) -> bool:
        steps = [step for step in (path, *path.parents) if self._root in step.parents]
        return (
            self._excluded(path)
            or any(step in ignored or self._is_foreign(step, step.is_dir()) for step in steps)
            or (not path.is_dir() and not self._is_in_sources(path.parent, self._root))
        )

    def _is_foreign(self, path: Path, is_folder: bool) -> bool:
        if not is_folder:
            return bool(re.fullmatch(_TEST_FILE, path.name))
        layout = self._layout(path.parent)
        if layout and any(source.is_relative_to(path) for source in layout.source_folders):
            return False
        if layout and (path.name in _NOT_OWN_AT_ROOT or path in layout.library_folders):
            return True
        return bool(re.fullmatch(_NEVER_OWN, path.name)) or (path / ".git").is_file()

    def _is_in_sources(self, folder: Path, start: Path) -> bool:
        """Whether the folder lies in a source folder of its project, if that has any."""
        if (folder, start) not in self._in_sources:
            below_start = (folder, *folder.parents)[
                : max(0, len(folder.parts) - len(start.parts) + 1)
            ]
            layout = next(filter(None, map(self._layout, below_start)), None)
            sources = layout.source_folders if layout else []
            self._in_sources[folder, start] = not sources or any(
                map(folder.is_relative_to, sources)
            )
        return self._in_sources[folder, start]

    def _layout(self, folder: Path) -> Layout | None:
        if folder not in self._layouts:
            is_root = markers_in(folder) & BUILD_MARKERS
            self._layouts[folder] = Layout(folder) if is_root else None
        return self._layouts[folder]


def _git_ignored(folder: Path) -> set[Path]:
    from solsum_ci.git import listed_files, work_tree

    # From the top, since git fails on these options inside a folder that it ignores.
    options = "--others", "--ignored", "--exclude-standard", "--directory"
    return set(listed_files(work_tree(folder) or folder, *options))
