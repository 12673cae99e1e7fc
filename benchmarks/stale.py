"""`stale-doc` on real packages: `python -m benchmarks.stale`.

Lists what it finds as they are, for reading, and then how many seeded faults it catches.
"""

import json
import os
import random
import re
import tempfile
from collections import Counter, defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import Any

from benchmarks.packages import MODULES, PACKAGES, copy_package, use_all_compilers
from benchmarks.timing import solsum
from solsum_ci.checking.workspace import Workspace
from solsum_ci.edits.edit import Splice, apply
from solsum_ci.source.declarations import Declaration, SourceFile
from solsum_ci.source.natspec import SUMMARY_TAGS, Tag

_SEEDS_OF_A_KIND = 25
Seed = Callable[[Declaration], list[Splice]]


def _summary(function: Declaration) -> Tag | None:
    return next((tag for tag in function.tags if tag.name in SUMMARY_TAGS and tag.text), None)


def _saying(function: Declaration, sentence: str) -> Splice:
    """Puts the sentence first in the summary, or in a comment of its own."""
    if tag := _summary(function):
        start = function.file.data.index(
            tag.text.split()[0].encode(), tag.start + (not tag.implicit) * 5
        )
        return Splice(start, start, f"{sentence} ".encode())
    if function.doc:
        return Splice(function.doc.start, function.doc.end, f"/// @notice {sentence}".encode())
    return Splice(function.start, function.start, f"/// @notice {sentence}\n".encode())


def _claiming_new(keyword: str, sentence: str) -> Seed:
    """Declares an event or an error that nothing uses, and has the function claim it."""

    def seed(function: Declaration) -> list[Splice]:
        changes_state = function.mutability not in ("view", "pure")
        if not function.has_code or not function.tags or (keyword == "event" and not changes_state):
            return []
        name = f"Seeded{function.position}In{function.parent.name if function.parent else ''}"
        declared = f"\n{keyword} {name}();".encode()
        return [_saying(function, sentence % name), Splice(function.end, function.end, declared)]

    return seed


def _lost_guard(function: Declaration) -> list[Splice]:
    """Takes away its `only…` modifier, and has the comment say that it is restricted."""
    header = function.file.code[function.name_start : function.body_start or function.name_start]
    guards = list(
        re.finditer(rb"\bonly(?!Proxy|Initializing|WhenUnlocked)[A-Z]\w*(\([^{]*?\)+)?", header)
    )
    if len(guards) != 1 or not function.is_public:
        return []
    start, end = (function.name_start + offset for offset in guards[0].span())
    return [Splice(start, end, b""), _saying(function, "Only the owner can call this.")]


def _renamed_parameter(function: Declaration) -> list[Splice]:
    """Renames a parameter in the code and its `@param`, but not in the summary."""
    summary, data, doc = _summary(function), function.file.data, function.doc
    quoted = [
        p.name
        for p in function.params
        if summary and len(p.name) > 1 and f"`{p.name}`" in summary.text
    ]
    if not quoted or not doc:
        return []
    name = re.escape(quoted[0].encode())
    code = re.compile(rb"(?<![\w$.])%b(?![\w$]|:[^=])" % name).finditer(
        function.file.code, function.start, function.end
    )
    tags = re.compile(rb"(?<=@param )%b\b" % name).finditer(data, doc.start, doc.end)
    return [Splice(*match.span(), b"givenInput") for match in (*code, *tags)]


def _copied_summary(function: Declaration) -> list[Splice]:
    """Gives it the summary of the function before it."""
    members = function.parent.members if function.parent else []
    before = (
        members[members.index(function) - 1]
        if members[1:] and function is not members[0]
        else function
    )
    ours, theirs = _summary(function), _summary(before)
    if not ours or not theirs or before.kind != "function" or before.name == function.name:
        return []
    if (
        ours.text == theirs.text
        or function.doc is None
        or before.doc is None
        or function.doc.style != before.doc.style
    ):
        return []
    return [Splice(ours.start, ours.end, function.file.data[theirs.start : theirs.end])]


_SEEDS: dict[str, Seed] = {
    "event": _claiming_new("event", "Emits a {%s} event."),
    "error": _claiming_new("error", "Reverts with `%s` on bad input."),
    "restriction": _lost_guard,
    "identifier": _renamed_parameter,
    "copy": _copied_summary,
}


def stale_findings(folder: Path) -> list[dict[str, Any]]:
    output = solsum("check", "--deep", "--format=json", folder=folder).output
    return [
        f for f in json.loads(output.partition("\n")[0])["findings"] if f["rule"] == "stale-doc"
    ]


def seed_faults(folder: Path, seed: int) -> dict[tuple[str, str], str]:
    workspace = Workspace.around([folder])
    files = [target.file for target in workspace.targets(workspace.find([folder]))]
    functions = [
        d for file in files for d in file.declarations if d.kind == "function" and d.parent
    ]
    random.Random(seed).shuffle(functions)
    splices: dict[SourceFile, list[Splice]] = defaultdict(list)
    seeded, taken = {}, set[tuple[SourceFile, int]]()
    for kind, make in reversed(_SEEDS.items()):
        fitting = [
            (f, own) for f in functions if (f.file, f.position) not in taken and (own := make(f))
        ]
        for function, own in fitting[:_SEEDS_OF_A_KIND]:
            if (function.file, function.position) not in taken:
                # Neighbours stay as they are, so that one seed does not undo another.
                taken.update((function.file, function.position + step) for step in (-1, 0, 1))
                splices[function.file] += own
                seeded[os.path.relpath(function.file.path, folder), function.label] = kind
    for file, own in splices.items():
        file.path.write_bytes(apply(file.data, own))
    return seeded


def main() -> None:
    use_all_compilers()
    caught, total = Counter[str](), Counter[str]()
    with tempfile.TemporaryDirectory() as scratch:
        for name in PACKAGES:
            folder = copy_package(MODULES / name, Path(scratch).resolve())
            for finding in stale_findings(folder):
                print(name, "{path}:{line} {declaration}: {message}".format_map(finding))
            seeded = seed_faults(folder, seed=1)
            found = {
                (finding["path"], finding["declaration"]) for finding in stale_findings(folder)
            }
            total.update(seeded.values())
            caught.update(kind for place, kind in seeded.items() if place in found)
    for kind in _SEEDS:
        print(f"{kind}: {caught[kind]} of {total[kind]} caught")
    print(f"all: {caught.total()} of {total.total()}, {caught.total() / total.total():.0%}")


if __name__ == "__main__":
    main()
