"""Mends mechanical faults in comments without changing anybody's words."""

import re
from collections.abc import Iterator
from difflib import get_close_matches
from itertools import pairwise

from solsum_ci.edits.edit import Splice
from solsum_ci.rules.dropped_doc import tagged_plain_comments
from solsum_ci.rules.rule import Subject
from solsum_ci.source.declarations import Declaration
from solsum_ci.source.natspec import Comment, Tag, prose
from solsum_ci.source.tags import KNOWN_TAGS, tag_is_legal

_DIRECTIVE = re.compile(rb"solsum:|disable|enable|ignore|SPDX|forge-config|TODO|FIXME")
_ONLY_SLASHES = re.compile(rb"(?:\s|//(?=\s))*")


def repairs(subject: Subject, rules: set[str]) -> list[Splice]:
    """One kind of repair at a time: the comment must be read again before the next."""
    for rule, repair in (
        ("dropped-doc", _promote_plain_comment),
        ("dropped-doc", _join_split_run),
        ("invalid-tag", _respell_tags),
        ("bad-inheritdoc", _trim_inheritdoc),
        ("empty-description", _mend_empty_tags),
        ("unknown-param", _respell_params),
        ("return-name", _name_returns),
    ):
        if rule in rules and (splices := list(repair(subject))):
            return splices
    return []


def _text(declaration: Declaration, part: Comment | Tag) -> bytes:
    return declaration.file.data[part.start : part.end]


def _promote_plain_comment(subject: Subject) -> Iterator[Splice]:
    """`// @notice` and `/* @notice`."""
    declaration = subject.declaration
    comments, tagged = declaration.comments, tagged_plain_comments(declaration)
    line_of = declaration.file.line_of
    if not tagged:
        return
    rest = comments[comments.index(tagged[0]) :]
    if _text(declaration, tagged[0]).startswith(b"/*"):
        if len(tagged) == 1 and not declaration.doc:
            stars = re.match(rb"/\*+", _text(declaration, tagged[0]))
            yield Splice(tagged[0].start, tagged[0].start + len(stars[0] if stars else b""), b"/**")
        return
    while len(rest) > 1 and _DIRECTIVE.search(_text(declaration, rest[-1])):
        rest.pop()
    unbroken = all(line_of(one.end) + 1 == line_of(other.start) for one, other in pairwise(rest))
    mixed = declaration.doc and declaration.doc.style != "line"
    if unbroken and not mixed and not any(_DIRECTIVE.search(_text(declaration, c)) for c in rest):
        for comment in rest:
            if comment.style == "plain" and (
                slashes := re.match(rb"//+", _text(declaration, comment))
            ):
                yield Splice(comment.start, comment.start + slashes.end(), b"///")


def _join_split_run(subject: Subject) -> Iterator[Splice]:
    declaration = subject.declaration
    data, docs = declaration.file.data, [c for c in declaration.comments if c.style != "plain"]
    if len(docs) < 2 or {docs[-2].style, docs[-1].style} != {"line"}:
        return
    upper, lower = docs[-2:]
    indent = data[data.rfind(b"\n", 0, upper.start) + 1 : upper.start]
    gap = data[upper.end : lower.start]
    # Two summaries may well be about two things: a section, or a function that is gone.
    kinds = [{tag.name for tag in doc.tags if not tag.implicit} for doc in (upper, lower)]
    rivals = kinds[0] & kinds[1] & {"notice", "dev", "inheritdoc"} and "param" not in kinds[0]
    heading = not kinds[0] and kinds[1] & {"notice", "dev", "title", "inheritdoc"}
    if not indent.strip() and _ONLY_SLASHES.fullmatch(gap) and not rivals and not heading:
        newline = b"\r\n" if b"\r\n" in gap else b"\n"
        yield Splice(upper.end, lower.start, newline + indent + b"///" + newline + indent)


def _at_sign(declaration: Declaration, tag: Tag) -> int | None:
    """Where the tag begins, if it opens its line: elsewhere an `@` is likely prose."""
    opening = re.match(rb"[ \t]*@", _text(declaration, tag))
    return tag.start + opening.end() - 1 if opening else None


def _respell_tags(subject: Subject) -> Iterator[Splice]:
    declaration = subject.declaration
    for tag in declaration.tags:
        if tag_is_legal(declaration, tag.name):
            continue
        close = get_close_matches(tag.name.lower().rstrip(":"), KNOWN_TAGS, n=1, cutoff=0.8)
        meant = "dev" if tag.name == "notice" else close[0] if close else tag.name
        if tag.implicit and tag.text:
            start = declaration.file.data.index(tag.text[0].encode(), tag.start)
            yield Splice(start, start, b"@dev ")
        elif tag_is_legal(declaration, meant) and (at := _at_sign(declaration, tag)) is not None:
            yield Splice(at + 1, at + 1 + len(tag.name.encode()), meant.encode())


def _trim_inheritdoc(subject: Subject) -> Iterator[Splice]:
    declaration, doc = subject.declaration, subject.declaration.doc
    text = _text(declaration, doc) if doc else b""
    if doc and (match := re.fullmatch(rb"/\*\*[ \t]*(@inheritdoc [\w$.]+)[ \t]+\*/", text)):
        if re.match(rb"[ \t]*\r?\n", declaration.file.data[doc.end : doc.end + 80]):
            spaces = re.match(rb"[ \t]*", declaration.file.data[doc.end : doc.end + 80])
            yield Splice(doc.start, doc.end + (spaces.end() if spaces else 0), b"/// " + match[1])
    elif doc and (match := re.search(rb"@inheritdoc [\w$.]+([ \t]+)(?=[\r\n]|$)", text)):
        yield Splice(doc.start + match.start(1), doc.start + match.end(1), b"")


def _mend_empty_tags(subject: Subject) -> Iterator[Splice]:
    """Pulls up a description from the next line, or takes out a tag that holds no words."""
    declaration, doc = subject.declaration, subject.declaration.doc
    if doc is None:
        return
    text, data = _text(declaration, doc), declaration.file.data
    names = b"|".join(re.escape(value.name.encode()) for value in subject.docs.returns or [])
    bare = rb"@(?:param(?:[ \t]+[\w$]+)?|return(?:[ \t]+(?:%b))?|notice|dev|title|author)" % names
    if not re.search(rb"[^\s/*]", re.sub(bare, b"", text)):
        following = re.match(rb"\s*", data[doc.end : declaration.start])
        yield Splice(doc.start, doc.end + (following.end() if following else 0), b"")
        return
    margin = rb"[ \t]*\r?\n[ \t]*(?:///|\*(?!/))?[ \t]*"
    if match := re.search(rb"@param[ \t]+[\w$]+(%b)(?=[^\s@*/])" % margin, text):
        yield Splice(doc.start + match.start(1), doc.start + match.end(1), b" ")
    elif match := re.search(rb"%b%b[ \t]*(?=\r?\n[\s/*]*(?:@|\Z)|\Z)" % (margin, bare), text):
        # Taking out a `@return` would hand its place to the next one.
        if b"@return" not in match[0] or b"@return" not in text[match.end() :]:
            yield Splice(doc.start + match.start(), doc.start + match.end(), b"")
    elif match := re.match(rb"(///[ \t]*)%b%b(?=@)" % (bare, margin), text):
        yield Splice(doc.start + match.end(1), doc.start + match.end(), b"")


def _respell_params(subject: Subject) -> Iterator[Splice]:
    declaration, tags = subject.declaration, subject.own_tags("param")
    names = [param.name for param in declaration.params]
    free = [name for name in names if name and name not in {tag.param for tag in tags}]
    for tag in tags:
        written = re.search(rb"@param\s+(`?([\w$]+)`?)", _text(declaration, tag))
        if tag.param in filter(None, names) or not written:
            continue
        meant = [name for name in free if _is_misspelling(written[2].decode(), name)]
        if len(meant) == 1:
            free.remove(meant[0])
            yield Splice(
                tag.start + written.start(1), tag.start + written.end(1), meant[0].encode()
            )
        elif [tag.param] == [value.name for value in declaration.returns] and not subject.own_tags(
            "return"
        ):
            yield Splice(tag.start + written.start(), tag.start + written.start() + 6, b"@return")


def _is_misspelling(written: str, name: str) -> bool:
    """`_to` for `to` and `recipent` for `recipient`, but not `amount0` for `amount1`."""
    one, other = (text.replace("_", "").lower() for text in (written, name))
    short, long = sorted((one, other), key=len)
    if one == other or len(short) < 5:
        return one == other
    inner = range(1, len(long) - 1)
    dropped = [long[:i] + long[i + 1 :] for i in inner if long[i].isalpha()]
    swapped = [
        long[:i] + long[i + 1] + long[i] + long[i + 2 :] for i in inner if long[i : i + 2].isalpha()
    ]
    return short in dropped + swapped


def _name_returns(subject: Subject) -> Iterator[Splice]:
    declaration, tags, returns = (
        subject.declaration,
        subject.own_tags("return"),
        subject.docs.returns,
    )
    if not returns or len(tags) != len(returns):
        return
    for tag, value in zip(tags, returns, strict=True):
        first = tag.first_word.strip("`:,.-")
        written = re.search(rb"@return[ \t]+(\S+)", _text(declaration, tag))
        if not value.name or tag.first_word == value.name or not written or not prose(tag.text):
            continue
        start, name = tag.start + written.start(1), value.name.encode()
        if _is_misspelling(first, value.name) and not first.istitle():
            yield Splice(start, tag.start + written.end(1), name)
        # Another value's name, or one that is gone, means the text may be about something else.
        elif first not in [other.name for other in returns] and not re.search(
            "_|^[a-z]+[A-Z]", first
        ):
            yield Splice(start, start, name + b" ")
