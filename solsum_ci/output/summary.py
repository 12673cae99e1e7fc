"""The closing lines that every format for people shares."""

import re

from solsum_ci.checking.findings import Report

_UNPRINTABLE = "[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]"


def printable(text: str) -> str:
    """Text from a repo, unable to move the cursor or to pass for a runner's command."""
    text = text if text.isprintable() else re.sub(_UNPRINTABLE, "\ufffd", text)
    return text.replace("##[", "##\u200b[")


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def unresolved_lines(report: Report) -> list[str]:
    if not report.unknown:
        return []
    names = printable(_first_few(sorted(report.unresolved), 10))
    return [
        f"Left out: {counted(report.unknown, 'declaration')} that may inherit docs from what "
        f"cannot be found: {names}. Install the dependencies or add a remapping."
    ]


def without_facts_lines(causes: dict[str, str]) -> list[str]:
    """One line for each cause."""
    by_cause: dict[str, list[str]] = {}
    for name, cause in causes.items():
        by_cause.setdefault(cause, []).append(name)
    return [
        printable(f"No facts for {_first_few(names, 3)}: {cause}")
        for cause, names in by_cause.items()
    ]


def _first_few(names: list[str], most: int) -> str:
    return ", ".join(names[:most]) + f" and {len(names) - most} more" * (len(names) > most)


def summary_lines(report: Report) -> list[str]:
    breaking = sum(finding.fault.breaks_build for finding in report.findings)
    found = counted(len(report.findings), "finding") if report.findings else "No findings"
    notes = [f"{breaking} that solc rejects"] * bool(breaking)
    notes += [f"{report.baselined:,} more in the baseline"] * bool(report.baselined)
    return [
        *unresolved_lines(report),
        f"{found} in {counted(report.files, 'file')}{''.join(f', {note}' for note in notes)}. "
        f"Coverage {report.percent}% ({report.documented:,} of {report.total:,}).",
    ]
