"""Fetches verified sources through crytic-compile. The key comes from `ETHERSCAN_API_KEY`."""

import re
import sys
import time
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from crytic_compile.platform import etherscan
from crytic_compile.platform.exceptions import InvalidCompilation

from solsum_ci.errors import SolsumError

_SECONDS_BETWEEN_CALLS = 0.35
"""The free plan allows three calls a second."""
_TRIES = 4


class _SourcesWrittenError(Exception):
    pass


def fetch_all(targets: list[str], folder: Path) -> None:
    """Each is `0x…` or `CHAIN:0x…`, and counts as an owner. One already in `folder` is kept."""
    if wrong := [target for target in targets if not etherscan.Etherscan.is_supported(target)]:
        raise SolsumError(f"{wrong[0]} is not an address, such as 0x12…ab or base:0x12…ab.")
    folder.mkdir(parents=True, exist_ok=True)
    for target in targets:
        if not (owner := folder / target.replace(":", "-").lower()).exists():
            _fetch(target, owner)


def _fetch(target: str, owner: Path) -> None:
    for attempt in range(_TRIES):
        time.sleep(_SECONDS_BETWEEN_CALLS * 2**attempt)
        try:
            return _download(target, owner)
        except (InvalidCompilation, OSError, ValueError) as error:
            # crytic-compile's messages end in the URL, which holds the key.
            cause = re.sub(r":? https?://\S+", "", str(error))
        if "no public source" in cause:
            return print(f"Skipped {target}: {cause}.", file=sys.stderr)
        if "rate limit" not in cause:
            break
    raise SolsumError(f"Cannot fetch {target}: {cause}.")


def _download(target: str, owner: Path) -> None:
    with TemporaryDirectory(dir=owner.parent) as scratch:
        # Once the sources are on disk it would install a compiler and run it; no option stops that.
        stop = patch.object(etherscan, "CompilationUnit", side_effect=_SourcesWrittenError)
        with stop, suppress(_SourcesWrittenError):
            etherscan.Etherscan(target).compile(
                None, export_dir=scratch, etherscan_export_dir="it", etherscan_only_source_code=True
            )
        Path(scratch, "it").rename(owner)
