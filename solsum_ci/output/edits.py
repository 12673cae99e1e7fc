"""What `fix` shows: the diff, the edits as JSON, and the closing summary."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

from solsum_ci.checking.findings import Report, shown
from solsum_ci.output.json import finding_json
from solsum_ci.output.summary import counted, printable, unresolved_lines, without_facts_lines
from solsum_ci.output.text import print_styled
from solsum_ci.writing.result import Result

_COLOURS = {"+++": "bold", "---": "bold", "@@": "cyan", "+": "green", "-": "red"}
_ORIGINS = {
    "model": "the model",
    "repo": "the repo's own wording",
    "template": "templates",
    "facts": "the analysis",
    "llm": "the LLM",
    "repair": "repairs",
}


def print_diff(lines: Iterable[str]) -> None:
    print_styled(
        (line, next((style for start, style in _COLOURS.items() if line.startswith(start)), ""))
        for line in lines
    )


def edits_document(result: Result, remaining: Report) -> dict[str, Any]:
    edits = [
        {
            "path": shown(edit.target.path),
            "line": edit.target.file.line_of(edit.declaration.start),
            "declaration": edit.declaration.label,
            "text": edit.text,
            "origins": edit.origins,
            "sentences": [sentence._asdict() for sentence in edit.sentences if sentence.text],
        }
        for edit in result.edits
    ]
    findings = [finding_json(finding) for finding in remaining.findings]
    return {"version": 1, "edits": edits, "findings": findings, "notes": caveat_lines(result)}


def caveat_lines(result: Result) -> list[str]:
    """Why some files got less than they might have."""
    return [
        *without_facts_lines(result.without_facts),
        *(
            printable(f"Left {shown(target.path)} alone: {reason.rstrip('.')}.")
            for target, reason in result.left_alone.items()
        ),
        *map(printable, result.notes),
    ]


def changes_bytecode(result: Result) -> bool:
    return any(edit.target.project.layout.hashes_metadata for edit in result.edits)


def closing_lines(result: Result, remaining: Report, written: bool) -> list[str]:
    lines = [*caveat_lines(result), *unresolved_lines(remaining)]
    if result.edits:
        files = counted(len({edit.target for edit in result.edits}), "file")
        origins = Counter(origin for edit in result.edits for origin in edit.origins)
        sources = ", ".join(f"{n:,} from {_ORIGINS[origin]}" for origin, n in origins.most_common())
        lines.append(
            f"{'Wrote' if written else 'Would write'} {counted(len(result.edits), 'comment')} in "
            f"{files}, with text in {sources}. "
            f"Coverage {result.before.percent}% → {remaining.percent}%."
        )
    else:
        lines.append("Nothing to write.")
    if changes_bytecode(result):
        lines.append(
            "Comments are part of the metadata hash, so the bytecode and any CREATE2 addresses "
            "change. List deployed code under `frozen` in solsum.toml."
        )
    if remaining.baselined:
        lines.append(
            f"The baseline hides {remaining.baselined:,} more: use --no-baseline for those."
        )
    if remaining.findings:
        lines.append(f"For a person: {counted(len(remaining.findings), 'finding')}, listed above.")
    return lines
