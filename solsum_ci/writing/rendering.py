"""Renders a plan's sentences as tags, and places them in a new or an existing comment."""

import re
import textwrap
from collections.abc import Mapping
from pathlib import Path

from solsum_ci.edits.edit import Splice
from solsum_ci.english.verbs import VERB_OF_THIRD_PERSON
from solsum_ci.resources import render
from solsum_ci.source.declarations import Declaration
from solsum_ci.source.natspec import ENDS_RUNS_AT_CRLF, Comment, Tag
from solsum_ci.transformer.wording import SUMMARY, Slot
from solsum_ci.writing.fact_sentences import (
    Statements,
    caller_phrase,
    condition_phrase,
    custom_error,
)
from solsum_ci.writing.planning import Plan
from solsum_ci.writing.questions import Sentence

_TAG_ORDER = ("title", "author", "inheritdoc", "notice", "dev", "param", "return")
_OPENING_TAG = re.compile(r"@([a-z]+(?::[a-z-]+)?) ")
_NARROWEST_TEXT = 40


def harmless(text: str) -> str:
    """The text on one line, unable to end its comment, start a tag or speak to the compiler."""
    text = " ".join("".join(c if c.isprintable() else " " for c in text).split())
    text = text.replace("@", "(at)").replace("*/", "* /")
    return text.replace("SPDX-License-Identifier:", "SPDX license")


def tag_lines(
    plan: Plan, sentences: Mapping[Slot, Sentence], facts: Statements | None, templates: Path | None
) -> list[str]:
    """The new text: a tag, a paragraph or nothing on each line."""
    style = plan.style

    def worded(slot: Slot) -> str:
        text = harmless(sentences[slot].text)
        if slot in plan.copied:
            return text
        first, space, rest = text.partition(" ")
        if slot == SUMMARY and style.voice == "imperative" and plan.declaration.kind == "function":
            second = re.match(r"and (\w+)", rest)
            if second and second[1] in VERB_OF_THIRD_PERSON:
                rest = f"and {VERB_OF_THIRD_PERSON[second[1]]}{rest[second.end() :]}"
            first = VERB_OF_THIRD_PERSON.get(first.lower(), first)
            first = first[:1].upper() + first[1:]
        elif slot != SUMMARY and not style.tag_capital and first[1:] == first[1:].lower():
            first = first.lower()
        text = first + space + rest
        # Without backticks, a name that is a plain word would read as prose.
        text = text if style.backticks else re.sub(r"`(\w*(?:_|[a-z][A-Z])\w*)`", r"\1", text)
        return text + "." * (style.full_stop if slot == SUMMARY else style.tag_full_stop)

    def values(tag: str) -> list[tuple[str, str]]:
        return [(q.value.name, worded(q.slot)) for q in plan.questions if q.slot.tag == tag]

    text = render(
        "natspec.jinja",
        templates,
        name=plan.declaration.name,
        kind=plan.declaration.kind,
        style=style,
        inheritdoc=plan.inheritdoc,
        title=plan.title,
        summary_tag=plan.summary_tag,
        summary=worded(SUMMARY) if SUMMARY in sentences else "",
        params=values("param"),
        returns=values("return"),
        always_reverts=bool(facts and facts.always_reverts),
        callers=[caller_phrase(group) for group in facts.guards] if facts else [],
        reverts=[(custom_error(r), condition_phrase(r.condition)) for r in facts.reverts]
        if facts
        else [],
        events=facts.events if facts else [],
    )
    lines = []
    for line in text.strip().split("\n"):
        opening = _OPENING_TAG.match(line.strip())
        prefix = opening[0] if opening else ""
        lines.append(prefix + harmless(line.strip().removeprefix(prefix)))
    return lines


def place(plan: Plan, lines: list[str], delimiter: str) -> list[Splice]:
    declaration, width = plan.declaration, plan.style.line_width
    data, doc = declaration.file.data, declaration.doc
    line_end = data.find(b"\n", declaration.start)
    line_end = line_end if line_end >= 0 else data.rfind(b"\n")
    newline = "\r\n" if data[line_end - 1 : line_end + 1] == b"\r\n" else "\n"
    if doc and doc.tags:
        return _complete(plan, doc, [line for line in lines if line], newline)
    if newline == "\r\n" and declaration.file.version in ENDS_RUNS_AT_CRLF:
        delimiter = "block"
    start = _start_of_comment(declaration)
    before = _line_before(data, start)
    indent = before[: len(before) - len(before.lstrip())]
    margin = indent + ("/// " if delimiter == "line" else " * ")
    body = [(margin + part).rstrip() for line in lines for part in _wrapped(line, margin, width)]
    if delimiter == "block":
        body = [f"{indent}/**", *body, f"{indent} */"]
    text = newline.join([*body, indent])
    if before.strip():
        # Code comes first on this line; a comment at its end would seem to be about that code.
        spaces = len(before) - len(before.rstrip())
        return [Splice(start - spaces, start, (newline + text).encode())]
    return [Splice(start, start, text.removeprefix(indent).encode())]


def _start_of_comment(declaration: Declaration) -> int:
    """Above a linter's directive for the next line, which must stay next to the declaration."""
    start, file = declaration.start, declaration.file
    for comment in reversed(declaration.comments):
        text = file.data[comment.start : comment.end]
        is_directive = re.search(rb"(?:disable|ignore)[- ]next|prettier-ignore", text)
        if (
            comment.style != "plain"
            or not is_directive
            or _line_before(file.data, comment.start).strip()
        ):
            break
        start = comment.start
    return start


def _line_before(data: bytes, offset: int) -> str:
    return data[data.rfind(b"\n", 0, offset) + 1 : offset].decode("utf-8-sig")


def _wrapped(line: str, margin: str, width: int) -> list[str]:
    room = max(width - len(margin.expandtabs(4)), _NARROWEST_TEXT)
    # solc wants the start of a tag's text on the tag's own line.
    head = re.match(r"@(?:param|return) \S+ ?|@\S+ ", line)
    glued = line.replace(" ", "\0", head[0].count(" ")) if head else line
    parts = textwrap.wrap(glued, room, break_long_words=False, break_on_hyphens=False)
    return [part.replace("\0", " ") for part in parts] or [""]


def _complete(plan: Plan, doc: Comment, lines: list[str], newline: str) -> list[Splice]:
    """Adds tags among those that people wrote, in the usual order."""
    declaration = plan.declaration
    data = declaration.file.data
    present = [(_rank(tag, declaration, doc.tags), tag) for tag in doc.tags]
    before = _line_before(data, doc.start)
    indent = before[: len(before) - len(before.lstrip())]
    margin = f"{indent}/// " if doc.style == "line" else f"{indent} * "
    for tag in doc.tags:
        lead = _line_before(data, tag.start) + data[tag.start : tag.end].decode().partition("@")[0]
        if not tag.implicit and re.fullmatch(r"[ \t]*(?:///|\*)?[ \t]*", lead):
            margin = lead
    returns = iter(question.slot for question in plan.questions if question.slot.tag == "return")
    splices = []
    for line in lines:
        name, _, rest = line.removeprefix("@").partition(" ")
        rank = _rank(Tag(name, rest, 0, 0, rest.partition(" ")[0]), declaration, [])
        rank = (rank[0], next(returns, SUMMARY).position) if name == "return" else rank
        text = (newline + margin).join(_wrapped(line, margin, plan.style.line_width))
        earlier = [tag for theirs, tag in present if theirs < rank or tag.implicit]
        if earlier:
            end = (
                len(data[: earlier[-1].end].rstrip(b" \t"))
                if earlier[-1].end == doc.end - 2
                else earlier[-1].end
            )
            splices.append(Splice(end, end, (newline + margin + text).encode()))
        else:
            start = data.index(b"@", doc.tags[0].start)
            splices.append(Splice(start, start, (text + newline + margin).encode()))
    last = len(data[: doc.end - 2].rstrip(b" \t"))
    if doc.style == "block" and any(splice.start == last for splice in splices):
        splices.append(Splice(last, doc.end - 2, f"{newline}{indent} ".encode()))
    return splices


def _rank(tag: Tag, declaration: Declaration, siblings: list[Tag]) -> tuple[int, int]:
    if tag.name not in _TAG_ORDER:
        return len(_TAG_ORDER), 0
    position = 0
    if tag.name == "param":
        names = [param.name for param in declaration.params]
        position = names.index(tag.param) if tag.param in names else 0
    elif tag.name == "return" and siblings:
        names = [value.name for value in declaration.returns]
        in_order = [other for other in siblings if other.name == "return"].index(tag)
        position = names.index(tag.first_word) if tag.first_word in names else in_order
    return _TAG_ORDER.index(tag.name), position
