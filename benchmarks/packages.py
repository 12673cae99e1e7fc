"""The npm packages that the benchmarks run on. `make benchmarks` installs them."""

import os
import re
import shutil
from pathlib import Path

from solsum_ci.analysis.compilers import Compiler, named_compilers
from solsum_ci.source.lexer import COMMENT_OR_STRING

MODULES = Path(__file__).parent / "node_modules"
PACKAGES = ("@openzeppelin/contracts", "solady", "@uniswap/v4-core", "@aave/core-v3")
_KEPT = re.compile(r".*\.sol|foundry\.toml|remappings\.txt|package\.json")


def all_compilers() -> list[Compiler]:
    return sorted(named_compilers(list(map(str, _compiler_folders()))))


def use_all_compilers() -> None:
    os.environ["SOLSUM_SOLC"] = os.pathsep.join(map(str, _compiler_folders()))


def _compiler_folders() -> list[Path]:
    return [path.parent for path in MODULES.glob("solc*/soljson.js")]


def copy_package(package: Path, into: Path) -> Path:
    def left_out(folder: str, names: list[str]) -> list[str]:
        files = [name for name in names if Path(folder, name).is_file()]
        return [name for name in files if not _KEPT.fullmatch(name)] + ["out", "artifacts"]

    return Path(shutil.copytree(package, into / package.name, ignore=left_out))


def without_natspec(data: bytes) -> bytes:
    """Lines that held nothing else go too."""

    def mark(match: re.Match[bytes]) -> bytes:
        return b"\0" if re.match(rb"///(?!/)|/\*\*(?![*/])", match[0]) else match[0]

    marked = re.sub(COMMENT_OR_STRING, mark, data, flags=re.DOTALL)
    return re.sub(rb"(?m)^[ \t]*\0[ \t]*\r?\n|\0", b"", marked)


def strip_natspec(folder: Path) -> None:
    for path in folder.rglob("*.sol"):
        if path.is_file():
            path.write_bytes(without_natspec(path.read_bytes()))
