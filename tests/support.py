"""What the tests share."""

import json
import subprocess
import textwrap
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parent.parent
MODULES = ROOT / "tests" / "node_modules"
SOLC = MODULES / "solc"
OLD_SOLCS = [MODULES / name for name in ("solc-0426", "solc-0612", "solc-076")]
HEADER = "// SPDX-License-Identifier: MIT\npragma solidity ^0.8.20;\n"


class Run(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)

    @property
    def found(self):
        return [(finding["declaration"], finding["rule"]) for finding in self.json["findings"]]


def sol(text):
    return HEADER + textwrap.dedent(text).lstrip("\n")


def kiln_with_setters(things):
    members = "".join(
        f"/// @notice Alters the {thing} setting.\n/// @param value The next {thing}.\n"
        f"function set{thing.title()}(uint value) external {{}}\n"
        for thing in things
    )
    return sol(f"contract Kiln {{\n{members}}}")


def write(files, folder=Path()):
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())


def call(*command, **options):
    result = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def git(*arguments, folder="."):
    command = ["git", "-C", str(folder), *arguments]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout.strip()


def commit(files=None, message="Change"):
    if not Path(".git").exists():
        git("init", "--quiet", "--initial-branch=main")
    write(files or {})
    git("add", "--all")
    git("commit", "--quiet", "--allow-empty", "-m", message)
    return git("rev-parse", "HEAD")


def solc_errors(sources, solc=SOLC):
    """Asks the compiler directly, with none of the product's code in between."""
    request = {
        "language": "Solidity",
        "sources": {name: {"content": text} for name, text in sources.items()},
        "settings": {"outputSelection": {"*": {"*": ["devdoc", "userdoc"]}}},
    }
    script = (
        "const solc = require(process.argv[1]), compile = solc.compileStandardWrapper || solc.compile;"
        "process.stdout.write(compile(require('fs').readFileSync(0, 'utf8')))"
    )
    command = ["node", "-e", script, str(solc)]
    result = subprocess.run(command, input=json.dumps(request), capture_output=True, text=True)
    errors = json.loads(result.stdout).get("errors", [])
    return [error["formattedMessage"] for error in errors if error["severity"] == "error"]


def sources_in(folder=Path()):
    return {
        path.relative_to(folder).as_posix(): path.read_bytes().decode()
        for path in folder.rglob("*.sol")
    }
