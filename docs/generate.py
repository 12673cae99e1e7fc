"""Writes the pages that come from the code: `make docs`."""

import argparse
from collections.abc import Iterator
from pathlib import Path

from solsum_ci.cli import build_parser
from solsum_ci.rules import RULES

_NOTE = "<!-- Written by docs/generate.py. -->"


def rules() -> Iterator[str]:
    yield f"{_NOTE}\n# Rules\n"
    yield (
        "A finding that solc would reject is an error whatever its rule's severity, and has "
        "`breaks_build` in JSON. Rules that differ by version follow the compiler that the project "
        "pins, else the newest that the pragma allows.\n"
    )
    yield "| Rule | Severity | What it finds |\n|---|---|---|"
    yield from (f"| [`{r.id}`](#{r.id}) | {r.severity} | {r.title} |" for r in RULES.values())
    for rule in RULES.values():
        yield f"\n## {rule.id}\n\n{rule.why}"
        for title, examples in (("Wrong", rule.wrong), ("Right", rule.right)):
            yield f"\n{title}:\n\n```solidity\n" + "\n\n".join(examples) + "\n```"


def commands() -> Iterator[str]:
    yield f"{_NOTE}\n# Commands\n"
    yield (
        "The exit status is 0 if all is clean, 1 if findings remain, and 2 if the tool could not "
        "do its job. Results go to stdout, progress to stderr."
    )
    yield from _subcommands(build_parser(), {})


def _subcommands(parser: argparse.ArgumentParser, seen: dict[str, str]) -> Iterator[str]:
    """An option is described under the first command that has it."""
    for action in parser._actions:
        if isinstance(action, argparse._SubParsersAction):
            for command in action.choices.values():
                summary = command.description[0].upper() + command.description[1:]
                yield f"\n## {command.prog}\n\n{summary}."
                rows, shared = [], []
                for option in command._actions[1:]:
                    if isinstance(option, argparse._SubParsersAction):
                        continue
                    name = ", ".join(option.option_strings) or str(option.metavar or option.dest)
                    takes_value = option.option_strings and option.nargs != 0
                    value = "\\|".join(option.choices or ()) or option.metavar or "VALUE"
                    usage = f"{name} {value}" if takes_value else name
                    row = f"| `{usage}` | {option.help % vars(option)} |"
                    if seen.setdefault(row, command.prog) == command.prog:
                        rows.append(row)
                    else:
                        shared.append(f"`{name}`")
                yield from ["\n| Option | Meaning |\n|---|---|", *rows] if rows else []
                yield from [f"\nAs above: {', '.join(shared)}."] if shared else []
                yield from _subcommands(command, seen)


def pages() -> dict[str, str]:
    return {f"{page.__name__}.md": "\n".join(page()) + "\n" for page in (rules, commands)}


if __name__ == "__main__":
    for name, text in pages().items():
        Path(__file__).with_name(name).write_text(text, "utf-8")
