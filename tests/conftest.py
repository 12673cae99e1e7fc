import os

import pytest
from fake_github import PREFIX, REPOSITORY, FakeGitHub
from hypothesis import settings
from loopback import serve
from support import OLD_SOLCS, SOLC, Run, git

from solsum_ci.cli import main

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def environment(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name.startswith(("GITHUB_", "SOLSUM_", "GIT_")) or name in (
                "NO_COLOR",
                "VIRTUAL_ENV",
            ):
                patch.delenv(name)
        patch.setenv("SOLSUM_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("SOLSUM_SOLC", os.pathsep.join(map(str, [SOLC, *OLD_SOLCS])))
        patch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
        for role in ("AUTHOR", "COMMITTER"):
            patch.setenv(f"GIT_{role}_NAME", "Potter")
            patch.setenv(f"GIT_{role}_EMAIL", "potter@example.invalid")
        yield


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Runs a command in an empty project folder, whose name has a space."""
    folder = tmp_path / "the project"
    folder.mkdir()
    monkeypatch.chdir(folder)

    def run(*arguments):
        capsys.readouterr()
        status = main([str(argument) for argument in arguments])
        result = Run(status, *capsys.readouterr())
        assert "Traceback" not in result.err, result.err
        return result

    return run


@pytest.fixture
def check(run):
    return lambda *arguments: run("check", "--format", "json", *arguments)


@pytest.fixture
def no_compiler(monkeypatch, tmp_path):
    monkeypatch.delenv("SOLSUM_SOLC")
    monkeypatch.setenv("HOME", str(tmp_path / "home"))


@pytest.fixture
def fix(run, no_compiler):
    """The quick way to test placement and style: plain sentences, and no facts."""
    return lambda *arguments: run("fix", "--writer", "template", *arguments)


@pytest.fixture
def github(run, tmp_path, monkeypatch):
    """The stand-in, with the variables that a runner would set for a push to `main`."""
    remote = tmp_path / "server" / f"{REPOSITORY}.git"
    git("init", "--quiet", "--bare", "--initial-branch=main", str(remote))
    fake = FakeGitHub(remote)
    with serve(fake.respond) as url:
        fake.url = url + PREFIX
        (tmp_path / "event.json").write_text("{}")
        variables = {"REPOSITORY": REPOSITORY, "API_URL": fake.url, "REF": "refs/heads/main"}
        variables |= {"SERVER_URL": tmp_path / "server", "EVENT_PATH": tmp_path / "event.json"}
        variables |= {"OUTPUT": tmp_path / "outputs", "STEP_SUMMARY": tmp_path / "summary.md"}
        for name, value in variables.items():
            monkeypatch.setenv(f"GITHUB_{name}", str(value))
        monkeypatch.setenv("RUNNER_TEMP", str(tmp_path))
        yield fake
    assert fake.errors == []
