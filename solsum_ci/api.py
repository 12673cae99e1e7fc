"""`check` and `fix` for Python programs. Each returns what `--format json` prints.

A keyword is the command's option of that name: `preset="strict"`, `deep=True`, `solc=[path]`.
"""

import argparse
from os import PathLike, fspath
from typing import Any

from solsum_ci.cli import build_parser
from solsum_ci.errors import SolsumError

__all__ = ["SolsumError", "check", "fix"]

_ONLY_FOR_A_TERMINAL = {"format", "interactive", "fail_under", "write_baseline", "show_prompt"}


def check(*paths: str | PathLike[str], **options: object) -> dict[str, Any]:
    from solsum_ci.cli.selection import select
    from solsum_ci.output.json import document
    from solsum_ci.output.summary import without_facts_lines

    arguments = _parse("check", paths, options)
    selection = select(arguments, arguments.deep)
    if selection.without_facts:
        raise SolsumError("\n".join(without_facts_lines(selection.without_facts)))
    return document(selection.report)


def fix(*paths: str | PathLike[str], **options: object) -> dict[str, Any]:
    """With `diff=True`, nothing is written."""
    from solsum_ci.cli import fix as command

    arguments = _parse("fix", paths, options)
    result = command.fix(arguments)
    from solsum_ci.output.edits import edits_document

    return edits_document(result, result.after(written=not arguments.diff))


def _parse(
    command: str, paths: tuple[str | PathLike[str], ...], options: dict[str, object]
) -> argparse.Namespace:
    parser, argv = build_parser([command]), [command]
    known = vars(parser.parse_args(argv)).keys() - _ONLY_FOR_A_TERMINAL - {"paths", "run"}
    for name, value in options.items():
        if name not in known:
            raise TypeError(f"{command}() has no option {name!r}")
        flag = f"--{name.replace('_', '-')}"
        for item in value if isinstance(value, list | tuple) else [value]:
            if item is not None and item is not False:
                argv.append(flag if item is True else f"{flag}={item}")
    try:
        return parser.parse_args([*argv, *["--"] * bool(paths), *(fspath(path) for path in paths)])
    except SystemExit:
        raise SolsumError(f"Bad options for {command}(): {options}") from None
