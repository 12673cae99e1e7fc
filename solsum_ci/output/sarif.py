"""Findings as SARIF 2.1.0, with the fields that GitHub code scanning requires."""

import hashlib
import json
import os
from pathlib import Path
from urllib.parse import quote

from solsum_ci import __version__
from solsum_ci.checking.baseline import entry_for
from solsum_ci.checking.findings import Finding, Report
from solsum_ci.git import work_tree
from solsum_ci.rules import RULES

_SCHEMA = "https://json.schemastore.org/sarif-2.1.0.json"


def write(report: Report) -> None:
    print(document(report))


def document(report: Report) -> str:
    rules = [
        {
            "id": rule.id,
            "shortDescription": {"text": rule.title},
            "fullDescription": {"text": rule.why},
            "help": {"text": f"{rule.why}\n\nFor example, write:\n{rule.right[0]}"},
            "defaultConfiguration": {"level": rule.severity},
        }
        for rule in RULES.values()
    ]
    root = work_tree(Path.cwd()) or Path.cwd()
    run = {
        "tool": {"driver": {"name": "solsum-ci", "version": __version__, "rules": rules}},
        "columnKind": "unicodeCodePoints",
        "results": [_result(finding, root) for finding in report.findings],
    }
    return json.dumps({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]})


def _result(finding: Finding, root: Path) -> dict[str, object]:
    line, column = finding.position
    entry = entry_for(finding, root)
    end = len(finding.target.file.line(line).decode(errors="replace").rstrip()) + 1
    region = {"startLine": line, "startColumn": column, "endLine": line}
    location = {
        "artifactLocation": {"uri": quote(os.fsencode(entry.path))},
        "region": region | {"endColumn": max(end, column)},
    }
    return {
        "ruleId": finding.rule.id,
        "level": finding.severity,
        # Unescaped brackets would be read as a link.
        "message": {"text": finding.labelled_message.replace("[", "\\[").replace("]", "\\]")},
        "locations": [{"physicalLocation": location}],
        "partialFingerprints": {
            "solsum/v1": hashlib.sha256(json.dumps(entry).encode()).hexdigest()
        },
    }
