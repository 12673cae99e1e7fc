from collections.abc import Iterator

from solsum_ci.rules.rule import Fault, Rule, Subject
from solsum_ci.source.natspec import says_something


def missing_tags(subject: Subject) -> list[str]:
    """The single tags that the policy requires and the docs lack."""
    wanted = [t for t in ("title", "author", "notice", "dev") if subject.levels[t] == "required"]
    said = {tag.name for tag in subject.docs.tags if says_something(tag)} if wanted else set()
    return [tag for tag in wanted if tag not in said]


def check(subject: Subject) -> Iterator[Fault]:
    if not subject.is_known:
        return
    kind, base = subject.declaration.kind, subject.docs.base
    if subject.needs_summary and not subject.has_summary:
        if base:
            yield Fault(f"It inherits no summary. Add a `@notice` to `{base.qualified_name}`.")
        elif subject.declaration.overrides:
            yield Fault(f"This {kind} has no summary and inherits none. Add `@inheritdoc` or one.")
        else:
            yield Fault(f"This {kind} has no summary. Add a `@notice` or `@dev`.")
    for tag in missing_tags(subject):
        if not subject.lacks_all_docs:
            yield Fault(f"This {kind} has no `@{tag}`. Add one.", parameter=f"@{tag}")


RULE = Rule(
    "missing-doc",
    "warning",
    "A declaration has no summary",
    "Wallets, explorers and generated docs show the summary. A `@notice`, a `@dev` or untagged "
    "text counts, and so does an inherited one. It also reports a missing `@title`, `@author`, "
    "`@notice` or `@dev` where the policy requires that tag.",
    wrong=["function vent() external {}"],
    right=["/// @notice Opens the vent.\nfunction vent() external {}"],
    check=check,
)
