"""Who overrides whom among a set of files."""

from collections import defaultdict
from collections.abc import Iterable

from solsum_ci.source.declarations import Declaration, SourceFile
from solsum_ci.source.hierarchy import Hierarchy


def overriders(
    files: Iterable[tuple[Hierarchy, SourceFile]],
) -> dict[Declaration, list[Declaration]]:
    """For each function, those that override it, directly or not. Getters are among them."""
    heirs = defaultdict(list)
    for hierarchy, file in files:
        for declaration in file.declarations:
            if declaration.parent and declaration.parent.bases:
                for base in hierarchy.all_overridden(declaration):
                    heirs[base].append(declaration)
    return dict(heirs)
