"""Reads doc comments into tags the way solc does, quirks included."""

import re
from functools import cache
from typing import NamedTuple

from solsum_ci.source.versions import LATEST, Version

_PARAM_NAME = r"(?a)[ \t]*([A-Za-z_$][\w$]*|)[ \t]*"
_OLD_PARAM_NAME = r"[ \t]*([^ \t]*)[ \t]*"
ENDS_RUNS_AT_CRLF = ((0, 4, 25), (0, 4, 26))
_STAR = ord("*")
_NEW_SCANNER = (0, 6, 9)
SUMMARY_TAGS = ("notice", "dev")


class Tag(NamedTuple):
    """One tag. `start` and `end` are the byte offsets of its first and last line of text."""

    name: str
    text: str
    start: int
    end: int
    param: str = ""
    implicit: bool = False
    malformed: bool = False
    """Empty in a way that solc rejects, as a `@param` with only a name on its line is."""

    @property
    def first_word(self) -> str:
        """What solc takes for the name in a `@return`."""
        return self.text.replace("\t", " ").partition(" ")[0]


class Comment(NamedTuple):
    """A doc comment (`style` is `line` or `block`) or an ordinary one (`plain`)."""

    style: str
    start: int
    end: int
    tags: list[Tag]
    cut_lines: list[int]
    """Lines whose words before an `@` solc throws away."""


def read_comments(data: bytes, start: int, end: int, version: Version = LATEST) -> list[Comment]:
    """The comments in a stretch that holds no code. A run of `///` lines is one comment."""
    comments = []
    for match in _comment_pattern(version).finditer(data, start, end):
        start, end = match.span()
        comment = Comment(match.lastgroup or "plain", start, end, [], [])
        if match.lastgroup:
            lines = _slashed_lines if match.lastgroup == "line" else _block_lines
            _read_tags(lines(data, start, end, version < _NEW_SCANNER), comment, version)
        comments.append(comment)
    return comments


def says_something(tag: Tag) -> bool:
    return bool(tag.text.strip("* \t"))


def prose(text: str) -> str:
    """A tag's text on one line, without the stars that `**/` and banners leave behind."""
    return " ".join(text.split()).strip("* ")


def summary_of(tags: list[Tag]) -> str:
    """The first `@notice` that says something, else the first such `@dev`."""
    for name in SUMMARY_TAGS:
        for tag in tags:
            if tag.name == name and (text := prose(tag.text)):
                return text
    return ""


_Line = tuple[str, int, int]


@cache
def _comment_pattern(version: Version) -> re.Pattern[bytes]:
    # Old compilers read `////` and `/***` as docs, and let a `///` run span blank lines.
    slashes, stars = (rb"///(?!/)", rb"/\*\*(?![*/])")
    if version < (0, 6, 11):
        slashes, stars = rb"///", rb"/\*\*(?!/)"
    gap = rb"\s+" if version < _NEW_SCANNER else rb"(?:\r\n?|\n)[ \t]*"
    if version in ENDS_RUNS_AT_CRLF:
        gap = rb"\n\s*"
    run = rb"%b[^\r\n]*(?:%b%b[^\r\n]*)*" % (slashes, gap, slashes)
    rest = rb"[^*]*+(?:\*(?!/)[^*]*+)*+\*/"
    return re.compile(rb"(?P<line>%b)|(?P<block>%b%b)|//[^\r\n]*|/\*%b" % (run, stars, rest, rest))


def _slashed_lines(data: bytes, start: int, end: int, old: bool) -> list[_Line]:
    lines: list[_Line] = []
    for line in data[start:end].splitlines(keepends=True):
        margin, slashes, text = line.rstrip(b"\r\n").partition(b"///")
        if slashes and (text or old or not lines):
            left = start + len(margin) + 3
            lines.append((text.decode(), left, left + len(text)))
        start += len(line)
    lines[0] = (lines[0][0].lstrip(" \t"), lines[0][1], lines[0][2])
    return lines


def _block_lines(data: bytes, start: int, end: int, old: bool) -> list[_Line]:
    lines: list[_Line] = []
    position, is_whole = start + 3, True
    for line in data[position : end - 2].splitlines(keepends=True):
        text = line.lstrip(b" \t")
        position += len(line)
        left = position - len(text)
        # The old scanner takes the character after a star for a space, even a line feed.
        has_margin, is_whole = not is_whole, old and text == b"*\n"
        if not (text := text.rstrip(b"\r\n")):
            continue
        right = left + len(text)
        if has_margin and text[0] == _STAR:
            if text[1] == _STAR if len(text) > 1 else right == end - 2:
                # solc glues a row of stars, the one of `**/` too, to the line before.
                before, left, stop = lines.pop() if lines else ("", left, right)
                text, right = before.encode() + text, stop if text == b"*" else right
            else:
                text, left = text[1 + old :], left + 1
        if text:
            lines.append((text.decode("utf-8", "replace"), left, right))
    return lines


def _read_tags(lines: list[_Line], comment: Comment, version: Version) -> None:
    tags, remaining = comment.tags, iter(lines)
    if not lines or (len(lines) == 1 and not lines[0][0]):
        return
    # The open tag's text grows in `parts`, and the tag is made when the next one begins.
    parts: list[str] = []
    name, first, last, param, implicit, malformed = "notice", lines[0][1], 0, "", True, False
    for text, start, end in remaining:
        if "@" in text:
            before, _, after = text.partition("@")
            if len(before) > 1 or before.isalnum():
                comment.cut_lines.extend([start] * any(map(str.isalnum, before)))
            opened = after.replace("\t", " ").partition(" ")[0]
            text, following = after[len(opened) + 1 :], None
            if opened == after:
                # A tag that ends its line takes the next line as its text, tag or not.
                following = next(remaining, None)
                text, _, end = following or ("", start, end)
            if opened or not parts:
                if parts:
                    tags.append(Tag(name, "".join(parts), first, last, param, implicit, malformed))
                name, first, param, implicit, parts = opened, start, "", False, []
                malformed = opened == after and not following and version < (0, 6, 11)
                if name == "param":
                    head = re.match(_PARAM_NAME if version >= (0, 5, 0) else _OLD_PARAM_NAME, text)
                    param, text = (head[1], text[head.end() :]) if head else ("", text)
                    malformed = not text
        if not parts:
            text = text.lstrip(" \t")
        elif text[:1] not in " \t":
            text = " " + text
        parts.append(text)
        last = end
    if parts:
        tags.append(Tag(name, "".join(parts), first, last, param, implicit, malformed))
