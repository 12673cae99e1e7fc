"""The command line: one module for each command, loaded only when it is run."""

import argparse
import gc
import io
import os
import sys
from collections.abc import Collection
from importlib import import_module

from solsum_ci import __version__
from solsum_ci.errors import SolsumError

COMMANDS = {
    "check": "list missing and wrong NatSpec",
    "fix": "write the missing NatSpec",
    "explain": "describe a function, or a contract's entry points, in plain words",
    "report": "write an HTML report and a coverage badge",
    "train": "fine-tune the model on your own comments",
    "init": "write a solsum.toml that fits the repo",
    "github": "post the edits to a pull request",
    "completion": "print a shell's completion script",
}
_EXTRA_PACKAGES = (
    "torch",
    "numpy",
    "safetensors",
    "slither",
    "crytic_compile",
    "github",
    "git",
    "requests",
    "openai",
    "platformdirs",
)


def build_parser(
    commands: Collection[str] = COMMANDS, complete: bool = True
) -> argparse.ArgumentParser:
    """Only a `complete` parser knows the commands' options, which means loading their modules."""
    description = "Keeps a Solidity repo's NatSpec complete and true."
    parser = argparse.ArgumentParser("solsum-ci", description=description)
    parser.add_argument("--version", action="version", version=f"solsum-ci {__version__}")
    subparsers = parser.add_subparsers(required=True, metavar="COMMAND")
    for name in commands:
        command = subparsers.add_parser(name, help=COMMANDS[name], description=COMMANDS[name])
        if complete:
            module = import_module(f"solsum_ci.cli.{name}")
            module.add_arguments(command)
            command.set_defaults(run=module.run)
    return parser


def main(argv: list[str] | None = None) -> int:
    """Returns 0 if clean, 1 if findings remain, and 2 if the tool could not do its job."""
    argv = sys.argv[1:] if argv is None else argv
    named = [name for name in argv[:1] if name in COMMANDS]
    parser = build_parser(named or COMMANDS, complete=bool(named))
    if not argv:
        parser.print_help(sys.stderr)
        return 2
    arguments = parser.parse_args(argv)
    try:
        status: int = arguments.run(arguments)
        sys.stdout.flush()
        return status
    except SolsumError as error:
        print(f"solsum-ci: {error}", file=sys.stderr)
    except KeyboardInterrupt:
        print("solsum-ci: interrupted.", file=sys.stderr)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except Exception as error:
        _report_crash(error)
    return 2


def entry_point() -> None:
    # Nearly all that a run allocates lives to its end, so collecting only costs time.
    gc.disable()
    # torch's threads would spin while they wait, and starve each other whenever a core is busy.
    os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="surrogateescape", newline="")
    status = main()
    for stream in (sys.stdout, sys.stderr):
        stream.flush()
    # Tearing down what was parsed would add a tenth to the time.
    os._exit(status)


def _report_crash(error: Exception) -> None:
    if isinstance(error, ModuleNotFoundError) and error.name in _EXTRA_PACKAGES:
        print(
            f"solsum-ci: this needs `{error.name}`, which the extra `all` brings. In a clone of "
            'solsum-ci, run: pip install ".[all]"',
            file=sys.stderr,
        )
        return
    import traceback

    traceback.print_exception(error)
    print("solsum-ci: this is a bug. Please report it with the lines above.", file=sys.stderr)
