import shutil
from pathlib import Path

import pytest
from support import ROOT, sol, write

SOURCE = sol("""
    interface IKiln {
        /// @notice Fires. Emits a {Fired} event.
        function inherited() external;
    }
    contract Kiln is IKiln {
        event Fired(); event Cooled(); error TooHot(); error TooCold();
        address owner; uint heat;
        modifier onlyOwner() { _; }
        function _hook() internal virtual {}

        function inherited() external { heat = 1; }
        /// @notice Cools. Emits {Cooled} and {Fired}.
        function wrongEvent() external { emit Cooled(); }
        /// @dev Reverts with `TooHot` if the kiln is not warm.
        function wrongError() external view { if (heat == 0) revert TooCold(); }
        /// @notice Can only be called by the owner.
        function unguarded() external onlyOwner { heat = 1; }
        /// @notice Sets the heat to `newDegrees`.
        function renamed(uint value) external { heat = value; }
        /// @notice Returns the minimum heat.
        function minimumHeat() external view returns (uint) { return heat; }
        /// @notice Returns the minimum heat.
        function maximumHeat() external view returns (uint) { return heat; }

        /// @notice Does not emit {Fired}, and never reverts with {TooHot}.
        function negated() external { heat = 1; }
        /// @notice Emits {Fired}.
        function viaHeir() external { _hook(); }
        /// @notice Emits {Fired}. Reverts with {TooHot}. Only the owner can call this.
        function viaProxy() external { (bool ok,) = owner.delegatecall(""); require(ok); }
        /// @notice Only callable by the owner.
        function sometimesGuarded() external view { if (heat > 0) require(msg.sender == owner); }
        /// @notice Emits {Fired}.
        // solsum: ignore[stale-doc]
        function suppressed() external { heat = 1; }
        /// @notice Packs `lowBits`, where `lowBits` is the heat.
        function coined() external { heat = 1; }
    }
    contract GasKiln is Kiln { function _hook() internal override { emit Fired(); } }
""")


def test_stale_docs(check):
    write({"Kiln.sol": SOURCE, "solsum.toml": 'disable = ["missing-doc"]'})
    assert check().found == []
    findings = {
        f["declaration"].removeprefix("Kiln."): f["message"]
        for f in check("--deep").json["findings"]
    }
    assert list(findings) == [
        "inherited",
        "wrongEvent",
        "wrongError",
        "unguarded",
        "renamed",
        "maximumHeat",
    ]
    assert "from `IKiln.inherited`" in findings["inherited"]
    assert (
        '"Emits {Cooled} and {Fired}", but it never emits `Fired` (it emits `Cooled`)'
        in findings["wrongEvent"]
    )
    assert "`minimumHeat`" in findings["maximumHeat"]


SUPPRESSED = sol("""
    contract Kiln { // solsum: ignore
        event Fired(); // solsum: ignore
        /// @notice Emits {Fired}.
        function stale() external { 1; } // solsum: ignore
        /// @notice Emits {Fired}.
        function named() external { 1; } // solsum: ignore[stale-doc]
        /// @notice Loads.
        /// @param gone What it once took.
        function faulty() external {} // solsum: ignore
        /// @notice Shuts.
        function sound() external { 1; } // solsum: ignore
        function _undocumented() internal {} // solsum: ignore
    }
""")


def test_a_suppression_is_unused_only_if_it_hides_nothing_in_either_pass(check):
    write({"Kiln.sol": SUPPRESSED})
    unused = [(f"Kiln.{name}", "unused-suppression") for name in ("sound", "_undocumented")]
    assert check().found == unused[1:]
    assert check("--deep").found == unused
    write({"solsum.toml": 'disable = ["stale-doc"]'})
    assert check().found == [("Kiln.stale", "unused-suppression"), *unused]


def test_without_facts_no_suppression_of_a_stale_doc_counts_as_unused(check, no_compiler):
    write({"Kiln.sol": SUPPRESSED})
    assert check("--deep").found == check().found


def test_explain_a_function(run):
    shutil.copytree(ROOT / "examples", ".", dirs_exist_ok=True)
    text = run("explain", "Vault.setWithdrawalFee").out
    assert [line for line in text.splitlines()[1:] if line[:1].isalpha()] == [
        "Summary",
        "Inputs",
        "Returns",
        "Who may call it, and when",
        "Main action",
        "What calls it, and what it calls",
    ]
    assert "The caller must be `owner`." in text
    assert "It refuses if `newFee` is more than `MAX_FEE` (FeeTooHigh)." in text
    assert "Called by `Vault.withdraw`." in run("explain", "Vault.calculateFee").out
    whole = run("explain", "Vault").out
    assert "Vault.setOwner (from Owned)" in whole
    assert whole.count("\nSummary\n") == 7
    assert "Did you mean deposit?" in run("explain", "Vault.deposti").err
    assert "Did you mean Owned.setOwner?" in run("explain", "setOwner").err
    assert "src/Vault.sol:Vault" in run("explain", "src/Vault.sol").err


def test_explain_without_facts_names_the_cause_and_claims_nothing(run):
    write({"Kiln.sol": "\ufeff" + sol("contract Kiln { function fire() public { fire(); } }")})
    result = run("explain", "Kiln.fire")
    assert result.status == 2
    assert "byte-order mark" in result.err
    assert "No direct call" not in result.out


@pytest.mark.parametrize("options", [["--diff"], []])
def test_what_fix_leaves_has_the_lines_of_the_file_on_disk(options, run):
    source = sol("""
        contract Kiln {
            event Fired();
            /// @notice Emits {Fired}.
            function stale() external { 1; }
            /// @notice Loads.
            /// @param gone What it once took.
            function faulty() external {}
        }
    """)
    write({"Kiln.sol": source})
    left = run("fix", "--deep", "--writer=template", "--format=json", *options).json["findings"]
    lines = Path("Kiln.sol").read_text().splitlines()
    shown = {finding["rule"]: lines[finding["line"] - 1] for finding in left}
    assert "@param gone" in shown["unknown-param"]
    assert "Emits {Fired}" in shown["stale-doc"] or "function stale" in shown["stale-doc"]


def test_explain_and_report_compile_only_what_the_cache_lacks(run):
    base = """contract Base {
        event Fired(); event Cooled();
        function fire() public { _announce(); }
        function _announce() internal virtual { emit Fired(); }
    }"""
    heirs = """import "./vendor/Base.sol";
        contract Same is Base { function idle() external {} }
        contract Cool is Base { function _announce() internal override { emit Cooled(); } }"""
    write({"vendor/Base.sol": sol(base), "Heirs.sol": sol(heirs)})
    assert "Compiling 2 of the files" in run("report", "--out=report.html").err
    same, cool, again = (run("explain", f"{name}.fire") for name in ("Same", "Cool", "Cool"))
    assert "announces `Fired`" in same.out
    assert "announces `Cooled`" in cool.out
    assert again.out == cool.out
    assert ["Compiling" in result.err for result in (same, cool, again)] == [False, True, False]


@pytest.mark.parametrize(
    ("suffix", "start"),
    [("mmd", b"flowchart"), ("dot", b"digraph"), ("svg", b"<?xml"), ("png", b"\x89PNG")],
)
def test_call_tree_and_graph(suffix, start, run):
    if suffix in ("svg", "png") and not shutil.which("dot"):
        pytest.skip("Graphviz is not installed")
    write(
        {
            "Kiln.sol": sol("""
        contract Kiln {
            function fire() public { _heat(); _heat(); }
            function _heat() internal { fire(); }
        }
    """)
        }
    )
    result = run("explain", "Kiln.fire", "--graph", f"calls.{suffix}")
    assert "  └─ Kiln._heat (2 times)\n     └─ Kiln.fire (cycle)\n" in result.out
    assert Path(f"calls.{suffix}").read_bytes().startswith(start)
