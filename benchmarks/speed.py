"""Times the commands beside solhint and stock Slither: `python -m benchmarks.speed [PART]...`."""

import compileall
import json
import shutil
import sys
import tempfile
from pathlib import Path

import solsum_ci
from benchmarks.packages import MODULES, copy_package, strip_natspec, use_all_compilers
from benchmarks.runner import add_function, pull_request
from benchmarks.timing import TOOLS, Timing, best_of, row, solsum, timed

ERC20 = "token/ERC20/ERC20.sol"
_NEW_FUNCTION = "function burnOwn(uint256 value) public { _burn(_msgSender(), value); }"


def check(folder: Path) -> None:
    (folder / ".solhint.json").write_text('{"rules": {"use-natspec": "warn"}}')
    for what, path, runs in (("OpenZeppelin", ".", 2), ("one file", ERC20, 5)):
        pattern = "**/*.sol" if path == "." else path
        command = [MODULES / ".bin" / "solhint", "--disc", "--noPoster", pattern]
        theirs = min(timed(command, folder) for _ in range(runs))
        ours = min(solsum("check", path, folder=folder) for _ in range(20))
        row(f"`check`, {what}", ours, "solhint", theirs)


def stock_slither(folder: Path, paths: list[str], solc: str, via_ir: bool = False) -> Timing:
    """`slither --print function-summary` on one standard JSON input, with the same compiler."""
    version = json.loads((MODULES / solc / "package.json").read_text())["version"]
    driver = Path(solsum_ci.__file__).parent / "analysis" / "solc.cjs"
    script = folder.parent / "solc"
    script.write_text(
        f'#!/bin/sh\n[ "$1" = --version ] && echo "Version: {version}+commit.00000000" && exit\n'
        f'exec node "{driver}" "{MODULES / solc}/soljson.js"\n'
    )
    script.chmod(0o755)
    remappings = (folder / "remappings.txt").read_text().split() if via_ir else []
    settings = {"optimizer": {"enabled": True}, "viaIR": via_ir, "remappings": remappings}
    sources = {path: {"content": (folder / path).read_text()} for path in paths}
    request = folder.parent / "request.json"
    request.write_text(
        json.dumps({"language": "Solidity", "sources": sources, "settings": settings})
    )
    options = ["--compile-force-framework", "solc-json", "--solc", script]
    timing = timed([TOOLS / "slither", request, *options, "--print", "function-summary"], folder)
    if "analyzed (" not in timing.output:
        raise RuntimeError(timing.output[-2000:])
    return timing


def with_imports(folder: Path, paths: list[Path]) -> list[str]:
    from solsum_ci.checking.workspace import Workspace

    workspace = Workspace.around([folder])
    targets = workspace.targets(workspace.find(paths))
    files = targets[0].project.with_imports(target.file for target in targets)
    return [file.path.relative_to(folder).as_posix() for file in files]


def deep(folder: Path, stock: Timing) -> None:
    cache = folder.parent / "cache"
    cold = solsum("check", "--deep", folder=folder, cache=cache)
    row("`check --deep`, OpenZeppelin, cold", cold, "Slither", stock)
    warm = best_of(3, lambda: solsum("check", "--deep", folder=folder, cache=cache))
    row("`check --deep`, OpenZeppelin, unchanged", warm, "cold", cold)
    uniswap = copy_package(MODULES / "@uniswap/v4-core", folder.parent)
    ours = solsum("check", "--deep", folder=uniswap)
    # With this file there, Slither would ask forge for the settings, and solc-select for solc.
    (uniswap / "foundry.toml").unlink()
    theirs = stock_slither(uniswap, with_imports(uniswap, [uniswap]), "solc-0826", via_ir=True)
    row("`check --deep`, v4-core (via-IR), cold", ours, "Slither", theirs)


def fix(folder: Path, stock: Timing) -> None:
    stripped = Path(shutil.copytree(folder, folder.parent / "stripped"))
    strip_natspec(stripped)
    row(
        "`fix`, OpenZeppelin without NatSpec",
        solsum("fix", "--preset=strict", folder=stripped),
        "Slither",
        stock,
    )
    changed = Path(shutil.copytree(folder, folder.parent / "changed"))
    add_function(changed / ERC20, _NEW_FUNCTION)
    theirs = stock_slither(changed, with_imports(changed, [changed / ERC20]), "solc")
    ours = best_of(2, lambda: solsum("fix", "--diff", ERC20, folder=changed))
    row("`fix`, one new function in ERC20", ours, "Slither on that file", theirs)


def review(folder: Path, stock: Timing) -> None:
    checkout = Path(shutil.copytree(folder, folder.parent / "checkout"))

    def change() -> None:
        for name in ("ERC20", "extensions/ERC20Capped", "extensions/ERC20Burnable"):
            path = checkout / "token/ERC20" / f"{name}.sol"
            add_function(path, _NEW_FUNCTION.replace("burnOwn", f"burn{path.stem}"))

    with pull_request(checkout, change) as runner:
        ours = runner.review()
    counts = f"{len(runner.github.comments)} comments, {len(runner.github.requests)} API calls"
    row(f"`github review`, three files ({counts})", ours, "Slither on the repo", stock)


def main(parts: list[str]) -> None:
    compileall.compile_dir(Path(solsum_ci.__file__).parent, quiet=1)
    use_all_compilers()
    parts = parts or ["check", "deep", "fix", "review"]
    print("| What | solsum-ci | Beside | Times faster |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        folder = copy_package(MODULES / "@openzeppelin/contracts", Path(scratch).resolve())
        if "check" in parts:
            check(folder)
        if others := [part for part in (deep, fix, review) if part.__name__ in parts]:
            stock = stock_slither(folder, with_imports(folder, [folder]), "solc")
            for part in others:
                part(folder, stock)


if __name__ == "__main__":
    main(sys.argv[1:])
