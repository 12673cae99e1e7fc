"""`--build framework`: Foundry or Hardhat compile a copy of the project, through crytic-compile.

Left to themselves, crytic-compile's platforms wipe `out/` and Hardhat's compiler cache.
"""

import logging
import os
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from unittest.mock import patch

from crytic_compile import CryticCompile
from crytic_compile.platform.foundry import Foundry
from crytic_compile.platform.hardhat import Hardhat

from solsum_ci.errors import SolsumError
from solsum_ci.source.declarations import SourceFile
from solsum_ci.source.layout import Layout
from solsum_ci.source.versions import LATEST, Version, parse_version

_OUTPUTS = {"out", "artifacts", "cache", "cache_forge", "cache_hardhat", "broadcast", ".git"}


class _Messages(logging.Handler):
    """A failed build shows only in crytic-compile's log."""

    def __init__(self) -> None:
        super().__init__(logging.WARNING)
        self.lines: list[str] = []

    def emit(self, record: logging.LogRecord) -> None:
        self.lines.append(record.getMessage())


def build_with_framework(
    layout: Layout, unsaved: list[SourceFile]
) -> list[tuple[Version, dict[str, Any]]]:
    """Each compilation's version, and its ASTs under the real files' absolute paths."""
    if not layout.foundry and not layout.hardhat:
        raise SolsumError(f"--build framework needs a Foundry or Hardhat project in {layout.root}.")
    log, messages = logging.getLogger("CryticCompile"), _Messages()
    with tempfile.TemporaryDirectory() as scratch:
        # Under a twin of the root's own path, `../` and hoisted packages still lead somewhere.
        copy = _mirror(layout.root, Path(scratch).resolve())
        for file in (file for file in unsaved if file.path.is_relative_to(layout.root)):
            if (twin := copy / file.path.relative_to(layout.root)).resolve().is_relative_to(copy):
                twin.write_bytes(file.data)
        variables = {
            "FOUNDRY_OUT": str(copy / "out"),
            "FOUNDRY_CACHE_PATH": str(copy / "cache"),
            "FOUNDRY_BUILD_INFO_PATH": str(copy / "out" / "build-info"),
            "HARDHAT_DISABLE_TELEMETRY": "true",
        }
        platform = Foundry(str(copy)) if layout.foundry else Hardhat(str(copy))
        options = {
            "skip_clean": True,
            "npx_disable": True,
            "foundry_compile_all": True,
            "cwd": str(copy),
        }
        bins = [str(folder / "node_modules" / ".bin") for folder in (copy, *copy.parents)]
        variables["PATH"] = os.pathsep.join([*bins, os.environ.get("PATH", "")])
        try:
            with (
                patch.dict(os.environ, variables),
                patch.multiple(log, handlers=[messages], propagate=False, disabled=False),
            ):
                compiled = CryticCompile(platform, **options)
        except Exception as error:  # crytic-compile raises all kinds when a build fails.
            reason = " ".join(" ".join(messages.lines or [str(error)]).split())[:600]
            raise SolsumError(f"{platform.NAME} failed: {reason}") from error
        return [
            (parse_version(unit.compiler_version.version) or LATEST, dict(_sources(unit, scratch)))
            for unit in compiled.compilation_units.values()
        ]


def _mirror(root: Path, scratch: Path) -> Path:
    """Copies the project, and links to its packages and to all that lies beside it."""
    copy = scratch / root.relative_to(root.anchor)

    def left_out(folder: str, names: list[str]) -> set[str]:
        return {"node_modules", ".git"} | (_OUTPUTS if Path(folder) == root else set())

    shutil.copytree(root, copy, symlinks=True, ignore=left_out)
    for folder, twin in zip((root, *root.parents), (copy, *copy.parents), strict=False):
        siblings = folder.iterdir() if folder == root.parent else [folder / "node_modules"]
        for path in siblings:
            if path.exists() and not (twin / path.name).exists() and path.name != ".git":
                (twin / path.name).symlink_to(path)
    return copy


def _sources(unit: Any, scratch: str) -> Iterator[tuple[str, dict[str, Any]]]:
    def real(path: str) -> str:
        return os.path.realpath(os.path.realpath(path).removeprefix(os.path.realpath(scratch)))

    paths = {source.ast["id"]: real(name.absolute) for name, source in unit.source_units.items()}
    for source in unit.source_units.values():
        ast = source.ast
        ast["absolutePath"] = paths[ast["id"]]
        for node in ast["nodes"]:
            if node["nodeType"] == "ImportDirective":
                node["absolutePath"] = paths[node["sourceUnit"]]
        yield ast["absolutePath"], {"ast": ast}
