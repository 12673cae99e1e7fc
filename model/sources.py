"""Finds the projects in a folder, in an archive, or behind a list of addresses."""

import hashlib
import shutil
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

from solsum_ci.errors import SolsumError
from solsum_ci.source.declarations import SourceFile
from solsum_ci.source.parser import read_files

SOURCE_HELP = (
    "a folder laid out as OWNER/PROJECT/…, such a folder in an archive (data.tar.xz/train), "
    "or a .txt file of verified addresses"
)
_ONE_OWNER_IN = 20


class CorpusProject(NamedTuple):
    owner: str
    paths: list[Path]
    name: str

    def read(self) -> list[SourceFile]:
        return [file for file in read_files(self.paths) if not file.problem]


class Split(NamedTuple):
    train: list[CorpusProject]
    validation: list[CorpusProject]
    test: list[CorpusProject]


def find_projects(source: Path, store: Path) -> list[CorpusProject]:
    """What has to be unpacked or fetched is kept in `store`.

    A file right under `OWNER` is a project of its own.
    """
    projects = []
    for entry in sorted(_as_folder(source, store).glob("*/*")):
        paths = sorted(entry.rglob("*.sol")) if entry.is_dir() else [entry]
        if paths := [path for path in paths if path.suffix == ".sol" and path.is_file()]:
            owner = entry.parent.name
            projects.append(CorpusProject(owner, paths, f"{owner}/{entry.name}"))
    if not projects:
        raise SolsumError(f"No Solidity in {source}. A source is {SOURCE_HELP}.")
    return projects


def split_by_owner(
    projects: Iterable[CorpusProject], validation: list[CorpusProject], test: list[CorpusProject]
) -> Split:
    """An empty part gets a twentieth of the owners. No owner of those parts is trained on."""
    split, taken = Split([], [*validation], [*test]), {p.owner for p in (*validation, *test)}
    open_parts = {lot: part for lot, part in enumerate(split[1:]) if not part}
    for project in projects:
        if project.owner not in taken:
            lot = int(_digest(project.owner), 16) % _ONE_OWNER_IN
            open_parts.get(lot, split.train).append(project)
    return split


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:12]


def _as_folder(source: Path, store: Path) -> Path:
    file = next((path for path in (source, *source.parents) if path.is_file()), None)
    if file is None:
        return source
    folder = store / f"{file.name}-{_digest(str(file.resolve()))}"
    if file.suffix == ".txt":
        from model.etherscan import fetch_all

        fetch_all(file.read_text("utf-8-sig").split(), folder)
    elif not folder.exists():
        partial = folder.with_name(f"{folder.name}.partial")
        # A zip file takes no filter: its unpacker skips the paths that lead outside.
        options: dict[str, Any] = {} if file.suffix == ".zip" else {"filter": "data"}
        shutil.unpack_archive(file, partial, **options)
        partial.rename(folder)
    return folder / source.relative_to(file)
