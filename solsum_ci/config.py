"""Reads and validates `solsum.toml`."""

from __future__ import annotations

from collections.abc import Callable, Collection
from pathlib import Path
from typing import Any, TypeVar

from solsum_ci.errors import SolsumError
from solsum_ci.policy import (
    KINDS_WITH_VISIBILITY,
    LEVELS,
    PRESETS,
    TAGS_BY_KIND,
    VISIBILITIES,
    Policy,
)
from solsum_ci.rules import RULES
from solsum_ci.source.layout import read_toml

CONFIG_NAME = "solsum.toml"
_SECTION_KEYS = ("preset", "disable", "policy")
_TOP_KEYS = ("include", "exclude", "frozen", "fail-under", "style", "templates", "override")
_STYLE_CHOICES = {
    "delimiter": ("line", "block"),
    "summary-tag": ("notice", "dev", "none"),
    "voice": ("third-person", "imperative"),
}
_STYLE_SWITCHES = """params returns title spacer full-stop tag-full-stop tag-capital backticks links
    requirements inheritdoc facts""".split()
_T = TypeVar("_T")
Matcher = Callable[[Path], bool]


def _nothing(path: Path) -> bool:
    return False


class Section:
    """The top level of the file, or one `[[override]]`."""

    def __init__(self, preset: str | None = None, disable: Collection[str] = ()) -> None:
        self.applies_to: Matcher = lambda path: True
        self.preset = preset
        self.disable = disable
        self.policy: Policy = {}


class Config:
    def __init__(self, root: Path, top: Section | None = None) -> None:
        self.root = root
        self.sections = [top or Section()]
        self.include: list[Path] = []
        self.excluded: Matcher = _nothing
        self.frozen: Matcher = _nothing
        self.fail_under: float | None = None
        self.style: dict[str, Any] = {}
        self.templates: Path | None = None

    def for_file(self, path: Path, preset: str | None) -> tuple[list[Policy], set[str]]:
        """The policies, weakest first, and the disabled rules. `preset` replaces the top one."""
        top, *overrides = (section for section in self.sections if section.applies_to(path))
        presets = [top.preset, preset, *(section.preset for section in overrides)]
        chosen = next((name for name in reversed(presets) if name), "default")
        policies = [PRESETS[chosen], *(section.policy for section in (top, *overrides))]
        return policies, {rule for section in (top, *overrides) for rule in section.disable}


def find_config_root(folder: Path) -> Path:
    """The nearest folder with a config, else the top of the repository, else `folder`."""
    markers = CONFIG_NAME, ".git"
    folders = (folder, *folder.parents)
    return next((top for top in folders if any((top / m).exists() for m in markers)), folder)


def load_config(root: Path) -> Config:
    table = read_toml(root / CONFIG_NAME)
    try:
        return _read_config(table, root)
    except ValueError as error:
        raise SolsumError(f"{root / CONFIG_NAME}: {error}") from error


def _read_config(table: dict[str, Any], root: Path) -> Config:
    _check_keys(table, (*_SECTION_KEYS, *_TOP_KEYS))
    config = Config(root, _read_section(table))
    config.include = [_inside(root / name, root, "include") for name in _strings(table, "include")]
    config.style = _read_style(_table(table.get("style", {}), "style"))
    if "templates" in table:
        name = _typed(table["templates"], str, "templates", "a folder's path")
        config.templates = _inside(root / name, root, "templates")
        if not config.templates.is_dir():
            raise ValueError(f"the folder `{name}` of `templates` does not exist.")
        for path in config.templates.rglob("*"):
            _inside(path, root, "templates")
    config.excluded = _matcher(_strings(table, "exclude"), root)
    config.frozen = _matcher(_strings(table, "frozen"), root)
    config.fail_under = threshold = table.get("fail-under")
    if threshold is not None and (type(threshold) not in (int, float) or not 0 <= threshold <= 100):
        raise ValueError("`fail-under` must be a number from 0 to 100.")
    for override in _typed(table.get("override", []), list, "override", "written `[[override]]`"):
        _check_keys(_table(override, "override"), (*_SECTION_KEYS, "paths"))
        if not override.get("paths"):
            raise ValueError("each `[[override]]` needs `paths`.")
        section = _read_section(override)
        section.applies_to = _matcher(_strings(override, "paths"), root)
        config.sections.append(section)
    return config


def _inside(path: Path, root: Path, key: str) -> Path:
    if not path.resolve().is_relative_to(root):
        raise ValueError(f"`{key}` must stay inside the project, and {path} leads out of it.")
    return path.resolve()


def _read_style(table: dict[str, Any]) -> dict[str, Any]:
    _check_keys(table, (*_STYLE_CHOICES, *_STYLE_SWITCHES, "line-width"))
    for key, value in table.items():
        if key in _STYLE_CHOICES:
            _check_choice(value, _STYLE_CHOICES[key], f"`style.{key}`")
        elif key in _STYLE_SWITCHES:
            _typed(value, bool, f"style.{key}", "true or false")
        elif type(value) is not int or value < 40:
            raise ValueError("`style.line-width` must be a whole number from 40 up.")
    return {key.replace("-", "_"): value for key, value in table.items()}


def _read_section(table: dict[str, Any]) -> Section:
    section = Section(preset=table.get("preset"), disable=_strings(table, "disable"))
    if section.preset is not None:
        _check_choice(section.preset, PRESETS, "preset")
    for rule in section.disable:
        _check_choice(rule, [name for name in RULES if name != "syntax-error"], "rule to disable")
    for kind, entries in _table(table.get("policy", {}), "policy").items():
        _check_choice(kind, TAGS_BY_KIND, "kind in `policy`")
        _read_levels(entries, kind, kind, section.policy)
    return section


def _read_levels(entries: object, kind: str, selector: str, policy: Policy) -> None:
    nested = VISIBILITIES if selector in KINDS_WITH_VISIBILITY else ()
    for key, value in _table(entries, f"policy.{selector}").items():
        _check_choice(key, (*TAGS_BY_KIND[kind], *nested), f"key in `policy.{selector}`")
        if key in nested:
            _read_levels(value, kind, f"{kind}.{key}", policy)
            continue
        unfit = {"summary": ("all-or-none", "forbidden"), "param": (), "return": ()}
        levels = [level for level in LEVELS if level not in unfit.get(key, ("all-or-none",))]
        _check_choice(value, levels, f"level for `policy.{selector}.{key}`")
        policy.setdefault(selector, {})[key] = value


def _matcher(patterns: list[str], root: Path) -> Matcher:
    if not patterns:
        return _nothing
    from pathspec import GitIgnoreSpec

    spec = GitIgnoreSpec.from_lines(pattern.removeprefix("./") for pattern in patterns)
    return lambda path: (
        root in path.parents
        and spec.match_file(path.relative_to(root).as_posix() + "/" * path.is_dir())
    )


def _check_keys(table: dict[str, Any], known: Collection[str]) -> None:
    for key in table:
        _check_choice(key, known, "key")


def _check_choice(value: object, choices: Collection[str], what: str) -> None:
    if not isinstance(value, str) or value not in choices:
        from difflib import get_close_matches

        close = get_close_matches(str(value), list(choices), n=1)
        hint = f"Did you mean `{close[0]}`?" if close else f"Choose from: {', '.join(choices)}."
        raise ValueError(f"unknown {what} `{value}`. {hint}")


def _typed(value: object, expected: type[_T], key: str, description: str) -> _T:
    if not isinstance(value, expected):
        raise ValueError(f"`{key}` must be {description}.")
    return value


def _table(value: object, key: str) -> dict[str, Any]:
    return _typed(value, dict, key, "a table")


def _strings(table: dict[str, Any], key: str) -> list[str]:
    values = _typed(table.get(key, []), list, key, "a list of strings")
    return [_typed(value, str, key, "a list of strings") for value in values]
