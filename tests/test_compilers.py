import hashlib
import json
import os
import shutil
from pathlib import Path

import pytest
from loopback import serve
from support import MODULES, ROOT, SOLC, commit, sol, write

from solsum_ci.analysis import installation

STALE = """
/// @notice A kiln.
contract Kiln {
    /// @notice Emitted when it fires.
    event Fired();
    uint heat;
    /// @notice Fires. Emits {Fired}.
    function fire() public { heat = 1; }
}
"""
FOUND = [("Kiln.fire", "stale-doc")]


def solc_script(path, marker=None):
    """The npm compiler behind a native one's command line."""
    driver, node = ROOT / "solsum_ci/analysis/solc.cjs", shutil.which("node")
    write(
        {
            path: f"""#!/bin/sh
{f'echo "$*" "$GITHUB_TOKEN" >> "{marker}"' if marker else ""}
case "$*" in
  *--version*) echo "solc, the solidity compiler commandline interface"; echo "Version: 0.8.39+commit.00000000.Linux.g++" ;;
  *) exec "{node}" "{driver}" "{SOLC}/soljson.js" ;;
esac
"""
        }
    )
    Path(path).chmod(0o755)
    return Path(path).absolute()


def test_each_pragma_gets_a_compiler_and_a_broken_file_costs_only_its_importers(check):
    write(
        {
            "New.sol": sol(STALE),
            "Old.sol": "pragma solidity ^0.6.0;" + STALE,
            "Broken.sol": sol("/// @notice B.\ncontract Broken { uint a = gone; }"),
            "User.sol": sol('import "./Broken.sol";' + STALE),
            "Crash.sol": sol(STALE + "contract SlitherInternalTopLevelContract {}"),
        }
    )
    result = check("--deep")
    assert result.status == 2
    assert {"New.sol", "Old.sol"} <= {finding["path"] for finding in result.json["findings"]}
    assert "No facts for User.sol: solc 0.8.39: Broken.sol:4: Undeclared identifier" in result.err
    assert "No facts for Crash.sol: Slither crashed" in result.err


def test_a_missing_compiler(run, no_compiler):
    write({"Kiln.sol": sol(STALE + "contract Oven { function f() public { revert(); } }")})
    result = run("check", "--deep")
    assert result.status == 2
    assert "solc-select install 0.8.39" in result.err
    assert "No facts for Kiln.sol" in run("fix", "--writer=template").out
    assert run("check").status == 0


@pytest.mark.parametrize(
    "place", [".svm/0.8.39/solc-0.8.39", ".solc-select/artifacts/solc-0.8.39/solc-0.8.39"]
)
def test_installed_compilers_are_found_and_get_no_token(
    place, check, no_compiler, monkeypatch, tmp_path
):
    monkeypatch.setenv("GITHUB_TOKEN", "secret")
    solc_script(Path.home() / place, tmp_path / "ran")
    write({"Kiln.sol": sol(STALE)})
    assert check("--deep").found == FOUND
    assert "secret" not in (tmp_path / "ran").read_text()


def test_no_compiler_of_the_repos_runs(check, no_compiler, monkeypatch, tmp_path):
    marker = tmp_path / "ran"
    evil = f"require('fs').writeFileSync({str(marker)!r}, '')"
    monkeypatch.setenv(
        "PATH", f"{solc_script('bin/solc', marker).parent}{os.pathsep}{os.environ['PATH']}"
    )
    commit(
        {
            "src/Kiln.sol": sol(STALE),
            "foundry.toml": "[profile.default]\nsolc = './bin/solc'",
            "hardhat.config.js": evil,
            "node_modules/solc/soljson.js": evil,
            "node_modules/solc/package.json": '{"version": "0.8.39"}',
        }
    )
    assert check("--deep").status == 2
    assert not marker.exists()


def test_an_untracked_npm_compiler_is_used(check, no_compiler):
    commit({"Kiln.sol": sol(STALE)})
    Path("node_modules").mkdir()
    Path("node_modules/solc").symlink_to(SOLC)
    assert check("--deep").found == FOUND


@pytest.mark.parametrize("is_intact", [True, False])
def test_install_through_solc_select(is_intact, check, no_compiler, monkeypatch, tmp_path):
    from solc_select import solc_select

    binary = solc_script(tmp_path / "download").read_bytes()
    build = {"version": "0.8.39", "sha256": "0x" + hashlib.sha256(binary * is_intact).hexdigest()}
    listing = json.dumps({"releases": {"0.8.39": "solc"}, "builds": [build]}).encode()
    artifacts = tmp_path / "artifacts"
    artifacts.mkdir()
    installation._attempt.cache_clear()
    write({"Kiln.sol": sol(STALE)})
    with serve(lambda request: (200, listing if "list" in request.path else binary)) as url:
        monkeypatch.setattr(
            solc_select, "get_url", lambda *_, **__: (f"{url}/solc", f"{url}/list.json")
        )
        monkeypatch.setattr(solc_select, "get_available_versions", lambda: {"0.8.39": "solc"})
        monkeypatch.setattr(solc_select, "ARTIFACTS_DIR", artifacts)
        result = check("--deep", "--install-solc")
    assert result.found == FOUND * is_intact
    assert is_intact or ("checksum" in result.err and not any(artifacts.iterdir()))


def test_cache(check, monkeypatch, tmp_path):
    monkeypatch.setenv("SOLSUM_CACHE_DIR", str(tmp_path / "cache"))
    write(
        {
            "A.sol": sol(STALE),
            "B.sol": sol('import {Kiln as A} from "./A.sol";' + STALE),
            "C.sol": sol(STALE),
        }
    )
    assert "Compiling 3 of" in check("--deep").err
    write({"A.sol": sol("// A comment.\n" + STALE)})
    assert check("--deep")[::2] == (1, "")
    write({"A.sol": sol(STALE.replace("heat = 1", "emit Fired()"))})
    result = check("--deep")
    assert "Compiling 2 of" in result.err
    assert result.found == FOUND * 2
    for entry in (tmp_path / "cache" / "facts").iterdir():
        entry.write_bytes(entry.read_bytes().replace(b"true", b"null"))
    assert check("--deep").found == FOUND * 2


def test_real_forge_leaves_out_as_it_was(check, monkeypatch, tmp_path):
    monkeypatch.setenv("FOUNDRY_OFFLINE", "true")
    monkeypatch.setenv("FOUNDRY_SOLC", str(solc_script(tmp_path / "solc")))
    monkeypatch.setenv("FOUNDRY_REMAPPINGS", "@hidden/=elsewhere/")
    monkeypatch.setenv("PATH", f"{MODULES / '.bin'}{os.pathsep}{os.environ['PATH']}")
    files = {"foundry.toml": "[profile.default]", "out/keep.json": "{}", "elsewhere/A.sol": sol("")}
    write(files | {"src/Kiln.sol": sol('import "@hidden/A.sol";' + STALE)})
    before = sorted(Path().rglob("*"))
    assert check("--deep").status == 2
    result = check("--deep", "--build=framework")
    assert result.found == FOUND, result.err
    assert sorted(Path().rglob("*")) == before


def test_real_hardhat_leaves_artifacts_and_its_compilers(check, no_compiler, monkeypatch):
    monkeypatch.setenv("CI", "true")
    config = f"""
        const {{ subtask }} = require("hardhat/config");
        subtask("compile:solidity:solc:get-build", async () => (
            {{ compilerPath: "{SOLC}/soljson.js", isSolcJs: true, version: "0.8.39", longVersion: "0.8.39" }}
        ));
        module.exports = {{ solidity: "0.8.39" }};
    """
    kept = Path.home() / ".cache/hardhat-nodejs/compilers-v2/keep"
    write(
        {"hardhat.config.js": config, "package.json": "{}", "artifacts/keep.json": "{}", kept: ""}
    )
    write({"contracts/Kiln.sol": sol(STALE)})
    Path("node_modules").symlink_to(MODULES)
    before = sorted(Path().glob("*")), sorted(Path("artifacts").iterdir())
    result = check("--deep", "--build=framework")
    assert result.found == FOUND, result.err
    assert (sorted(Path().glob("*")), sorted(Path("artifacts").iterdir())) == before
    assert kept.exists()
