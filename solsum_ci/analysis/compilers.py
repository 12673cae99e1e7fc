"""Finds the compilers that may be run, and runs them. None is ever chosen by the repo."""

import json
import os
import shutil
import subprocess
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from solsum_ci.errors import SolsumError
from solsum_ci.git import listed_files, work_tree
from solsum_ci.source.layout import read_text
from solsum_ci.source.versions import Version, format_version, parse_version

_DRIVER = Path(__file__).with_name("solc.cjs")
_KEPT_VARIABLES = ("PATH", "HOME", "SYSTEMROOT", "LD_LIBRARY_PATH", "SOLC_VERSION", "VIRTUAL_ENV")
_INSTALLED_UNDER_HOME = (
    ".svm/*/solc-*",
    ".local/share/svm/*/solc-*",
    "Library/Application Support/svm/*/solc-*",
    ".cache/hardhat-nodejs/compilers*/linux-*/solc-*",
    "Library/Caches/hardhat-nodejs/compilers*/macosx-*/solc-*",
    ".solc-select/artifacts/*/solc-*",
)


class Compiler(NamedTuple):
    version: Version
    command: tuple[str, ...]

    def run(self, request: dict[str, Any]) -> bytes:
        """Standard JSON in and out."""
        return _run(self.command, json.dumps(request).encode())

    def __str__(self) -> str:
        return f"solc {format_version(self.version)}"


def named_compilers(flags: Sequence[str]) -> list[Compiler]:
    """From `--solc`, else from `SOLSUM_SOLC`: binaries, or folders of the npm package."""
    names = flags or [name for name in os.environ.get("SOLSUM_SOLC", "").split(os.pathsep) if name]
    compilers = []
    for name in names:
        path = Path(name if os.path.exists(name) else shutil.which(name) or name).absolute()
        if not path.exists():
            raise SolsumError(
                f"The compiler {name} does not exist. Give the path of a solc binary, or of the "
                "npm package's folder."
            )
        compilers.append(compiler_at(path))
    return compilers


def compiler_at(path: Path) -> Compiler:
    return _from_package(path) if path.is_dir() else _from_binary(path)


def found_compilers(root: Path, in_node_modules: bool) -> list[Compiler]:
    """Native ones that are installed, then the project's untracked `node_modules/solc`."""
    compilers: list[Compiler] = []
    on_path = Path(found).absolute() if (found := shutil.which("solc")) else None
    if on_path and not _is_tracked(on_path.resolve(), root) and not _is_solc_select(on_path):
        compilers += _tolerantly(on_path)
    folders = [str(Path.home()), *filter(None, [os.environ.get("VIRTUAL_ENV")])]
    for pattern in _INSTALLED_UNDER_HOME:
        for path in (path for folder in folders for path in sorted(Path(folder).glob(pattern))):
            version = parse_version(path.name)
            if version and os.access(path, os.X_OK) and not _is_tracked(path.resolve(), root):
                compilers.append(Compiler(version, (str(path), "--standard-json")))
    for folder in (root, *root.parents) if in_node_modules else ():
        script = folder / "node_modules" / "solc" / "soljson.js"
        if script.is_file() and not _is_tracked(script.resolve(), root):
            return compilers + list(_tolerantly(script.parent))
    return compilers


def _tolerantly(path: Path) -> Iterator[Compiler]:
    """A broken compiler that nobody named is no reason to stop."""
    try:
        yield compiler_at(path)
    except SolsumError:
        return


def _from_binary(path: Path) -> Compiler:
    version = parse_version(_run((str(path), "--version"), b"").decode(errors="replace"))
    if version is None:
        raise SolsumError(f"{path} is not solc: `--version` gives no version.")
    return Compiler(version, (str(path), "--standard-json"))


def _from_package(folder: Path) -> Compiler:
    script, manifest = folder / "soljson.js", read_text(folder / "package.json")
    version = parse_version(manifest.partition('"version"')[2])
    if version is None or not script.is_file():
        raise SolsumError(f"{folder} is not the npm package `solc`: it has no soljson.js.")
    if (node := shutil.which("node")) is None:
        raise SolsumError(f"The compiler in {folder} needs Node.js. Install it.")
    return Compiler(version, (node, str(_DRIVER), str(script.resolve())))


def _is_tracked(path: Path, root: Path) -> bool:
    """Whether the repo, or a submodule of it, brought the file."""
    top = work_tree(root)
    while top and (outer := work_tree(top.parent)) and (top / ".git").is_file():
        top = outer
    if top is None or not path.is_relative_to(top):
        return False
    return bool(listed_files(path.parent, "--", path.name))


def _is_solc_select(path: Path) -> bool:
    """Its `solc` downloads a compiler when it has none, so its artifacts are run directly."""
    with path.open("rb") as stream:
        return b"solc_select" in stream.read(2048)


def _run(command: tuple[str, ...], given: bytes) -> bytes:
    # A compiler needs no token or key.
    environment = {name: os.environ[name] for name in _KEPT_VARIABLES if name in os.environ}
    try:
        result = subprocess.run(command, input=given, capture_output=True, env=environment)
    except OSError as error:
        raise SolsumError(f"Cannot run {command[0]}: {error.strerror}.") from error
    if result.returncode:
        reason = result.stderr.decode(errors="replace").strip()[-300:]
        raise SolsumError(f"{command[0]} failed with status {result.returncode}: {reason}")
    return result.stdout
