import re
from collections.abc import Iterator

from solsum_ci.rules.rule import Fault, Rule, Subject
from solsum_ci.source.declarations import Declaration, SourceFile
from solsum_ci.source.natspec import Comment
from solsum_ci.source.tags import KNOWN_TAGS

_OPENS_WITH_TAG = (
    rb"(?m)^(?://(?://+)?|/\*+|[ \t]*\*?)[ \t]*@(?:%b)\s" % "|".join(KNOWN_TAGS).encode()
)
_DISABLED_CODE = (
    rb"(?m)\b(?:function|event|error|modifier|constructor)\b ?[\w$]*\("
    rb"|[;{}](?<![\w$]\})\s*(?:\*/)?$"
)
_BANNER = r"[-=*#/~_]{3}"


def check(subject: Subject) -> Iterator[Fault]:
    declaration = subject.declaration
    doc = declaration.doc
    for offset in doc.cut_lines if doc else []:
        yield Fault("solc drops the words before the `@` on this line. Reword it.", offset)
    if len(declaration.comments) == bool(doc):
        return
    for comment in declaration.comments:
        if comment.style != "plain" and comment is not doc and _is_a_loss(comment):
            message = "solc keeps only the last doc comment and drops this one. Join the two."
            yield Fault(message, comment.start)
    if plain := tagged_plain_comments(declaration):
        message = "solc ignores tags in an ordinary comment. Begin it with `///` or `/**`."
        yield Fault(message, plain[0].start)


def check_file(file: SourceFile) -> Iterator[Fault]:
    for comment in file.header_comments:
        if any(tag.name in ("title", "notice") and not tag.implicit for tag in comment.tags):
            message = "solc drops docs above a pragma or an import. Move them to the contract."
            yield Fault(message, comment.start)


def tagged_plain_comments(declaration: Declaration) -> list[Comment]:
    """Ordinary comments with a tag, but for those that go with code that is commented out."""
    tagged = []
    for comment in declaration.comments:
        if comment.style == "plain":
            text = declaration.file.data[comment.start : comment.end]
            if b"@" in text and re.search(_OPENS_WITH_TAG, text):
                tagged.append(comment)
            if tagged and re.search(_DISABLED_CODE, text) and not re.match(_OPENS_WITH_TAG, text):
                tagged.clear()
    return tagged


def _is_a_loss(comment: Comment) -> bool:
    """A heading such as `/// === Events ===` is no loss."""
    return any(
        not tag.implicit or (len(tag.text.split()) > 1 and _is_sentence(tag.text))
        for tag in comment.tags
    )


def _is_sentence(text: str) -> bool:
    heading = text.isupper() or text.istitle() or re.search(_BANNER, text)
    return not heading and (len(text.split()) > 5 or text.rstrip().endswith("."))


RULE = Rule(
    "dropped-doc",
    "warning",
    "solc silently discards documentation",
    "Only the last doc comment before a declaration counts, and a blank or `//` line splits a "
    "`///` run in two. Tags in `//` and `/*` comments are not read, nor are docs above a pragma "
    "or an import, nor the words before an `@` on a line that opens with no tag.",
    wrong=[
        "/// @notice Opens the vent.\n\n/// @dev The vent sticks.\nfunction vent() external {}",
        "// @notice Opens the vent.\nfunction vent() external {}",
    ],
    right=[
        "/// @notice Opens the vent.\n///\n/// @dev The vent sticks.\nfunction vent() external {}"
    ],
    check=check,
    check_file=check_file,
)
