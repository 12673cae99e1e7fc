from collections.abc import Iterator

from solsum_ci.rules.rule import Fault, Rule, Subject
from solsum_ci.source.declarations import Declaration, SourceFile
from solsum_ci.source.natspec import Tag
from solsum_ci.source.tags import KNOWN_TAGS, tag_is_legal
from solsum_ci.source.versions import format_version


def check(subject: Subject) -> Iterator[Fault]:
    declaration = subject.declaration
    for tag in declaration.tags:
        if not tag_is_legal(declaration, tag.name):
            yield Fault(_explain(tag, declaration), tag.start, f"@{tag.name}", breaks_build=True)
        elif subject.levels.get(tag.name) == "forbidden" and tag.text.strip():
            message = f"The policy forbids `@{tag.name}` on this {declaration.kind}. Remove it."
            yield Fault(message, tag.start, f"@{tag.name}")


def check_file(file: SourceFile) -> Iterator[Fault]:
    for offset in file.misplaced_docs:
        version = format_version(file.version)
        message = f"solc {version} allows no doc comment here. Use `//`."
        yield Fault(message, offset, breaks_build=True)


def _explain(tag: Tag, declaration: Declaration) -> str:
    compiler = f"solc {format_version(declaration.file.version)}"
    if tag.implicit:
        return f"Untagged text is a `@notice`, which {compiler} rejects here. Begin it with `@dev`."
    if tag.name in KNOWN_TAGS:
        remedy = "Use `@dev`." if tag.name in ("notice", "title") else "Remove it."
        return f"{compiler} rejects `@{tag.name}` on this {declaration.kind}. {remedy}"
    if tag.name.startswith("custom"):
        return f"{compiler} rejects `@{tag.name}`. From 0.8.2, write `@custom:` and a-z or `-`."
    from difflib import get_close_matches

    if close := get_close_matches(tag.name.lower(), KNOWN_TAGS, n=1, cutoff=0.7):
        return f"`@{tag.name}` is not a tag. Write `@{close[0]}`."
    return (
        f"solc reads `@{tag.name}` as a tag and rejects it. Use `@custom:name`, or, if it is "
        "prose, move it to a line that opens with a tag."
    )


RULE = Rule(
    "invalid-tag",
    "error",
    "A tag is not allowed here",
    "solc rejects unknown tags, and known ones on the wrong kind of declaration. On a line that "
    "does not open with a tag, any `@` starts one. Tags that the policy forbids are reported too.",
    wrong=[
        "/// @notice Opens the vent, as set out\n/// in the @pottery/vents package.\n"
        "function vent() external {}",
        "/// @notice Opens the vent.\n/// @audit Who may call this?\nfunction vent() external {}",
    ],
    right=[
        "/// @notice Opens the vent, as set out in the @pottery/vents package.\n"
        "/// @custom:audit Who may call this?\nfunction vent() external {}"
    ],
    check=check,
    check_file=check_file,
)
