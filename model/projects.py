"""Finds the projects in a folder of Solidity."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from solsum_ci.source.declarations import SourceFile
from solsum_ci.source.parser import read_files


class CorpusProject(NamedTuple):
    owner: str
    paths: list[Path]
    name: str

    def read(self) -> list[SourceFile]:
        return [file for file in read_files(self.paths) if not file.problem]


def find_projects(folder: Path) -> Iterator[CorpusProject]:
    """The layout is `OWNER/PROJECT/…`. A file right under `OWNER` is a project of its own."""
    for entry in sorted(folder.glob("*/*")):
        paths = sorted(entry.rglob("*.sol")) if entry.is_dir() else [entry]
        if paths := [path for path in paths if path.suffix == ".sol" and path.is_file()]:
            yield CorpusProject(entry.parent.name, paths, f"{entry.parent.name}/{entry.name}")
