"""The patched files while they are only in memory, and the edits that lead to them."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from solsum_ci.checking.engine import check
from solsum_ci.checking.findings import Finding
from solsum_ci.checking.workspace import Target, Workspace
from solsum_ci.edits.edit import Splice, apply, whole_lines
from solsum_ci.edits.proof import changes_only_comments
from solsum_ci.source.declarations import Declaration, SourceFile
from solsum_ci.source.parser import parse
from solsum_ci.writing.questions import Sentence

Place = tuple[Path, int]
"""A declaration by its file and position, which editing comments does not change."""


class Edit(NamedTuple):
    """All that changes above one declaration, in the bytes of the file as it was read."""

    target: Target
    declaration: Declaration
    splice: Splice
    sentences: list[Sentence]

    @property
    def text(self) -> str:
        """The lines that are new or changed."""
        return whole_lines(self.target.file.data, self.splice).text.decode()

    @property
    def origins(self) -> list[str]:
        return list(dict.fromkeys(sentence.origin for sentence in self.sentences))


def place_of(declaration: Declaration) -> Place:
    return declaration.file.path, declaration.position


def by_target(edits: Iterable[Edit]) -> dict[Target, list[Edit]]:
    groups = defaultdict(list)
    for edit in edits:
        groups[edit.target].append(edit)
    return groups


def patched_files(edits: Iterable[Edit]) -> dict[Target, bytes]:
    return {
        target: apply(target.file.data, [edit.splice for edit in own])
        for target, own in by_target(edits).items()
    }


class Draft:
    def __init__(self, workspace: Workspace, targets: list[Target]) -> None:
        self.workspace = workspace
        self.targets = self._originals = sorted(targets, key=lambda target: str(target.path))
        self._sentences: dict[Place, list[Sentence]] = defaultdict(list)

    def findings(self) -> list[Finding]:
        return check(self.targets).findings

    def change(self, splices: Mapping[Declaration, list[Splice]]) -> None:
        """Applies the splices of each file that they provably leave the same code."""
        by_file: dict[SourceFile, list[Splice]] = defaultdict(list)
        for declaration, own in splices.items():
            by_file[declaration.file] += own
        revised = []
        for target in self.targets:
            if target.file in by_file:
                data = apply(target.file.data, by_file[target.file])
                file = parse(target.file.path, data, target.project.layout.pinned_versions)
                if changes_only_comments(target.file.data, data) and not file.problem:
                    revised.append(file)
        if revised:
            self.workspace = self.workspace.revised(revised)
            self.targets = self.workspace.targets([target.path for target in self.targets])

    def credit(self, declaration: Declaration, sentences: Iterable[Sentence]) -> None:
        self._sentences[place_of(declaration)] += sentences

    def undo(self, declarations: Iterable[Declaration]) -> None:
        originals, splices = {target.file.path: target.file for target in self._originals}, {}
        for declaration in declarations:
            original = originals[declaration.file.path].declarations[declaration.position]
            splices[declaration] = [_above(declaration)._replace(text=_above(original).text)]
            self._sentences.pop(place_of(declaration), None)
        self.change(splices)

    def edits(self) -> list[Edit]:
        edits = []
        for old, new in zip(self._originals, self.targets, strict=True):
            if old.file is not new.file:
                for before, after in zip(old.file.declarations, new.file.declarations, strict=True):
                    if (text := _above(after).text) != _above(before).text:
                        splice = _above(before)._replace(text=text)
                        edits.append(Edit(old, before, splice, self._sentences[place_of(before)]))
        return edits


def _above(declaration: Declaration) -> Splice:
    """The stretch between the code before and the declaration: the only place that is edited."""
    start, end = declaration.gap_start, declaration.start
    return Splice(start, end, declaration.file.data[start:end])
