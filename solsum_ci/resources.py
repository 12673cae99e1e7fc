"""Finds the templates and the weights: inside the package once installed, beside it in a clone."""

from __future__ import annotations

from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from solsum_ci.errors import SolsumError

if TYPE_CHECKING:
    from jinja2 import Environment

_PACKAGE = Path(__file__).parent
_DATA = _PACKAGE / "data" if (_PACKAGE / "data").is_dir() else _PACKAGE.parent
WEIGHTS = _DATA / "model" / "weights"


def render(template: str, own_folder: Path | None = None, /, **values: object) -> str:
    """A template in a team's `own_folder` takes the place of ours. All run sandboxed."""
    from jinja2 import TemplateError

    try:
        return _environment(own_folder).get_template(template).render(values)
    except (TemplateError, ArithmeticError, RecursionError, TypeError, UnicodeError) as error:
        raise SolsumError(f"The template {template} failed: {error}") from error


@cache
def _environment(own_folder: Path | None) -> Environment:
    from jinja2 import FileSystemLoader, StrictUndefined, select_autoescape
    from jinja2.sandbox import SandboxedEnvironment

    return SandboxedEnvironment(
        loader=FileSystemLoader([*filter(None, [own_folder]), _DATA / "templates"]),
        autoescape=select_autoescape(("html.jinja", "svg.jinja")),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
