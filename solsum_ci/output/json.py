"""Findings as JSON."""

import json
from typing import Any

from solsum_ci.checking.findings import Finding, Report, shown


def write(report: Report) -> None:
    print(json.dumps(document(report)))


def document(report: Report) -> dict[str, Any]:
    coverage = {
        "documented": report.documented,
        "total": report.total,
        "percent": report.percent,
        "unknown": report.unknown,
        "unresolved_imports": sorted(report.unresolved),
    }
    findings = [finding_json(finding) for finding in report.findings]
    return {"version": 1, "findings": findings, "coverage": coverage}


def finding_json(finding: Finding) -> dict[str, object]:
    line, column = finding.position
    return {
        "rule": finding.rule.id,
        "severity": finding.severity,
        "breaks_build": finding.fault.breaks_build,
        "path": shown(finding.target.path),
        "line": line,
        "column": column,
        "declaration": finding.label,
        "message": finding.fault.message,
    }
