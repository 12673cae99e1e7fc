"""The baseline file, which hides a backlog. No line number is in it, so code may move."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from solsum_ci.checking.findings import Finding, Report, relative
from solsum_ci.checking.workspace import Target
from solsum_ci.errors import SolsumError
from solsum_ci.source.layout import read_text

BASELINE_NAME = "solsum-baseline.json"
_VERSION = 1


class Entry(NamedTuple):
    path: str
    signature: str
    rule: str
    parameter: str


def entry_for(finding: Finding, root: Path) -> Entry:
    signature = finding.declaration.signature if finding.declaration else ""
    # A formatter may spell `uint` out at any time.
    signature = re.sub(r"\b(u?int)\b", r"\g<1>256", signature)
    path = relative(finding.target.path, root)
    return Entry(path, signature, finding.rule.id, finding.fault.parameter)


def hide_baselined(report: Report) -> None:
    """Each finding is held against the baseline beside its file's config."""
    roots = {finding.target.config.root for finding in report.findings}
    baselines, kept = {root: read_baseline(root) for root in roots}, []
    for finding in report.findings:
        root = finding.target.config.root
        remaining = baselines[root]
        if remaining and remaining[entry := entry_for(finding, root)] and _may_hide(finding):
            remaining[entry] -= 1
            report.baselined += 1
        else:
            kept.append(finding)
    report.findings = kept


def read_baseline(root: Path) -> Counter[Entry]:
    path = root / BASELINE_NAME
    if not path.exists():
        return Counter()
    import json

    try:
        document = json.loads(read_text(path))
        if document["version"] != _VERSION:
            raise SolsumError(
                f"{path} has format version {document['version']}. Upgrade solsum-ci."
            )
        return Counter(Entry(**entry) for entry in document["findings"])
    except (ValueError, KeyError, TypeError) as error:
        raise SolsumError(f"{path} is damaged ({error}). Restore it, or delete it.") from error


def write_baseline(report: Report, checked: Sequence[Target], deep: bool = False) -> int:
    """Replaces the entries of the checked files, keeps the others', and returns how many remain."""
    paths = [target.path for target in checked if not target.file.problem]
    return sum(
        _write(root, [f for f in report.findings if f.target.config.root == root], paths, deep)
        for root in {target.config.root for target in checked}
    )


def _write(root: Path, findings: list[Finding], checked: list[Path], deep: bool) -> int:
    import json

    from solsum_ci.files import write_atomically

    replaced = {relative(path, root) for path in checked}
    entries = [
        entry
        for entry in read_baseline(root).elements()
        if (entry.path not in replaced or (entry.rule == "stale-doc" and not deep))
        and (root / entry.path).exists()
    ]
    entries += [entry_for(finding, root) for finding in findings if _may_hide(finding)]
    rows = ",".join(f"\n  {json.dumps(entry._asdict())}" for entry in sorted(entries))
    text = f'{{"version": {_VERSION}, "findings": [{rows}\n]}}\n'
    write_atomically(root / BASELINE_NAME, text.encode())
    return len(entries)


def _may_hide(finding: Finding) -> bool:
    return finding.rule.id != "syntax-error" and not finding.fault.breaks_build
