"""Which policy a repo already lives up to."""

from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean

from solsum_ci.checking.workspace import Target

_HABIT = 0.9
_FEWEST_SAMPLES = 5
_OPT_IN = ("function.internal", "function.private", "variable.public", "struct", "enum")


def fitting_config(targets: Sequence[Target]) -> dict[str, object]:
    """Asks for what nine in ten of the repo's declarations have already."""
    samples: dict[str, list[bool]] = defaultdict(list)
    for target in targets:
        for declaration in target.file.declarations:
            subject, kind = target.subject(declaration), declaration.kind
            selector = f"{kind}.{declaration.visibility}" if declaration.visibility else kind
            samples[selector].append(subject.has_summary)
            if subject.needs_summary and subject.has_summary:
                tags = {tag.name for tag in subject.docs.tags}
                samples["tags"] += ["param" in tags] * any(p.name for p in declaration.params)
                samples["tags"] += ["return" in tags] * bool(declaration.returns)
    habits = {
        name
        for name, seen in samples.items()
        if len(seen) >= _FEWEST_SAMPLES and fmean(seen) >= _HABIT
    }
    return {
        "preset": "strict" if "tags" in habits else "default",
        "documented": [selector for selector in _OPT_IN if selector in habits],
    }
