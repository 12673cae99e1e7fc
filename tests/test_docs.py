import io
import re
import runpy
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest
from support import ROOT, commit, sol, write

from solsum_ci import api

PAGES = [ROOT / "README.md", ROOT / "model/CARD.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(language):
    return [
        block
        for page in PAGES
        for block in re.findall(rf"(?s)```{language}\n(.*?)```", page.read_text())
    ]


@pytest.fixture
def example(run):
    shutil.copytree(ROOT / "examples", ".", dirs_exist_ok=True)
    commit()


@pytest.mark.parametrize(
    "block", [block for block in blocks("sh") if re.search("(?m)^solsum-ci ", block)]
)
def test_commands_in_the_manual(block, example, run, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("a\nq\n"))
    if "solsum-ci train" in block:
        run("fix", "--writer=template")
    for line in re.findall("(?m)^solsum-ci (.*)", block):
        result = run(*shlex.split(line, comments=True))
        assert result.status in (0, 1), result.err


def test_config_and_python_in_the_manual(example, run, capsys):
    (script,), (config,) = blocks("python"), blocks("toml")
    exec(script, {})
    assert "IVault.deposit" in capsys.readouterr().out
    write({"solsum.toml": config})
    assert "is under 80%" in run("check").err


def test_the_readme_shows_what_fix_really_writes(example, run):
    (shown,) = blocks("diff")
    assert shown in run("fix", "--diff").out


def test_generated_pages_are_current():
    for name, text in runpy.run_path(str(ROOT / "docs/generate.py"))["pages"]().items():
        assert (ROOT / "docs" / name).read_text() == text, "run `make docs`"


def test_links_lead_somewhere():
    links = [
        (page, link)
        for page in PAGES
        for link in re.findall(r"\]\((?!http|#)([^)#]+)", page.read_text())
    ]
    assert links
    assert [link for page, link in links if not (page.parent / link).exists()] == []


def test_api_errors(run, no_compiler):
    write({"Kiln.sol": sol("contract Kiln { function fire() public {} }")})
    with pytest.raises(TypeError, match="presett"):
        api.check(presett="strict")
    for options in ({"preset": "lax"}, {"deep": True}):
        with pytest.raises(api.SolsumError):
            api.check(**options)
    assert len(api.fix(Path("Kiln.sol"), writer="template")["edits"]) == 2
    assert api.check()["findings"] == []


def test_completion(run):
    script = run("completion", "bash").out
    script += '\nCOMP_WORDS=(solsum-ci check --dee); COMP_CWORD=2; _shtab_solsum_ci; echo "${COMPREPLY[@]}"'
    assert subprocess.run(
        ["bash", "-c", script], capture_output=True, text=True
    ).stdout.split() == ["--deep"]
