"""Findings as GitHub Actions annotations."""

from pathlib import Path

from solsum_ci.checking.findings import Report, relative
from solsum_ci.git import work_tree
from solsum_ci.output.summary import printable, summary_lines

_IN_MESSAGE = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_IN_PROPERTY = _IN_MESSAGE | str.maketrans({":": "%3A", ",": "%2C"})


def write(report: Report) -> None:
    root = work_tree(Path.cwd()) or Path.cwd()
    for finding in report.findings:
        line, column = finding.position
        path = printable(relative(finding.target.path, root).translate(_IN_PROPERTY))
        message = printable(finding.labelled_message.translate(_IN_MESSAGE))
        properties = f"file={path},line={line},col={column},title={finding.rule.id}"
        print(f"::{finding.severity} {properties}::{message}")
    print(*summary_lines(report), sep="\n")


def notice(text: str) -> None:
    print(f"::notice title=solsum-ci::{printable(text.translate(_IN_MESSAGE))}")
