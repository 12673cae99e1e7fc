"""The noise of `check`, and how `fix` keeps the house style: `python -m benchmarks.style`."""

import random
import tempfile
from collections import Counter
from pathlib import Path

from benchmarks.packages import MODULES, PACKAGES, copy_package
from benchmarks.timing import solsum
from solsum_ci.checking.engine import check
from solsum_ci.checking.workspace import Target, Workspace
from solsum_ci.edits.edit import Splice, apply
from solsum_ci.source.declarations import Declaration
from solsum_ci.source.natspec import SUMMARY_TAGS


def read(folder: Path) -> list[Target]:
    workspace = Workspace.around([folder])
    return workspace.targets(workspace.find([folder]))


def form(declaration: Declaration) -> tuple[str, str]:
    """The delimiter, and the tag that gives the summary."""
    tags = [tag for tag in declaration.tags if tag.name in (*SUMMARY_TAGS, "inheritdoc")]
    first = next((tag for tag in tags if tag.name == "inheritdoc"), tags[0] if tags else None)
    tag = "" if first is None else "none" if first.implicit else first.name
    return declaration.doc.style if declaration.doc else "", tag


def has_params(declaration: Declaration) -> bool:
    return any(tag.name == "param" for tag in declaration.tags)


def compare(folder: Path) -> Counter[str]:
    """Removes half of the comments, has them written again, and counts the agreements."""
    targets, chance, removed = read(folder), random.Random(1), []
    for target in targets:
        gone = [
            (d, d.doc)
            for d in target.file.declarations
            if d.doc and form(d)[1] and chance.random() < 0.5
        ]
        removed += [declaration for declaration, _ in gone]
        # Any doc comment above would take the place of the removed one.
        splices = [
            Splice(c.start, c.end, b"") for d, _ in gone for c in d.comments if c.style != "plain"
        ]
        target.path.write_bytes(apply(target.file.data, splices))
    solsum("fix", "--writer=template", folder=folder, SOLSUM_SOLC="")
    files, counts = {target.file.path: target.file for target in read(folder)}, Counter[str]()
    for old in removed:
        new = files[old.file.path].declarations[old.position]
        if new.doc:
            counts.update({"written": 1, "same form": int(form(old) == form(new))})
            if any(param.name for param in old.params):
                counts.update(
                    {"with parameters": 1, "same use": int(has_params(old) == has_params(new))}
                )
    return counts


def main() -> None:
    print("| Package | Flagged by `default` | Same delimiter and tag | Same use of `@param` |")
    print("|---|---|---|---|")
    total = Counter[str]()

    def agreement(counts: Counter[str]) -> str:
        pairs = ("same form", "written"), ("same use", "with parameters")
        return " | ".join(
            f"{counts[part] / counts[whole]:.1%} of {counts[whole]}" for part, whole in pairs
        )

    with tempfile.TemporaryDirectory() as scratch:
        for name in PACKAGES:
            folder = copy_package(MODULES / name, Path(scratch).resolve())
            report = check(read(folder))
            flagged = len({finding.declaration for finding in report.findings})
            total += (counts := compare(folder))
            print(
                f"| {name} | {flagged / report.total:.1%} of {report.total} | {agreement(counts)} |"
            )
    print(f"| all | | {agreement(total)} |")


if __name__ == "__main__":
    main()
