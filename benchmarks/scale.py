"""Times each command on small, large and odd inputs: `python -m benchmarks.scale [INPUT]...`."""

import compileall
import re
import shutil
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import solsum_ci
from benchmarks.packages import MODULES, copy_package, use_all_compilers
from benchmarks.timing import best_of, solsum

_HEADER = "// SPDX-License-Identifier: MIT\npragma solidity ^0.8.20;\n"
_OWNED = Path(__file__).parent.parent / "examples/src/Owned.sol"


def one_file(folder: Path) -> str:
    """Each input fills the folder, and returns a name to explain."""
    shutil.copy(_OWNED, folder)
    return "Owned"


def aave(folder: Path) -> str:
    copy_package(MODULES / "@aave/core-v3", folder)
    return "Pool.supply"


def openzeppelin(folder: Path, copies: int = 1) -> str:
    for index in range(copies):
        copy_package(MODULES / "@openzeppelin/contracts", folder / f"copy{index}")
    (folder / "remappings.txt").touch()
    return "copy0/contracts/token/ERC20/ERC20.sol:ERC20.transfer"


def openzeppelin_ten_times(folder: Path) -> str:
    return openzeppelin(folder, 10)


def flattened(folder: Path) -> str:
    """1,000 contracts in one file."""
    contract = _OWNED.read_text().partition("abstract ")[2]
    copies = (re.sub("Owned", f"Owned{index}", contract) for index in range(1000))
    (folder / "Flat.sol").write_text(_HEADER + "\n".join(copies))
    return "Owned0"


def deep_chain(folder: Path) -> str:
    """100 contracts, each overriding the one before."""
    body = "function fire() public virtual override { super.fire(); }"
    links = [f"contract K{index} is K{index - 1} {{\n    {body}\n}}" for index in range(1, 100)]
    first = (
        "contract K0 {\n    event Fired();\n    function fire() public virtual { emit Fired(); }\n}"
    )
    (folder / "Chain.sol").write_text(_HEADER + "\n".join([first, *links]) + "\n")
    return "K99.fire"


INPUTS: list[Callable[[Path], str]] = [
    one_file,
    aave,
    openzeppelin,
    openzeppelin_ten_times,
    flattened,
    deep_chain,
]


def measure(fill: Callable[[Path], str]) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder, cache = Path(scratch, "project").resolve(), Path(scratch, "cache")
        folder.mkdir()
        name = fill(folder)
        first = next(folder.rglob("*.sol"))
        timings = [
            best_of(3, lambda: solsum("check", folder=folder)),
            best_of(3, lambda: solsum("check", "--force-exclude", first, folder=folder)),
            solsum("init", folder=folder),
            solsum("check", "--deep", folder=folder, cache=cache),
            solsum("report", "--out=report.html", folder=folder, cache=cache),
            solsum("explain", name, folder=folder, cache=cache),
            solsum("fix", "--diff", folder=folder, cache=cache),
        ]
    print(
        f"| {fill.__name__.replace('_', ' ')} |", *(f"{timing} |" for timing in timings), flush=True
    )


def main(names: list[str]) -> None:
    compileall.compile_dir(Path(solsum_ci.__file__).parent, quiet=1)
    use_all_compilers()
    columns = "`check`", "The hook", "`init`", "`check --deep`", "`report`", "`explain`", "`fix`"
    print("| Input |", *(f"{column} |" for column in columns))
    print("|---" * (len(columns) + 1) + "|")
    for fill in INPUTS:
        if fill.__name__ in names or not names:
            measure(fill)


if __name__ == "__main__":
    main(sys.argv[1:])
