"""Which tags each kind of declaration must, may or must not have."""

from typing import Literal, get_args

Level = Literal["required", "all-or-none", "optional", "forbidden"]
Policy = dict[str, dict[str, Level]]
"""Levels by tag, under `kind` or `kind.visibility`."""

LEVELS: tuple[Level, ...] = get_args(Level)
TAGS = ("summary", "notice", "dev", "title", "author", "param", "return")
VISIBILITIES = ("external", "public", "internal", "private")
_SUMMARY = ("summary", "notice", "dev")
TAGS_BY_KIND = {
    **dict.fromkeys(("contract", "interface", "library"), (*_SUMMARY, "title", "author")),
    "function": (*_SUMMARY, "param", "return"),
    "fallback": (*_SUMMARY, "param", "return"),
    "variable": (*_SUMMARY, "return"),
    **dict.fromkeys(("constructor", "modifier", "event", "error"), (*_SUMMARY, "param")),
    **dict.fromkeys(("struct", "enum"), (*_SUMMARY, "param")),
    **dict.fromkeys(("receive", "type"), _SUMMARY),
}
KINDS_WITH_VISIBILITY = ("function", "variable")


def _preset(values: Level) -> Policy:
    with_params: dict[str, Level] = {"summary": "required", "param": values}
    return {
        **{kind: {"summary": "required"} for kind in ("contract", "interface", "library")},
        **dict.fromkeys(("constructor", "modifier", "event", "error"), with_params),
        **{f"function.{name}": {**with_params, "return": values} for name in VISIBILITIES[:2]},
    }


PRESETS = {"default": _preset("all-or-none"), "strict": _preset("required")}


def levels_for(kind: str, visibility: str, policies: list[Policy]) -> dict[str, Level]:
    """A later policy wins. Within one, the visibility's entry wins over the kind's."""
    levels: dict[str, Level] = dict.fromkeys(TAGS, "optional")
    for policy in policies:
        levels |= policy.get(kind, {}) | policy.get(f"{kind}.{visibility}", {})
    return levels
