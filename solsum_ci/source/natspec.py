"""Reads doc comments into tags the way solc does, quirks included."""

import re
from dataclasses import dataclass, field
from functools import cache

from solsum_ci.source.versions import LATEST, Version

_SLASHED_LINE = re.compile(rb"///([^\r\n]*)")
_BLOCK_LINE = re.compile(rb"[^ \t\r\n][^\r\n]*")
_TAG_NAME = re.compile(r"@([^ \t\n]*)[ \t\n]?")
_PARAM_NAME = re.compile(r"[ \t]*([A-Za-z_$][\w$]*|)[ \t]*", re.ASCII)
_OLD_PARAM_NAME = re.compile(r"[ \t]*([^ \t]*)[ \t]*")
ENDS_RUNS_AT_CRLF = ((0, 4, 25), (0, 4, 26))
_NEW_SCANNER = (0, 6, 9)
SUMMARY_TAGS = ("notice", "dev")


@dataclass(slots=True)
class Tag:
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


@dataclass(slots=True)
class Comment:
    """A doc comment (`style` is `line` or `block`) or an ordinary one (`plain`)."""

    style: str
    start: int
    end: int
    tags: list[Tag] = field(default_factory=list)
    cut_lines: list[int] = field(default_factory=list)
    """Lines whose words before an `@` solc throws away."""


def read_comments(data: bytes, start: int, end: int, version: Version = LATEST) -> list[Comment]:
    """The comments in a stretch that holds no code. A run of `///` lines is one comment."""
    comments = []
    for match in _comment_pattern(version).finditer(data, start, end):
        comment = Comment(match.lastgroup or "plain", *match.span())
        if comment.style != "plain":
            lines = _slashed_lines if comment.style == "line" else _block_lines
            _read_tags(lines(data, *match.span(), version < _NEW_SCANNER), comment, version)
        comments.append(comment)
    return comments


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
    return re.compile(rb"(?s)(?P<line>%b)|(?P<block>%b.*?\*/)|//[^\r\n]*|/\*.*?\*/" % (run, stars))


def _slashed_lines(data: bytes, start: int, end: int, old: bool) -> list[_Line]:
    first, *rest = [(m[1].decode(), *m.span(1)) for m in _SLASHED_LINE.finditer(data, start, end)]
    return [
        (first[0].lstrip(" \t"), first[1], first[2]),
        *(line for line in rest if old or line[0]),
    ]


def _block_lines(data: bytes, start: int, end: int, old: bool) -> list[_Line]:
    lines: list[_Line] = []
    after_bare_star = False
    for index, match in enumerate(_BLOCK_LINE.finditer(data, start + 3, end - 2)):
        text, (left, right) = match[0].decode(), match.span()
        on_opening_line = index == 0 and not data[start + 3 : left].strip(b" \t")
        # The old scanner takes the character after a star for a space, even a line feed.
        taken_whole, after_bare_star = after_bare_star, old and data[left : right + 1] == b"*\n"
        if text[0] == "*" and not on_opening_line and not taken_whole:
            if text[:2] == "**" or (text == "*" and right == end - 2):
                # solc glues a row of stars, the one of `**/` too, to the line before.
                before, left, right = lines.pop() if lines else ("", left, right)
                text, right = before + text, right if text == "*" else match.end()
            else:
                text, left = text[1 + old :], left + 1
        if text:
            lines.append((text, left, right))
    return lines


def _read_tags(lines: list[_Line], comment: Comment, version: Version) -> None:
    tags = comment.tags
    if len(lines) == 1 and not lines[0][0]:
        return
    remaining, param_name = iter(lines), _PARAM_NAME if version >= (0, 5, 0) else _OLD_PARAM_NAME
    for text, start, end in remaining:
        opener = _TAG_NAME.search(text)
        if opener is None:
            if tags:
                _continue(tags[-1], text, end)
            else:
                tags.append(Tag("notice", text.lstrip(" \t"), start, end, implicit=True))
            continue
        if any(map(str.isalnum, text[: opener.start()])):
            comment.cut_lines.append(start)
        name, rest = opener[1], text[opener.end() :]
        if opener.end(1) == len(text):
            # A tag that ends its line takes the next line as its text, tag or not.
            following = next(remaining, None)
            if following is None and version < (0, 6, 11):
                tags.append(Tag(name, "", start, end, malformed=True))
                break
            rest, _, end = following or ("", start, end)
        if tags and not name:
            _continue(tags[-1], rest, end)
        elif name == "param" and (head := param_name.match(rest)):
            description = rest[head.end() :]
            tags.append(Tag(name, description, start, end, head[1], malformed=not description))
        else:
            tags.append(Tag(name, rest.lstrip(" \t"), start, end))


def _continue(tag: Tag, text: str, end: int) -> None:
    tag.text += text if text[:1] in " \t" else " " + text
    tag.end = end
