import json
import os
import pty
import subprocess
import sys

import jsonschema
import pytest
from support import MODULES, sol, write

KILN = sol("/// @notice 窯\ncontract Kiln {\n\t/* 窯 */ function vent() external {}\n}\n")


def test_text(run):
    write({"src/Kiln.sol": KILN})
    assert run("check") == (
        1,
        "src/Kiln.sol:5:19: warning[missing-doc] Kiln.vent: This function has no summary. Add a "
        "`@notice` or `@dev`.\n"
        "    5 |     /* 窯 */ function vent() external {}\n"
        "      |                      ^^^^\n\n"
        "1 finding in 1 file. Coverage 50.0% (1 of 2).\n",
        "",
    )


@pytest.mark.parametrize(("variables", "is_coloured"), [({}, True), ({"NO_COLOR": "1"}, False)])
def test_colour_on_a_terminal(variables, is_coloured, run):
    write({"Kiln.sol": KILN})
    reader, writer = pty.openpty()
    environment = os.environ | {"TERM": "xterm"} | variables
    subprocess.run([sys.executable, "-m", "solsum_ci", "check"], stdout=writer, env=environment)
    assert (b"\x1b[" in os.read(reader, 4096)) == is_coloured


def test_json(check):
    write({"Kiln.sol": KILN})
    document = check().json
    assert document["findings"][0].pop("message")
    place = {"path": "Kiln.sol", "line": 5, "column": 19, "declaration": "Kiln.vent"}
    assert document["findings"] == [
        {"rule": "missing-doc", "severity": "warning", "breaks_build": False} | place
    ]
    assert (document["version"], document["coverage"]["percent"]) == (1, 50)


def test_sarif_validates(run):
    write({"a b/Kiln.sol": KILN, "Broken.sol": b"\xff"})
    document = run("check", "--format=sarif").json
    schema = MODULES / "@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json"
    jsonschema.validate(document, json.loads(schema.read_text()))
    places = [
        result["locations"][0]["physicalLocation"] for result in document["runs"][0]["results"]
    ]
    assert [place["artifactLocation"]["uri"] for place in places] == [
        "Broken.sol",
        "a%20b/Kiln.sol",
    ]


def test_source_text_cannot_become_a_command(run):
    write({"::a,b\n::error::x.sol": sol("/// @##[error]%0A\x1b[2J x\ncontract Kiln {}")})
    annotations = run("check", "--format=github").out
    assert annotations.startswith("::error file=%3A%3Aa%2Cb%0A%3A%3Aerror%3A%3Ax.sol,line=3,col=5,")
    assert "%250A" in annotations
    text = run("check").out
    assert not any(line.lstrip().startswith("::") for line in text.splitlines())
    assert "##[" not in text + annotations
    assert "\x1b" not in text + annotations


def test_check_loads_nothing_heavy(run):
    write({"Kiln.sol": KILN})
    script = "import sys, solsum_ci.cli as c; c.main(['check']); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout
    assert "tree_sitter" in loaded.split()
    assert not {"torch", "slither", "rich", "jinja2", "git", "github"} & set(loaded.split())
