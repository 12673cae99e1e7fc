"""Times whole processes."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

TOOLS = Path(sys.executable).parent


class Timing(NamedTuple):
    seconds: float
    megabytes: float
    """The peak of the largest process."""
    output: str

    def __str__(self) -> str:
        return f"{self.seconds:.3g} s, {self.megabytes:.0f} MB"


def timed(command: Sequence[object], folder: Path, variables: Mapping[str, str] = {}) -> Timing:
    with tempfile.NamedTemporaryFile("r") as peak:
        # GNU time reports the child's own peak; a direct child would start from ours.
        measured = ["/usr/bin/time", "--quiet", "-f", "%M", "-o", peak.name, *map(str, command)]
        start = time.perf_counter()
        result = subprocess.run(
            measured, cwd=folder, env=os.environ | dict(variables), capture_output=True, text=True
        )
        seconds = time.perf_counter() - start
        if result.returncode > 1:
            raise RuntimeError(f"{command} failed:\n{result.stdout[-2000:]}{result.stderr[-2000:]}")
        return Timing(seconds, int(peak.read()) / 1024, result.stdout + result.stderr)


def best_of(count: int, attempt: Callable[[], Timing]) -> Timing:
    """The fastest run is the one that other work on the machine disturbed least."""
    return min(attempt() for _ in range(count))


def solsum(*arguments: object, folder: Path, cache: Path | None = None, **variables: str) -> Timing:
    """Without a `cache`, from a cold one."""
    with tempfile.TemporaryDirectory() as cold:
        variables["SOLSUM_CACHE_DIR"] = str(cache or cold)
        return timed([TOOLS / "solsum-ci", *arguments], folder, variables)


def row(what: str, ours: Timing, other: str, theirs: Timing) -> None:
    print(
        f"| {what} | {ours} | {other}: {theirs} | {theirs.seconds / ours.seconds:.1f} |", flush=True
    )
