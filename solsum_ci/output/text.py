"""Findings with source excerpts: coloured by rich on a terminal, plain otherwise."""

import os
import sys
from collections.abc import Iterable, Iterator

from solsum_ci.checking.findings import Finding, Report, shown
from solsum_ci.output.summary import printable, summary_lines

Styled = tuple[str, str]
_EXCERPT_WIDTH = 120
_COLOURS = {"error": "bold red", "warning": "bold yellow"}


def write(report: Report) -> None:
    parts = [part for finding in report.findings for part in excerpt(finding)]
    print_styled([*parts, *((f"{line}\n", "bold") for line in summary_lines(report))])


def print_styled(parts: Iterable[Styled]) -> None:
    if not sys.stdout.isatty() or os.environ.get("NO_COLOR"):
        sys.stdout.write("".join(text for text, _ in parts))
        return
    from rich.console import Console
    from rich.text import Text

    Console(soft_wrap=True).print(Text.assemble(*parts), end="")


def finding_line(finding: Finding) -> str:
    return "".join(text for text, _ in _heading(finding)).rstrip()


def _heading(finding: Finding) -> Iterator[Styled]:
    line, column = finding.position
    path = printable(shown(finding.target.path))
    # A line that opens with `::` is a command to a GitHub runner.
    yield f"{'./' * path.lstrip().startswith(':')}{path}:{line}:{column}: ", "bold"
    yield f"{finding.severity}[{finding.rule.id}] ", _COLOURS[finding.severity]
    if finding.label:
        yield f"{printable(finding.label)}: ", "cyan"
    yield printable(finding.fault.message), ""
    yield " (breaks the build)\n" if finding.fault.breaks_build else "\n", "red"


def excerpt(finding: Finding) -> Iterator[Styled]:
    yield from _heading(finding)
    file, (line, _) = finding.target.file, finding.position
    start = max(file.line_starts[line - 1], finding.offset - _EXCERPT_WIDTH // 2)
    before = file.data[start : finding.offset].decode(errors="ignore").expandtabs(4)
    after = file.data[finding.offset : finding.offset + _EXCERPT_WIDTH].decode(errors="ignore")
    if after := printable(after.partition("\n")[0].rstrip().expandtabs(4)):
        named = finding.declaration if finding.fault.offset is None else None
        width = len(named.name) if named and after.startswith(named.name) else len(after)
        yield f"{line:5} | ", "dim"
        yield f"{printable(before)}{after}\n", ""
        yield f"{'':5} | ", "dim"
        yield f"{' ' * len(before)}{'^' * width}\n", _COLOURS[finding.severity]
    yield "\n", ""
