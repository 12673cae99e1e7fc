"""Which lines a diff changes, and which declarations those belong to."""

import re
from bisect import bisect_left
from dataclasses import dataclass, field
from pathlib import Path

from solsum_ci.errors import SolsumError
from solsum_ci.git import git, listed_files, work_tree
from solsum_ci.source.declarations import CONTRACT_KINDS, Declaration

_HUNK_HEADER = re.compile(r"@@ -\d+(?:,\d+)? \+(\d{1,9})(?:,(\d{1,9}))? @@")
_END_OF_COMMENT = re.compile(r"-\s*//|.*\*/\s*$")


@dataclass
class FileChange:
    """Lines are numbered as in the new file."""

    hunks: list[range] = field(default_factory=list)
    lines: list[float] = field(default_factory=list)
    """The added lines, and `n + 0.5` for lines removed after line `n`."""
    whole: bool = False

    def touches(self, declaration: Declaration) -> bool:
        """A contract is touched by its comment and header only, not by its members."""
        file, doc = declaration.file, declaration.doc
        end = declaration.body_start if declaration.kind in CONTRACT_KINDS else declaration.end
        first = file.line_of(doc.start if doc else declaration.start)
        index = bisect_left(self.lines, first)
        last = file.line_of(end or declaration.start)
        return self.whole or (index < len(self.lines) and self.lines[index] <= last)


def read_patch(patch: str) -> FileChange:
    """Reads the hunks of one file's unified diff."""
    change, number = FileChange(), 0
    for line in patch.split("\n"):
        if header := _HUNK_HEADER.match(line):
            count = int(header[2] or 1)
            number = int(header[1]) + (count == 0)
            change.hunks.append(range(number, number + count))
        elif change.hunks and line[:1] in ("+", " "):
            if line[0] == "+":
                change.lines.append(number)
            number += 1
        elif change.hunks and line[:1] == "-":
            if change.lines[-1:] == [number]:
                change.lines.pop()
            # Removing a comment touches the declaration below it; removing other code does not.
            change.lines.append(number if _END_OF_COMMENT.match(line) else number - 0.5)
    change.lines.sort()
    return change


def changes_since(folder: Path, ref: str) -> dict[Path, FileChange]:
    """The work tree's Solidity against its merge base with `ref`, untracked files included."""
    top = work_tree(folder)
    if top is None:
        raise SolsumError(f"--since needs a git repository, and {folder} is not in one.")
    try:
        base = git(top, "merge-base", "--end-of-options", ref, "HEAD").strip()
    except SolsumError as error:
        raise SolsumError(
            f"No merge base of {ref} and HEAD ({error}). In a shallow clone, fetch more history."
        ) from error
    options = ["--no-ext-diff", "--no-textconv", "--no-color", "--find-renames", "--diff-filter=d"]
    fields = iter(git(top, "diff", *options, "--name-status", "-z", base).split("\0")[:-1])
    changes = {}
    for status in fields:
        names = [next(fields) for _ in range(2 if status[0] in "RC" else 1)]
        if names[-1].endswith(".sol"):
            patch = git(top, "diff", *options, "--text", "--unified=0", base, "--", *names)
            changes[top / names[-1]] = read_patch(patch)
    for path in listed_files(top, "--others", "--exclude-standard"):
        changes[path] = FileChange(whole=True)
    return changes
