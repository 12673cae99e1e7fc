"""Fuzzes the readers with atheris, which must be installed apart.

python -m benchmarks.fuzz -max_total_time=120
"""

import sys
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["solsum_ci"]):
    from solsum_ci.changes import read_patch
    from solsum_ci.english.claims import claims_in
    from solsum_ci.source.imports import parse_remappings
    from solsum_ci.source.natspec import read_comments
    from solsum_ci.source.parser import parse
    from solsum_ci.source.versions import LATEST, allowed_releases

_FRAMES = ("/**%s*/", "///%s\n", "/**\n * @param %s\n */", "%s")


def read_everything(data: bytes) -> None:
    text = data.decode(errors="ignore")
    for frame in _FRAMES:
        comment = (frame % text).encode()
        for version in (LATEST, (0, 4, 26)):
            for found in read_comments(comment, 0, len(comment), version):
                assert all(found.start <= tag.start <= tag.end <= found.end for tag in found.tags)
    parse(Path("A.sol"), b"pragma solidity 0.7.6; contract A { " + data + b" }")
    assert allowed_releases([text])
    parse_remappings(text.splitlines(), Path("/project"))
    read_patch(f"@@ -1 +1 @@\n{text}")
    claims_in(text)


if __name__ == "__main__":
    atheris.Setup(sys.argv, read_everything)
    atheris.Fuzz()
