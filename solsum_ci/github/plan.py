"""What a review is going to say. As JSON it crosses from a job without rights to one with them."""

import hashlib
import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, get_type_hints

from solsum_ci.checking.baseline import entry_for
from solsum_ci.checking.findings import Report, relative
from solsum_ci.edits.edit import Splice, by_lines, split_lines
from solsum_ci.errors import SolsumError
from solsum_ci.writing.draft import by_target
from solsum_ci.writing.result import Result

_VERSION = 1
MAX_PLAN_BYTES = 8 * 2**20


@dataclass
class Item:
    path: str
    line: int
    declaration: str
    key: str
    """What it is about, in terms that survive a push."""

    @property
    def fingerprint(self) -> str:
        return hashlib.sha256(json.dumps([self.path, self.key]).encode()).hexdigest()[:20]


@dataclass
class Suggestion(Item):
    """Puts `text` in place of `removed` lines, from `line` on."""

    removed: int
    text: str
    origins: str

    def splice(self, data: bytes) -> Splice:
        lines = split_lines(data)
        start = sum(map(len, lines[: self.line - 1]))
        end = start + sum(map(len, lines[self.line - 1 : self.line - 1 + self.removed]))
        return Splice(start, end, self.text.encode())


@dataclass
class Remark(Item):
    """A finding that needs a person."""

    rule: str
    message: str


@dataclass
class ReviewPlan:
    number: int
    head_sha: str
    scope: str
    """Tells apart the reviews of several jobs on one pull request."""
    total: int
    documented_before: int
    documented_after: int
    suggestions: list[Suggestion]
    remarks: list[Remark]

    def save(self, path: Path) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps({"version": _VERSION, **asdict(self)}, indent=1), "utf-8")


def make_plan(
    result: Result, after: Report, top: Path, number: int, head: str, scope: str
) -> ReviewPlan:
    suggestions = []
    for target, edits in by_target(result.edits).items():
        file = target.file
        for index, (start, end, text) in by_lines(file.data, [e.splice for e in edits]).items():
            declaration, origins = edits[index].declaration, ", ".join(edits[index].origins)
            place = relative(file.path, top), file.line_of(start), declaration.label
            removed = len(split_lines(file.data[start:end]))
            suggestions.append(
                Suggestion(*place, declaration.signature, removed, text.decode(), origins)
            )
    remarks = []
    for finding in after.findings:
        key = " ".join(entry_for(finding, top)[1:])
        place = relative(finding.target.file.path, top), finding.position[0], finding.label
        remarks.append(Remark(*place, key, finding.rule.id, finding.fault.message))
    before = result.before
    return ReviewPlan(
        number, head, scope, before.total, before.documented, after.documented, suggestions, remarks
    )


def load_plan(path: Path) -> ReviewPlan:
    """Checks the form alone. What the plan says is still untrusted."""
    try:
        if path.stat().st_size > MAX_PLAN_BYTES:
            raise ValueError(f"it is over {MAX_PLAN_BYTES >> 20} MB")
        values = json.loads(path.read_bytes())
        if values.pop("version") != _VERSION:
            raise ValueError("another version of solsum-ci wrote it")
        values["suggestions"] = [_checked(Suggestion(**item)) for item in values["suggestions"]]
        values["remarks"] = [_checked(Remark(**item)) for item in values["remarks"]]
        plan: ReviewPlan = _checked(ReviewPlan(**values))
        return plan
    except (OSError, ValueError, TypeError, KeyError, AttributeError, RecursionError) as error:
        raise SolsumError(
            f"The plan {path} cannot be used: {type(error).__name__}: {error!s:.200}"
        ) from error


def _checked(record: Any) -> Any:
    for name, expected in get_type_hints(type(record)).items():
        value = getattr(record, name)
        if expected in (int, str) and type(value) is not expected:
            raise TypeError(f"`{name}` must be {expected.__name__}")
        if expected is str:
            value.encode()
        elif expected is int and not (name == "line") <= value < 2**31:
            raise ValueError(f"`{name}` is out of range")
    return record
