"""Runs what the manual shows."""

import io
import os
import re
import shlex
import shutil
import sys
import sysconfig
import venv
from contextlib import chdir
from importlib.util import find_spec
from pathlib import Path

import pytest
import yaml
from support import ROOT, SOLC, call, commit, git, sol, write

from solsum_ci import __version__, api

TOOLS = Path(sys.executable).parent
TESTED = set()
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


@pytest.fixture(scope="module")
def clone(tmp_path_factory):
    """The work tree as a repository of its own, in which `make` finds all set up."""
    folder = tmp_path_factory.mktemp("clone")
    made = shutil.ignore_patterns(".git", ".venv", ".*_cache", "build", "node_modules")
    # With new dates, so that `make` cannot take the environment for outdated.
    shutil.copytree(ROOT, folder, True, made, shutil.copy, dirs_exist_ok=True)
    with chdir(folder):
        git("tag", f"v{__version__}", commit())
    write({".venv/installed": "", "tests/node_modules/installed": ""}, folder)
    for name in ("bin", "lib", "pyvenv.cfg"):
        (folder / ".venv" / name).symlink_to(TOOLS.parent / name)
    (folder / "tests/node_modules/solc").symlink_to(SOLC)
    return folder


def runs(command):
    """Marks the test that runs this command of the manual, and hands the command to it."""
    TESTED.add(command)
    return pytest.mark.parametrize("script", [command])


def shell(script, tools=TOOLS, **options):
    variables = os.environ | {"PATH": f"{tools}{os.pathsep}{os.environ['PATH']}"}
    return call("bash", "-ec", script, env=variables, **options)


def is_plain(line):
    return line.startswith("solsum-ci ") and not set(line.partition(" #")[0]) & set("$<>|&;\\")


def test_each_command_in_the_manual_has_a_test():
    lines = {line for block in blocks("sh") for line in block.splitlines() if line.strip()}
    inline = {c for page in PAGES for c in re.findall(r"`(make [^`]+)`", page.read_text())}
    in_ci = set((ROOT / ".ci/run").read_text().splitlines())
    assert {c for c in lines | inline if not is_plain(c)} - in_ci == TESTED


@pytest.mark.parametrize(
    "block", [block for block in blocks("sh") if any(map(is_plain, block.splitlines()))]
)
def test_commands_in_the_manual(block, example, run, monkeypatch):
    """In this process, so that torch loads once."""
    monkeypatch.setattr("sys.stdin", io.StringIO("a\nq\n"))
    if "solsum-ci train" in block:
        run("fix", "--writer=template")
    for line in filter(is_plain, block.splitlines()):
        result = run(*shlex.split(line, comments=True)[1:])
        assert result.status in (0, 1), result.err


@runs('pip install ".[all]"')
def test_install(script, clone, example, tmp_path, monkeypatch):
    """The new environment sees this one's packages, which spares it the download of torch."""
    monkeypatch.delenv("PYTHONPATH", raising=False)
    home = tmp_path / "venv"
    venv.create(home, with_pip=True)
    site = sysconfig.get_path("purelib", vars={"base": home})
    Path(site, "ours.pth").write_text(sysconfig.get_path("purelib"))
    shell(script, home / "bin", cwd=clone)
    assert "from the model" in shell(f"{home}/bin/solsum-ci fix src/Vault.sol")


@runs("make demo")
def test_demo(script, clone):
    printed = shell(script, cwd=clone)
    assert "+    /// @notice " in printed
    assert "No findings" in printed


@runs("make docs")
def test_generated_pages_are_current(script, clone):
    pages = "docs/rules.md docs/commands.md"
    shell(f"rm {pages}\n{script}", cwd=clone)
    assert git("diff", "--", *pages.split(), folder=clone) == "", "run `make docs`"


@runs("make benchmarks")
def test_the_benchmarks_are_where_the_manual_says(script, clone):
    """They take far too long to be run here."""
    assert "python -m benchmarks" in shell(f"{script} --dry-run", cwd=clone)
    named = {m for page in PAGES for m in re.findall(r"-m (benchmarks\.\w+)", page.read_text())}
    assert named
    assert [name for name in named if not find_spec(name)] == []


@runs("pre-commit install")
def test_the_hook_that_init_writes(script, example, run, tmp_path, monkeypatch):
    monkeypatch.setenv("PRE_COMMIT_HOME", str(tmp_path / "pre-commit"))
    run("init", "--hook")
    write({"src/Kiln.sol": sol("contract Kiln {}"), "test/Test.sol": sol("contract Test {}")})
    refused = shell(f"{script}\ngit add --all\n! git commit -m Kiln 2>&1")
    assert "1 finding in 1 file" in refused
    write({"src/Kiln.sol": sol("/// @notice A kiln.\ncontract Kiln {}")})
    assert "Passed" in shell("git commit --all -m Kiln 2>&1")


def test_the_manuals_check_hook_runs_on_the_light_install(clone, run, tmp_path, monkeypatch):
    (config,) = (block for block in blocks("yaml") if block.startswith("repos:"))
    commit({"src/Kiln.sol": sol("contract Kiln {}"), "test/Test.sol": sol("contract Test {}")})
    write({".pre-commit-config.yaml": re.sub(r"https://\S+", str(clone), config)})
    monkeypatch.setenv("PRE_COMMIT_HOME", str(tmp_path / "pre-commit"))
    monkeypatch.delenv("PYTHONPATH", raising=False)
    # That hook would download torch.
    monkeypatch.setenv("SKIP", "solsum-ci-fix")
    assert "1 finding in 1 file" in shell("! pre-commit run --all-files")
    (light,) = (tmp_path / "pre-commit").glob("*/py_env*/bin")
    assert 'pip install ".[all]"' in shell("solsum-ci fix 2>&1 || [ $? = 2 ]", light)


@runs("source <(solsum-ci completion bash)")
def test_completion(script):
    typed = 'COMP_WORDS=(solsum-ci check --dee); COMP_CWORD=2; _shtab_solsum_ci; echo "$COMPREPLY"'
    assert shell(f"{script}\nset +e\n{typed}") == "--deep\n"


def test_the_gitlab_job(example, check, monkeypatch):
    """Its script alone: the image would need a Docker engine."""
    (job,) = (yaml.safe_load(block)["natspec"] for block in blocks("yaml") if "CI_" in block)
    monkeypatch.setenv("CI_MERGE_REQUEST_DIFF_BASE_SHA", git("rev-parse", "HEAD"))
    commit({"src/Kiln.sol": sol("contract Kiln {}")})
    (script,), (patch,) = job["script"], job["artifacts"]["paths"]
    shell(f"{script} || [ $? = 1 ]\ngit apply {patch}")
    assert git("diff", "--name-only") == "src/Kiln.sol"
    assert check("src/Kiln.sol").found == []


def test_config_and_python_in_the_manual(example, run, capsys):
    (script,), (config,) = blocks("python"), blocks("toml")
    exec(script, {})
    assert "IVault.deposit" in capsys.readouterr().out
    write({"solsum.toml": config})
    assert "is under 80%" in run("check").err


def test_the_readme_shows_what_fix_really_writes(example, run):
    (shown,) = blocks("diff")
    assert shown in run("fix", "--diff").out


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
