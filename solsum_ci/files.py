"""Writes a file so that it is either wholly old or wholly new."""

import os
import secrets
import shutil
from contextlib import suppress
from pathlib import Path

from solsum_ci.errors import SolsumError


def write_atomically(path: Path, data: bytes) -> None:
    temporary = path.with_name(f".solsum-{secrets.token_hex(6)}.tmp")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with temporary.open("xb") as stream:
            stream.write(data)
            stream.flush()
            os.fsync(stream.fileno())
        if path.exists():
            shutil.copymode(path, temporary)
        temporary.replace(path)
    except OSError as error:
        raise SolsumError(f"Cannot write {path}: {error.strerror}.") from error
    finally:
        with suppress(OSError):
            temporary.unlink()
