"""Times each command on small, large and odd inputs: `python -m benchmarks.scale [INPUT]...`."""

import compileall
import re
import shutil
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

import solsum_ci
from benchmarks.packages import MODULES, copy_package, use_all_compilers
from benchmarks.runner import add_function, pull_request
from benchmarks.timing import Timing, best_of, solsum

_HEADER = "// SPDX-License-Identifier: MIT\npragma solidity ^0.8.20;\n"
_OWNED = Path(__file__).parent.parent / "examples/src/Owned.sol"
_NEW_FUNCTION = "function isSet(address to) public pure returns (bool) { return to != address(0); }"
_COLUMNS_OF_A_TABLE = 8


class Input(NamedTuple):
    explained: str
    changed: str
    """The file that the hook checks, and to which the pull request adds a function."""
    has_comments: bool = False


def one_file(folder: Path) -> Input:
    shutil.copy(_OWNED, folder)
    return Input("Owned", "Owned.sol")


def aave(folder: Path) -> Input:
    copy_package(MODULES / "@aave/core-v3", folder)
    return Input("Pool.supply", "core-v3/contracts/protocol/pool/Pool.sol", has_comments=True)


def openzeppelin(folder: Path, copies: int = 1) -> Input:
    for index in range(copies):
        copy_package(MODULES / "@openzeppelin/contracts", folder / f"copy{index}")
    (folder / "remappings.txt").touch()
    path = "copy0/contracts/token/ERC20/ERC20.sol"
    return Input(f"{path}:ERC20.transfer", path, has_comments=True)


def openzeppelin_ten_times(folder: Path) -> Input:
    return openzeppelin(folder, 10)


def flattened(folder: Path) -> Input:
    """1,000 contracts in one file."""
    contract = _OWNED.read_text().partition("abstract ")[2]
    copies = (re.sub("Owned", f"Owned{index}", contract) for index in range(1000))
    (folder / "Flat.sol").write_text(_HEADER + "\n".join(copies))
    return Input("Owned0", "Flat.sol")


def deep_chain(folder: Path) -> Input:
    """100 contracts, each overriding the one before."""
    body = "function fire() public virtual override { super.fire(); }"
    links = [f"contract K{index} is K{index - 1} {{\n    {body}\n}}" for index in range(1, 100)]
    first = (
        "contract K0 {\n    event Fired();\n    function fire() public virtual { emit Fired(); }\n}"
    )
    (folder / "Chain.sol").write_text(_HEADER + "\n".join([first, *links]) + "\n")
    return Input("K99.fire", "Chain.sol")


INPUTS: dict[str, Callable[[Path], Input]] = {
    fill.__name__: fill
    for fill in (one_file, aave, openzeppelin, openzeppelin_ten_times, flattened, deep_chain)
}


def measure(fill: Callable[[Path], Input], scratch: Path) -> dict[str, Timing | str]:
    """`check --deep` starts cold, and the commands after it have its cache."""
    folder, cache = scratch / "project", scratch / "cache"
    folder.mkdir()
    explained, changed, has_comments = fill(folder)
    run = partial(solsum, folder=folder, cache=cache)
    timings: dict[str, Timing | str] = {
        "`--version`": best_of(3, partial(run, "--version")),
        "`--help`": best_of(3, partial(run, "--help")),
        "`check`": best_of(3, partial(run, "check")),
        "The hook": best_of(3, partial(run, "check", "--force-exclude", changed)),
        "`init`": run("init", "--no-baseline", "--no-hook", "--no-workflow"),
        "`check --deep`": run("check", "--deep"),
        "`report`": run("report", "--out", scratch / "report.html"),
        "`explain`": run("explain", explained),
        "`fix`": run("fix", "--diff"),
    }
    with pull_request(folder, partial(add_function, folder / changed, _NEW_FUNCTION)) as runner:
        timings["`github review`"] = runner.review(cache)
        timings["`github publish`"] = runner.publish()
        timings["`github check`"] = runner.run("check")
        timings["`github pr`"] = runner.run("pr", cache=cache)
    timings["`train`, one epoch"] = (
        run("train", "--epochs=1", "--out", scratch / "tuned") if has_comments else "No comments"
    )
    timings["`completion`"] = best_of(3, partial(run, "completion", "bash"))
    return timings


def main(names: list[str]) -> None:
    if unknown := set(names) - INPUTS.keys():
        raise SystemExit(f"No input {', '.join(unknown)}. There are: {', '.join(INPUTS)}.")
    compileall.compile_dir(Path(solsum_ci.__file__).parent, quiet=1)
    use_all_compilers()
    rows = []
    for name in names or INPUTS:
        with tempfile.TemporaryDirectory() as scratch:
            timings = measure(INPUTS[name], Path(scratch).resolve())
        rows.append([name.replace("_", " "), *map(str, timings.values())])
        # The tables come last, so this is what is left if a later input fails.
        print(*rows[-1], sep=" | ", file=sys.stderr)
    header = ["Input", *timings]
    for start in range(1, len(header), _COLUMNS_OF_A_TABLE):
        for first, *cells in (header, ["---"] * len(header), *rows):
            print("|", " | ".join([first, *cells[start - 1 :][:_COLUMNS_OF_A_TABLE]]), "|")
        print()


if __name__ == "__main__":
    main(sys.argv[1:])
