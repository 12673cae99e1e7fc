from collections.abc import Iterator

from solsum_ci.rules.rule import Fault, Rule, Subject
from solsum_ci.source.natspec import prose
from solsum_ci.source.tags import KNOWN_TAGS, is_checked

_TAGS_WITH_TEXT = tuple(tag for tag in KNOWN_TAGS if tag != "inheritdoc")
_OPENERS = tuple(f"@{tag}" for tag in KNOWN_TAGS)


def check(subject: Subject) -> Iterator[Fault]:
    declaration = subject.declaration
    for tag in declaration.tags:
        if tag.malformed:
            if is_checked(declaration) or subject.own_tags("param"):
                what = f"`@param {tag.param}`" if tag.param else f"`@{tag.name}`"
                message = f"{what} has no description. Begin one on the same line."
                yield Fault(message, tag.start, tag.param, is_checked(declaration))
        elif tag.name in _TAGS_WITH_TEXT and not tag.implicit:
            text = prose(tag.text) if tag.name == "return" else tag.text.lstrip("* \t")
            if text.startswith(_OPENERS) and b"\n" in declaration.file.data[tag.start : tag.end]:
                message = f"`@{tag.name}` is empty and swallows the next tag. Fill or remove it."
                yield Fault(message, tag.start, f"@{tag.name}")
            elif not text or (tag.name == "return" and _is_return_name(text, subject)):
                message = f"`@{tag.name}` has no description. Write one or remove the tag."
                yield Fault(message, tag.start, tag.param or text or f"@{tag.name}")


def _is_return_name(text: str, subject: Subject) -> bool:
    return any(text == value.name for value in subject.docs.returns or [])


RULE = Rule(
    "empty-description",
    "warning",
    "A tag has no text",
    "solc rejects a `@param` without text on its line. Other empty tags compile, and take the "
    "next line for their text even if that is a tag.",
    wrong=["/// @notice Loads pots.\n/// @param pots\nfunction load(uint256 pots) external {}"],
    right=[
        "/// @notice Loads pots.\n/// @param pots How many pots.\n"
        "function load(uint256 pots) external {}"
    ],
    check=check,
)
