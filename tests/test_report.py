import json
import shutil
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pytest
from support import ROOT, write

HOSTILE = '</script><img src=x onerror="console.log(1)">'


@pytest.fixture
def report(run):
    shutil.copytree(ROOT / "examples", ".", dirs_exist_ok=True)
    source = Path("src/Owned.sol").read_text()
    write(
        {
            "src/Owned.sol": source.replace(
                "    function setOwner", f"    /// @notice {HOSTILE}\n    function setOwner"
            )
        }
    )
    assert run("report", "--out", "site/report.html").status == 0
    return Path("site/report.html").absolute()


def test_badge_and_bad_names(report, run, check):
    title = ElementTree.parse("site/report-badge.svg").getroot()[0].text
    assert title == f"NatSpec: {int(check().json['coverage']['percent'])}%"
    assert run("report", "--out", "src/Vault.sol").status == 2


@pytest.mark.skipif(not shutil.which("chromium"), reason="Chromium is not installed")
def test_in_a_browser(report):
    command = ["node", ROOT / "tests/browse.cjs", shutil.which("chromium"), report.as_uri()]
    seen = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)
    assert (seen["requests"], seen["errors"], seen["images"]) == ([report.as_uri()], [], 0)
    assert seen["restricted"] == ["Owned.setOwner", "Vault.setWithdrawalFee"]
    assert seen["searched"] == ["Owned.setOwner"]
    assert all(
        part in seen["opened"]
        for part in (HOSTILE, "Must be owner", "OwnerChanged always", "onlyOwner")
    )
    assert seen["light"] != seen["dark"]
