"""Writes patched files, unless that could lose something."""

import os
import stat
from pathlib import Path

from solsum_ci.edits.proof import changes_only_comments
from solsum_ci.errors import SolsumError
from solsum_ci.files import write_atomically


def obstacle(path: Path, data: bytes, root: Path) -> str:
    """Why the file must be left alone, if it must."""
    if data.count(b"\r") > 2 * data.count(b"\n"):
        return "its lines end in CR alone; save it with LF or CRLF"
    real = Path(os.path.realpath(path))
    if not real.is_relative_to(root):
        return "it is a link that leads out of the project"
    status = real.stat()
    if not status.st_mode & stat.S_IWUSR or not os.access(real, os.W_OK):
        return "it is read-only"
    return ""


def write_patched(path: Path, old: bytes, new: bytes) -> None:
    if not changes_only_comments(old, new):
        raise SolsumError("the edit would change code")
    try:
        if path.read_bytes() != old:
            raise SolsumError("it changed while solsum-ci was running")
    except OSError as error:
        raise SolsumError(f"it cannot be read: {error.strerror}") from error
    write_atomically(path, new)
