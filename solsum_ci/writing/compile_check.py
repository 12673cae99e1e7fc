"""Compiles the patched files before any is written."""

from collections import defaultdict
from collections.abc import Mapping

from solsum_ci.analysis.compilation import Builder, Failures, Toolchain
from solsum_ci.checking.workspace import Target
from solsum_ci.source.declarations import SourceFile


def broken_by_patch(patched: Mapping[Target, bytes], toolchain: Toolchain) -> dict[Target, str]:
    """The files that compile as they are and would not once patched, with solc's message."""
    by_project = defaultdict(list)
    for target in patched:
        by_project[target.project].append(target)
    new = {target.file: data for target, data in patched.items()}

    def content(file: SourceFile) -> bytes:
        return new.get(file, file.data)

    broken: dict[Target, str] = {}
    for project, targets in by_project.items():
        builder = Builder(project, toolchain)
        after: Failures = {}
        before: Failures = {}
        for compiler, files in builder.group([target.file for target in targets], {}).items():
            # With no output asked for, solc still checks everything, NatSpec included.
            builder.compile(compiler, files, content, {}, after)
            failed = [file for file in files if file in after]
            builder.compile(compiler, failed, lambda file: file.data, {}, before)
        broken |= {t: after[t.file] for t in targets if t.file in after and t.file not in before}
    return broken
