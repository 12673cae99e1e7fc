"""Finds the file behind an import, as Foundry, Soldeer and Node's package managers lay it out."""

import os
import re
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from solsum_ci.source.layout import Layout

_REMAPPING = r"(?:([^:=]*):)?([^=]+)=(.*)"
_LIBRARY_DEPTH = 4


class Remapping(NamedTuple):
    context: str
    prefix: str
    target: str


def parse_remappings(lines: list[str], root: Path) -> list[Remapping]:
    """Contexts and targets come back absolute. Lines that are no remapping are passed over."""
    remappings = []
    for line in lines:
        if not line.lstrip().startswith("#") and (match := re.fullmatch(_REMAPPING, line.strip())):
            context, prefix, target = (part.strip() for part in match.groups(""))
            # Foundry supplies the slash that one of the two sides lacks.
            target += "/" if prefix.endswith("/") else ""
            context = context and os.path.normpath(root / context)
            remappings.append(Remapping(context, prefix, os.path.join(root, target)))
    return remappings


class ImportResolver:
    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._real_folders: dict[str, Path] = {}
        self._declared = parse_remappings(layout.remappings, layout.root)

    def resolve(self, imported: str, importer: Path) -> Path | None:
        for candidate in self._candidates(imported, importer):
            if os.path.isfile(candidate):
                return self.real_path(candidate)
        return None

    def real_path(self, path: str) -> Path:
        folder, name = os.path.split(path)
        if os.path.islink(path):
            return Path(os.path.realpath(path))
        if folder not in self._real_folders:
            self._real_folders[folder] = Path(os.path.realpath(folder))
        return self._real_folders[folder] / name

    def _candidates(self, imported: str, importer: Path) -> Iterator[str]:
        if imported.startswith(("./", "../")):
            yield os.path.normpath(os.path.join(importer.parent, imported))
            return
        root = self._layout.root
        yield from _remapped(imported, importer, self._declared)
        yield os.path.join(root, imported)
        yield from _remapped(imported, importer, self._automatic)
        # The importer's path is a real one, so this walk finds pnpm's packages too.
        for folder in dict.fromkeys([*importer.parents, root, *root.parents]):
            yield os.path.join(folder, "node_modules", imported)
        for folder in self._layout.library_folders:
            yield os.path.join(folder, imported)
        # A library's files import each other from the library's own root.
        for folder in importer.parents:
            if folder.parent.name in ("lib", "dependencies"):
                yield os.path.join(folder, imported)

    @cached_property
    def _automatic(self) -> list[Remapping]:
        """Foundry's remappings for each library, and those that the libraries declare."""
        remappings: list[Remapping] = []
        level = [self._layout]
        for _ in range(_LIBRARY_DEPTH):
            folders = [folder for layout in level for folder in layout.library_folders]
            level = [Layout(path) for folder in folders for path in sorted(folder.glob("*/"))]
            for library in level:
                name = library.root.name
                unversioned = re.sub(r"-v?\d+\.\d.*", "", name)
                for inner in (*library.setting("src"), "src", "contracts", ""):
                    target = os.path.join(library.root, inner, "")
                    remappings += [Remapping("", f"{n}/", target) for n in (name, unversioned)]
                remappings += parse_remappings(library.remappings, library.root)
        return remappings


def _remapped(imported: str, importer: Path, remappings: list[Remapping]) -> Iterator[str]:
    """The longest context comes first, then the longest prefix, as in solc."""
    fitting = [
        remapping
        for remapping in remappings
        if imported.startswith(remapping.prefix) and str(importer).startswith(remapping.context)
    ]
    for _, prefix, target in sorted(fitting, key=lambda r: (-len(r.context), -len(r.prefix))):
        yield target + imported[len(prefix) :]
