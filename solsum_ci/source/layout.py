"""Where a project's root, sources, libraries and compilers are, by its build configuration.

The configuration is only read, never run: Hardhat's is searched for literals.
"""

import os
import re
from functools import cached_property
from pathlib import Path
from typing import Any

from solsum_ci.errors import SolsumError
from solsum_ci.source.versions import Version, parse_version

_HARDHAT_CONFIGS = [
    f"hardhat.config.{ending}" for ending in ("ts", "js", "cjs", "mjs", "cts", "mts")
]
BUILD_MARKERS = frozenset(["foundry.toml", "remappings.txt", "soldeer.toml", *_HARDHAT_CONFIGS])
_MARKERS = BUILD_MARKERS | {"solsum.toml", "package.json", ".git"}


def markers_in(folder: Path) -> frozenset[str]:
    try:
        return _MARKERS.intersection(os.listdir(folder))
    except OSError:
        return frozenset()


def find_root(folder: Path, fallback: Path) -> Path:
    """The nearest folder with a build configuration, within the repository or npm package."""
    other = None
    for candidate in (folder, *folder.parents):
        if candidate.name == "node_modules":
            break
        markers = markers_in(candidate)
        if markers & BUILD_MARKERS:
            return candidate
        if other is None and markers:
            other = candidate
        if ".git" in markers:
            break
    return other or (fallback if folder.is_relative_to(fallback) else folder)


def read_text(path: Path) -> str:
    """A configuration file's text; empty if there is no such file."""
    try:
        return path.read_text("utf-8-sig") if path.is_file() else ""
    except (OSError, UnicodeError) as error:
        raise SolsumError(f"Cannot read {path}: {error}") from error


def read_toml(path: Path) -> dict[str, Any]:
    if not (text := read_text(path)):
        return {}
    import tomllib

    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise SolsumError(f"{path} is not valid TOML: {error}") from error


class Layout:
    def __init__(self, root: Path) -> None:
        self.root = root

    @cached_property
    def foundry(self) -> dict[str, Any]:
        return read_toml(self.root / "foundry.toml")

    @cached_property
    def hardhat(self) -> str:
        return "".join(read_text(self.root / name) for name in _HARDHAT_CONFIGS)

    def setting(self, key: str) -> list[str]:
        """The strings under a key of Foundry's default profile."""
        value: Any = self.foundry
        for step in ("profile", "default", key):
            value = value.get(step) if isinstance(value, dict) else None
        values = value if isinstance(value, list) else [value]
        return [item for item in values if isinstance(item, str)]

    @cached_property
    def source_folders(self) -> list[Path]:
        """Empty where the configuration names none that exists."""
        names = self.setting("src") or (["src", "contracts"] if self.foundry else [])
        if self.hardhat:
            named = re.findall(r"""\bsources["']?\s*:\s*["']([^"']+)["']""", self.hardhat)
            names = names + (named or ["contracts", "src"])
        return [folder.resolve() for name in names if (folder := self.root / name).is_dir()]

    @cached_property
    def library_folders(self) -> list[Path]:
        names = [*(self.setting("libs") or ["lib"]), "dependencies"]
        return [self.root / name for name in dict.fromkeys(names) if name != "node_modules"]

    @cached_property
    def remappings(self) -> list[str]:
        return [*read_text(self.root / "remappings.txt").splitlines(), *self.setting("remappings")]

    @cached_property
    def hashes_metadata(self) -> bool:
        """Whether a change to a comment changes the bytecode."""
        off_in_hardhat = re.search(r"""bytecodeHash["']?\s*:\s*["']none""", self.hardhat)
        return self.setting("bytecode_hash") != ["none"] and not off_in_hardhat

    @cached_property
    def pinned_versions(self) -> list[Version]:
        pattern = r"""\b(?:version|solidity)["']?\s*:\s*["'](0\.\d+\.\d+)["']"""
        named = self.setting("solc") + self.setting("solc_version")
        named += re.findall(pattern, self.hardhat) if self.hardhat else []
        return [version for text in named if (version := parse_version(text))]
