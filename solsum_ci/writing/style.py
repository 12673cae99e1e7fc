"""The house style: learnt from the nearest comments, in the file and then in the repo."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

from solsum_ci.checking.workspace import Target
from solsum_ci.english.verbs import VERB_OF_THIRD_PERSON, VERBS
from solsum_ci.source.declarations import CONTRACT_KINDS, Declaration, SourceFile
from solsum_ci.source.layout import Layout, read_text
from solsum_ci.source.natspec import SUMMARY_TAGS, Comment, prose

_PRETTIER_CONFIGS = (".prettierrc*", "prettier.config.*", "package.json")
_NEAREST = 5
_HABITS_OF_A_KIND = ("summary_tag", "params", "returns", "title")


@dataclass(frozen=True)
class Style:
    delimiter: str = "line"
    summary_tag: str = "notice"
    """`notice`, `dev` or `none`."""
    params: bool = True
    returns: bool = True
    title: bool = False
    spacer: bool = False
    """An empty line between the summary and the `@param` tags."""
    voice: str = "third-person"
    full_stop: bool = True
    tag_full_stop: bool = True
    tag_capital: bool = True
    backticks: bool = True
    links: bool = False
    requirements: bool = False
    inheritdoc: bool = True
    facts: bool = True
    line_width: int = 120


class HouseStyle:
    def __init__(self, files: Iterable[SourceFile]) -> None:
        self._in_file: dict[tuple[str, Any, SourceFile], list[tuple[int, Any]]] = defaultdict(list)
        self._in_repo: dict[tuple[str, Any], Counter[Any]] = defaultdict(Counter)
        self._widths: dict[Path, int] = {}
        for file in files:
            for declaration in file.declarations:
                if (doc := declaration.doc) and doc.tags:
                    for habit, value in _habits(declaration, doc):
                        for group in _groups(declaration):
                            self._in_file[habit, group, file].append((declaration.start, value))
                            self._in_repo[habit, group][value] += 1

    def for_declaration(self, target: Target, declaration: Declaration) -> Style:
        layout = target.project.layout
        learnt = {field.name: self.habit(field.name, declaration) for field in fields(Style)}
        if layout.root not in self._widths:
            self._widths[layout.root] = _line_width(layout)
        learnt["line_width"] = self._widths[layout.root]
        formatter = _formatter(layout).get("docs_style")
        learnt["delimiter"] = formatter if formatter in ("line", "block") else learnt["delimiter"]
        known = {habit: value for habit, value in learnt.items() if value is not None}
        return Style(**known | target.config.style)

    def habit(self, habit: str, declaration: Declaration) -> Any:
        """None where the repo shows nothing."""
        groups = _groups(declaration)
        if habit not in _HABITS_OF_A_KIND:
            # Any comment in the file says more about these than the same kind in other files.
            groups.sort(key=lambda group: (habit, group, declaration.file) not in self._in_file)
        for group in groups:
            near = self._in_file.get((habit, group, declaration.file), [])
            middle = bisect_left(near, declaration.start, key=lambda entry: entry[0])
            around = near[max(0, middle - _NEAREST) : middle + _NEAREST]
            nearest = sorted(around, key=lambda entry: abs(entry[0] - declaration.start))
            votes: dict[Any, float] = defaultdict(float)
            for rank, (_, value) in enumerate(nearest[:_NEAREST]):
                votes[value] += 1 - rank / 10
            # The whole repo has a little more than one vote, so that one odd comment cannot rule.
            in_repo = self._in_repo.get((habit, group), Counter())
            for value, count in in_repo.items():
                votes[value] += 1.05 * count / in_repo.total()
            if votes:
                return max(votes, key=votes.__getitem__)
        return None


def _groups(declaration: Declaration) -> list[Any]:
    """The kinds of declaration to learn from, most alike first."""
    if declaration.kind in CONTRACT_KINDS:
        return ["contract", "any"]
    hidden = declaration.visibility in ("internal", "private")
    in_interface = bool(declaration.parent and declaration.parent.kind == "interface")
    kind = declaration.kind
    return [(kind, hidden, in_interface), (kind, hidden), ("member", hidden), "any"]


def _habits(declaration: Declaration, doc: Comment) -> Iterator[tuple[str, Any]]:
    tags = [tag for tag in doc.tags if prose(tag.text)]
    names = {tag.name for tag in tags}
    raw = declaration.file.data[doc.start : doc.end].decode()
    if declaration.overrides or "inheritdoc" in names:
        yield "inheritdoc", "inheritdoc" in names
    if "inheritdoc" in names:
        yield "inheritdoc_delimiter", doc.style
        return
    summary = next((tag for tag in tags if tag.name in SUMMARY_TAGS), None)
    if summary is None:
        return
    text = prose(summary.text)
    yield "delimiter", doc.style
    yield "summary_tag", "none" if summary.implicit else summary.name
    yield "full_stop", text.endswith(".") or ". " in text or ".\n" in summary.text
    if declaration.kind in CONTRACT_KINDS:
        yield "title", "title" in names
    if declaration.kind not in ("variable", "enum", "struct"):
        if any(param.name for param in declaration.params):
            yield "params", "param" in names
        if declaration.returns:
            yield "returns", "return" in names
    first = text.split()[0].lower()
    if declaration.kind == "function" and (first in VERBS or first in VERB_OF_THIRD_PERSON):
        yield "voice", "imperative" if first in VERBS else "third-person"
    if values := [tag for tag in tags if tag.name == "param"]:
        yield "spacer", bool(re.search(r"(?m)^[ \t]*(?:///|\*)[ \t]*\r?\n.*@param", raw))
        yield "tag_full_stop", prose(values[0].text).endswith(".")
        yield "tag_capital", not prose(values[0].text)[0].islower()
    code = [re.escape(p.name) for p in declaration.params if re.search("_|.[A-Z]", p.name)]
    if "`" in text or (code and re.search(rf"\b(?:{'|'.join(code)})\b", text)):
        yield "backticks", "`" in text
    if mention := re.search(r"\bEmits (?:an? |the )?(\{)?", raw):
        yield "links", bool(mention[1])
    if condition := re.search(r"(Requirements:)|\b(?:Reverts|Throws) (?:if|when|with)\b", raw):
        yield "requirements", bool(condition[1])


def _formatter(layout: Layout) -> dict[str, Any]:
    profiles = layout.foundry.get("profile")
    default = profiles.get("default") if isinstance(profiles, dict) else None
    tables = [layout.foundry.get("fmt"), default.get("fmt") if isinstance(default, dict) else None]
    return {key: v for table in tables if isinstance(table, dict) for key, v in table.items()}


def _line_width(layout: Layout) -> int:
    if isinstance(width := _formatter(layout).get("line_length"), int):
        return width
    for path in (path for name in _PRETTIER_CONFIGS for path in sorted(layout.root.glob(name))):
        text = read_text(path)
        for_solidity = text.partition(".sol")[2]
        for part in (for_solidity, text):
            if match := re.search(r"""printWidth["']?\s*[:=]\s*(\d{2,3})\b""", part):
                return int(match[1])
    return Style.line_width
