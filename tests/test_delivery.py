"""The Action, the wheel and the Dockerfile."""

import json
import os
import re
import shutil
import sys
import zipfile
from pathlib import Path

import pytest
import yaml
from runner import outputs, push
from support import MODULES, ROOT, call, git, sol, solc_errors, sources_in, write

from solsum_ci.resources import render

ACTION = yaml.safe_load((ROOT / "action.yml").read_text())
TOKEN = sol("""
    import {ERC20} from "@openzeppelin/contracts/token/ERC20/ERC20.sol";
    import {Ownable} from "@openzeppelin/contracts/access/Ownable.sol";

    contract Clay is ERC20("Clay", "CLAY"), Ownable(msg.sender) {
        function mint(address to, uint256 amount) external onlyOwner {
            _mint(to, amount);
        }

        function decimals() public pure override returns (uint8) {
            return 6;
        }
    }
""")


def run_action(temporary, **inputs):
    """Runs the `run:` steps as a runner would. The `uses:` steps only fetch and cache."""
    values = {
        f"inputs.{name}": inputs.get(name, spec["default"])
        for name, spec in ACTION["inputs"].items()
    }
    values |= {"inputs.token": "the-token", "steps.python.outputs.python-path": sys.executable}

    def expand(text):
        return re.sub(r"\$\{\{ (\S+) \}\}", lambda match: values[match[1]], text)

    log = ""
    for index, step in enumerate(step for step in ACTION["runs"]["steps"] if "run" in step):
        assert "${{" not in step["run"]
        if any(
            values[name] == value
            for name, value in re.findall(r"(\S+) != '(\w+)'", step.get("if", ""))
        ):
            continue
        output = temporary / f"output-{index}"
        output.write_text("")
        environment = os.environ | {
            name: expand(value) for name, value in step.get("env", {}).items()
        }
        environment |= {"GITHUB_ACTION_PATH": str(ROOT), "GITHUB_OUTPUT": str(output)}
        environment["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{environment['PATH']}"
        folder = expand(step.get("working-directory", "."))
        log += call("bash", "-eo", "pipefail", "-c", step["run"], env=environment, cwd=folder)
        values |= {
            f"steps.{step.get('id')}.outputs.{name}": value
            for name, value in outputs(output).items()
        }
    return {name: expand(spec["value"]) for name, spec in ACTION["outputs"].items()}, log


def test_the_action_on_a_shallow_checkout_that_imports_openzeppelin(
    github, check, tmp_path, monkeypatch
):
    monkeypatch.delenv("SOLSUM_SOLC")
    marker = tmp_path / "ran"
    scripts = dict.fromkeys(["preinstall", "prepare"], f"touch '{marker}'")
    manifest = {"scripts": scripts, "dependencies": {"@openzeppelin/contracts": "5.7.0"}}
    write({"my app/package.json": json.dumps(manifest)})
    call("npm", "install", "--package-lock-only", "--ignore-scripts", cwd="my app")
    evil = f"open({str(marker)!r}, 'w')"
    push(
        github,
        "main",
        {"my app/torch.py": evil, "my app/venv.py": evil, ".gitignore": "node_modules"},
    )
    push(github, "feature", {"my app/contracts/Clay.sol": TOKEN})
    git(
        "clone",
        "--quiet",
        "--depth=1",
        "--branch=feature",
        github.remote.as_uri(),
        str(tmp_path / "checkout"),
    )
    monkeypatch.chdir(tmp_path / "checkout")
    inputs = {"working-directory": "my app", "compilers": "npm", "paths": "contracts\n"}
    results, log = run_action(tmp_path, **inputs)
    assert not marker.exists()
    assert "the-token" not in log
    assert (results["findings"], results["comments"]) == ("2", "2")
    assert json.loads(Path(results["sarif"]).read_text())["runs"][0]["results"]
    assert "Only `owner()` can call this." in github.comments[1]["body"]
    github.apply_suggestions(Path())
    library = {
        f"@openzeppelin/contracts/{n}": s
        for n, s in sources_in(MODULES / "@openzeppelin/contracts").items()
        if re.search("/I?ERC20(Metadata)?.sol|/Ownable.sol|/Context.sol|IERC6093", n)
    }
    assert solc_errors(sources_in(Path("my app/contracts")) | library) == []
    assert check().found == []


def test_workflows_and_action_pass_the_linters(tmp_path):
    starter = render(
        "workflows/review.yml.jinja", repository="potter/solsum-ci", ref="a" * 40, folder="app"
    )
    manual = re.findall(r"(?s)```yaml\n(name: .*?)```", (ROOT / "docs/action.md").read_text())
    texts = [
        starter,
        *(text.replace("<OWNER>", "potter").replace("@v0.1.0", "@" + "a" * 40) for text in manual),
    ]
    assert len(texts) > 2
    workflows = {
        tmp_path / f".github/workflows/{index}.yml": text for index, text in enumerate(texts)
    }
    write(workflows)
    tools = Path(sys.executable).parent
    call(
        tools / "check-jsonschema", "--builtin-schema", "vendor.github-actions", ROOT / "action.yml"
    )
    call(tools / "check-jsonschema", "--builtin-schema", "vendor.github-workflows", *workflows)
    call(tools / "zizmor", "--offline", ROOT / "action.yml", *workflows)
    if not shutil.which("actionlint"):
        pytest.skip("all but actionlint passed, which is not installed")
    call("actionlint", *workflows)


def test_dockerfile_passes_the_linter():
    assert call(MODULES / ".bin/dockerfile-utils", "lint", ROOT / "Dockerfile") == ""


def test_the_wheel_holds_the_templates_and_the_weights(tmp_path):
    call(sys.executable, "-m", "build", "--wheel", "--outdir", tmp_path, ROOT)
    names = zipfile.ZipFile(next(tmp_path.glob("*.whl"))).namelist()
    needed = (
        "data/templates/natspec.jinja",
        "data/model/weights/model.safetensors",
        "analysis/solc.cjs",
    )
    assert {f"solsum_ci/{name}" for name in needed} <= set(names)
    assert all(name.startswith("solsum_ci") for name in names)
