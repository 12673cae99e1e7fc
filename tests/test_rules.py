import json
import shutil
import textwrap

import pytest
from support import OLD_SOLCS, ROOT, SOLC, sol, write

from benchmarks.agreement import generated_disagreements
from solsum_ci.analysis.compilers import compiler_at
from solsum_ci.rules import RULES

CASES = sorted(path for path in (ROOT / "tests" / "cases").iterdir() if path.is_dir())
EXAMPLES = [
    pytest.param(rule, example, is_wrong, id=f"{rule.id}-{'wrong' if is_wrong else 'right'}")
    for rule in RULES.values()
    for is_wrong, examples in ((True, rule.wrong), (False, rule.right))
    for example in examples
]


def kiln(members):
    return sol(
        "/// @notice A kiln.\ncontract Kiln {\n" + textwrap.indent(members, "    ") + "\n}\n"
    )


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_case(case, check):
    shutil.copytree(case, ".", dirs_exist_ok=True)
    expected = json.loads((case / "expected.json").read_text())
    result = check("src", "--preset", "strict")
    assert {(flag["name"], flag["problem"]) for flag in expected["flagged"]} <= set(result.found)
    assert not {name for name, _ in result.found} & set(expected["clean"])
    assert (
        any(finding["breaks_build"] for finding in result.json["findings"]) != expected["compiles"]
    )


@pytest.mark.parametrize(("rule", "example", "is_wrong"), EXAMPLES)
def test_example(rule, example, is_wrong, check):
    write({"Kiln.sol": sol(example) if "contract " in example else kiln(example)})
    rules = {found for _, found in check("--preset=strict", *["--deep"] * bool(rule.is_deep)).found}
    assert rule.id in rules if is_wrong else not rules


@pytest.mark.parametrize("solc", [SOLC, *OLD_SOLCS], ids=lambda solc: solc.name)
def test_reader_agrees_with_solc(solc, tmp_path):
    assert list(generated_disagreements(compiler_at(solc), range(1000, 1080), tmp_path)) == []


@pytest.mark.parametrize(
    ("comment", "is_dropped"),
    [
        ("/// @notice Opens.\n// prettier-ignore\n/// @dev Sticks.", True),
        ("/** @notice Opens. */\n/// @custom:note Sticks.", True),
        ("/// Opens it @dev when hot.", True),
        ("/* Opens.\n * @dev Sticks.\n */\n/// @notice Opens.", True),
        ("/// ---- The vent functions ----\n\n/// @notice Opens.", False),
        ("///\n/// Vent handling\n///\n\n/// @notice Opens.", False),
        ("// @notice Shuts.\n// function shut() external {}\n\n/// @notice Opens.", False),
        ("// Ask potter@dev about this.\n/// @notice Opens.", False),
    ],
)
def test_dropped_doc(comment, is_dropped, check):
    write({"Kiln.sol": kiln(f"{comment}\nfunction vent() external {{}}")})
    assert (("Kiln.vent", "dropped-doc") in check().found) == is_dropped


def test_default_preset_wants_params_all_or_none(check):
    function = "function {}(uint256 a, uint256 b) external returns (uint256) {{}}"
    none, some = "/// @notice Loads.\n", "/// @notice Loads.\n/// @param a The first.\n"
    write(
        {"Kiln.sol": kiln(none + function.format("none") + "\n" + some + function.format("some"))}
    )
    assert check().found == [("Kiln.some", "missing-param")]


def test_rules_follow_the_pinned_compiler(check):
    source = (
        "pragma solidity >=0.7.0;\n/// @notice A kiln.\ncontract Kiln {\n/// Heat.\nuint heat;\n}"
    )
    write({"src/Kiln.sol": source, "foundry.toml": "[profile.default]\n"})
    assert check().found == []
    write({"foundry.toml": "[profile.default]\nsolc = '0.7.6'\n"})
    assert check().found == [("Kiln.heat", "invalid-tag")]
