"""Keeps each file's facts as JSON in the user's cache folder, keyed by all they depend on."""

import hashlib
import json
import os
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from platformdirs import user_cache_path

from solsum_ci.facts import FileFacts
from solsum_ci.source.declarations import SourceFile


def cache_folder() -> Path:
    return Path(os.environ.get("SOLSUM_CACHE_DIR") or user_cache_path("solsum-ci"))


def read_entry(section: str, key: str) -> bytes | None:
    """None if it is missing or damaged."""
    with suppress(OSError):
        checksum, _, data = (
            (cache_folder() / section / f"{key}.json").read_bytes()[2:-1].partition(b'",')
        )
        if checksum.decode(errors="replace") == digest(data):
            return data
    return None


def write_entry(section: str, key: str, data: bytes) -> None:
    """A cache that cannot be written only costs time. The checksum catches a torn write."""
    with suppress(OSError):
        (cache_folder() / section).mkdir(parents=True, exist_ok=True)
        entry = b'["%b",%b]' % (digest(data).encode(), data)
        (cache_folder() / section / f"{key}.json").write_bytes(entry)


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


class FactCache:
    """Comments are not part of a key, so facts outlive `fix`."""

    def __init__(self) -> None:
        self._code: dict[SourceFile, str] = {}

    def key(self, closure: list[SourceFile], setting: str) -> str:
        for file in closure:
            if file not in self._code:
                lines = b"\n".join(filter(None, map(bytes.strip, file.code.splitlines())))
                self._code[file] = f"{file.path.as_posix()!a} {digest(lines)}"
        return digest(
            "\n".join([_analyser(), setting, *map(self._code.__getitem__, closure)]).encode()
        )

    def read(self, key: str) -> FileFacts | None:
        data = read_entry("facts", key)
        return FileFacts.from_json(json.loads(data)) if data else None

    def write(self, key: str, facts: FileFacts) -> None:
        write_entry("facts", key, json.dumps(facts, default=vars).encode())


@cache
def _analyser() -> str:
    """Changes with our code and with Slither's, so that no release reads another's facts."""
    package = Path(__file__).parent.parent
    modules = sorted([*package.glob("analysis/*.py"), *package.glob("source/*.py")])
    # Asking importlib.metadata for the version would take longer than reading the whole cache.
    spec = find_spec("slither")
    site = Path(spec.origin).parent.parent if spec and spec.origin else package
    release = "".join(path.name for path in site.glob("slither_analyzer-*.dist-info"))
    return digest(b"".join(map(Path.read_bytes, [*modules, package / "facts.py"]))) + release
