"""Runs git. GitPython's import alone would cost more than checking a file does."""

import os
import subprocess
from pathlib import Path

from solsum_ci.errors import SolsumError


def git(folder: Path, *arguments: str) -> str:
    try:
        result = subprocess.run(
            ["git", "-c", "core.quotePath=false", "--literal-pathspecs", *arguments],
            cwd=folder,
            capture_output=True,
            check=False,
        )
    except OSError as error:
        raise SolsumError(f"Cannot run git: {error.strerror}. Install it.") from error
    if result.returncode:
        reason = result.stderr.decode(errors="replace").strip().partition("\n")[0]
        raise SolsumError(f"git {arguments[0]} failed: {reason or 'no result'}")
    return os.fsdecode(result.stdout)


def listed_files(folder: Path, *options: str) -> list[Path]:
    """What `git ls-files` lists below the folder; nothing outside a work tree."""
    if work_tree(folder) is None:
        return []
    return [folder / name for name in git(folder, "ls-files", "-z", *options).split("\0") if name]


def work_tree(folder: Path) -> Path | None:
    return next((top for top in (folder, *folder.parents) if (top / ".git").exists()), None)
