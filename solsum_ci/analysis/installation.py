"""Installs a missing compiler, when asked to."""

import shutil
import subprocess
import sys
from contextlib import redirect_stdout
from functools import cache

from solsum_ci.analysis.cache import cache_folder
from solsum_ci.analysis.compilers import Compiler, compiler_at
from solsum_ci.errors import SolsumError
from solsum_ci.source.versions import Version, format_version


def install(source: str, version: Version) -> Compiler:
    """`source` is `native` or `npm`."""
    outcome = _attempt(source, format_version(version))
    if isinstance(outcome, str):
        raise SolsumError(f"solc {format_version(version)} could not be installed: {outcome}")
    return outcome


@cache
def _attempt(source: str, version: str) -> Compiler | str:
    """A failure is remembered too, so that each file does not try again."""
    try:
        return _through_npm(version) if source == "npm" else _through_solc_select(version)
    except Exception as error:  # solc-select raises whatever its HTTP client does.
        return str(error)


def _through_solc_select(version: str) -> Compiler:
    from solc_select import solc_select

    binary = solc_select.artifact_path(version)
    try:
        with redirect_stdout(sys.stderr):
            if not solc_select.install_artifacts([version]):
                raise SolsumError("solc-select does not offer it for this machine.")
    except BaseException:
        # It leaves a download that failed its checksum in place, and takes that for installed.
        shutil.rmtree(binary.parent, ignore_errors=True)
        raise
    return compiler_at(binary)


def _through_npm(version: str) -> Compiler:
    # In a folder of our own, the repo's `.npmrc` has no say.
    folder = cache_folder() / "solc" / version
    package = folder / "node_modules" / "solc"
    if not (package / "soljson.js").exists():
        folder.mkdir(parents=True, exist_ok=True)
        # The package published as 0.8.7 holds another compiler.
        name = f"solc@{version}{'-fixed' * (version == '0.8.7')}"
        command = [
            "npm",
            "install",
            "--ignore-scripts",
            "--no-audit",
            "--prefix",
            str(folder),
            name,
        ]
        result = subprocess.run(command, cwd=folder, capture_output=True, text=True)
        if result.returncode:
            raise SolsumError(result.stderr.strip().partition("\n")[0])
    return compiler_at(package)
