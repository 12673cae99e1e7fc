"""Puts a repo's text into Markdown so that it stays text: no markup, mention or link."""

import re

from solsum_ci.output.summary import printable
from solsum_ci.resources import render

_SPECIAL = re.compile(r"[\\`*_{}\[\]<>()#+!|~&$@:=-]|(?<=www)\.|(?<=^\d)\.")


def text(value: str) -> str:
    """Pairs of backticks stay code spans, in which nothing is live."""
    parts = re.split(r"`([^`]+)`", printable(value))
    # GitHub finds mentions and references after unescaping, so those need a break as well.
    return "".join(
        code(part)
        if index % 2
        else _SPECIAL.sub(lambda m: "\\" + m[0] + "\u200b" * (m[0] in "@#:.-"), part)
        for index, part in enumerate(parts)
    )


def code(value: str) -> str:
    value = printable(value)
    ticks = _longer_than_any_run(value, 1)
    return f"{ticks} {value} {ticks}" if "`" in value or not value.strip() else f"`{value}`"


def fenced(value: str, language: str) -> str:
    ticks = _longer_than_any_run(value, 3)
    lines = value.replace("\r\n", "\n").removesuffix("\n")
    return f"{ticks}{language}\n{lines}\n{ticks}" if value else f"{ticks}{language}\n{ticks}"


def page(template: str, **values: object) -> str:
    """Always from our own templates: a pull request's could say anything under our name."""
    return render(f"github/{template}.md.jinja", text=text, code=code, fenced=fenced, **values)


def _longer_than_any_run(value: str, shortest: int) -> str:
    return "`" * max([shortest, *(len(run) + 1 for run in re.findall("`+", value))])
