import errno
import io
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from support import ROOT, commit, git, sol, solc_errors, sources_in, write

from solsum_ci.source.lexer import code_tokens
from solsum_ci.writing.fixer import Fixer

KILN = sol("""
    /// @notice A kiln.
    contract Kiln {
        function setHeat(uint256 heat) external {}
    }
""")
FIXED = KILN.replace(
    "    function",
    "    /// @notice Sets the heat.\n    /// @param heat The new heat.\n    function",
)
INTERFACE = """
    /// @notice A kiln.
    interface IKiln {
        %sfunction setHeat(uint256 shelf, uint256 heat) external;
    }
"""


def text(name="Kiln.sol"):
    return Path(name).read_bytes().decode()


def test_the_main_job_with_the_shipped_model(run):
    shutil.copytree(ROOT / "examples", ".", dirs_exist_ok=True)
    before = sources_in()
    preview = run("fix", "--diff", "--format=json")
    assert (preview.status, sources_in()) == (1, before)
    edits = {edit["declaration"]: edit for edit in preview.json["edits"]}
    assert {"model", "template", "facts"} <= {
        origin for edit in edits.values() for origin in edit["origins"]
    }
    assert (
        "    /// @dev Only `owner` can call this.\n"
        "    /// Reverts with `FeeTooHigh` if `newFee > MAX_FEE`.\n"
        "    /// Emits `WithdrawalFeeUpdated`.\n"
    ) in edits["Vault.setWithdrawalFee"]["text"]
    assert edits["Vault.deposit"]["text"].startswith("    /// @inheritdoc IVault\n")
    result = run("fix")
    assert result.status == 0
    assert "metadata hash" in result.out
    after = sources_in()
    assert all(
        code_tokens(before[name].encode()) == code_tokens(after[name].encode()) for name in before
    )
    assert solc_errors(after) == []
    assert run("check", "--deep").status == 0
    assert (run("fix").out, sources_in()) == ("Nothing to write.\n", after)


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("    ", "\t"),
        lambda text: text.rstrip(),
        lambda text: text.replace("A kiln", "窯"),
    ],
    ids=["crlf", "tabs", "no-final-newline", "other-script"],
)
def test_the_file_keeps_its_form_and_the_diff_applies(save, fix):
    commit({"my src/Kiln.sol": save(KILN)})
    Path("my src/Kiln.sol").chmod(0o750)
    subprocess.run(["git", "apply"], input=fix("--diff").out.encode(), check=True)
    assert text("my src/Kiln.sol") == save(FIXED)
    write({"my src/Kiln.sol": save(KILN)})
    Path("my src/Kiln.sol").chmod(0o750)
    assert fix().status == 0
    assert text("my src/Kiln.sol") == save(FIXED)
    assert Path("my src/Kiln.sol").stat().st_mode & 0o777 == 0o750


def test_declarations_that_share_a_line_and_linter_directives(fix, run):
    write(
        {
            "Kiln.sol": sol("""
        contract Kiln { event Fired(); error Cold();
            // slither-disable-next-line naming-convention
            function Vent() external {}
        }
    """)
        }
    )
    fix()
    assert run("check").status == 0
    assert "naming-convention\n    function Vent" in text()
    assert solc_errors(sources_in()) == []


@pytest.mark.parametrize(
    ("base_docs", "expected"),
    [
        ("", "    /// @inheritdoc IKiln\n"),
        ("/// @notice Heats.\n/// @param shelf Which.\n/// @param heat How hot.\n", ""),
    ],
)
def test_docs_go_on_the_interface(base_docs, expected, fix, run):
    heir = "/// @notice A gas kiln.\ncontract Kiln is IKiln {\n%s    function setHeat(uint shelf, uint heat) external {}\n}"
    write({"Kiln.sol": sol(INTERFACE % base_docs) + heir % ""})
    fix("--preset=strict")
    assert text().endswith(heir % expected)
    assert run("check", "--preset=strict").status == 0


def test_docs_inherited_from_a_dependency_are_never_cancelled(fix):
    base = sol(INTERFACE % "/// @notice Heats.\n/// @param shelf Which one.\n")
    heir = "/// @notice K.\ncontract Kiln is %s {\n    function setHeat(uint shelf, uint heat) external {}\n}"
    hidden = sol('import {Base} from "p/Base.sol";\n' + heir % "Base")
    write(
        {
            "node_modules/p/Base.sol": base + "abstract contract Base is IKiln {}",
            "Hidden.sol": hidden,
        }
    )
    write({"Kiln.sol": sol('import "p/Base.sol";\n' + heir % "IKiln")})
    result = fix("--preset=strict")
    assert (
        "/// @inheritdoc IKiln\n    /// @param shelf Which one.\n    /// @param heat The heat.\n"
        in text()
    )
    assert (text("Hidden.sol"), result.status) == (hidden, 1)
    assert "For a person: 1 finding" in result.out


def test_facts_hold_for_each_override_and_displace_nothing(run):
    write(
        {
            "Kiln.sol": sol("""
        interface IKiln {
            /// @dev Shuts the door.
            function shut(uint width) external;
        }
        contract Kiln is IKiln {
            address owner; event Fired();
            function fire() public virtual { require(msg.sender == owner); emit Fired(); }
            function shut(uint other) external { emit Fired(); }
        }
        contract OpenKiln is Kiln { function fire() public override { emit Fired(); } }
    """)
        }
    )
    edits = {
        e["declaration"]: e["text"]
        for e in run("fix", "--writer=template", "--format=json").json["edits"]
    }
    assert "Emits `Fired`" in edits["Kiln.fire"]
    assert "owner" not in edits["Kiln.fire"]
    assert edits["Kiln.shut"].strip() == "/// @inheritdoc IKiln"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (
            "/// @param b B.\n/// @custom:x X.",
            "/// @notice Sets the heat.\n/// @param heat The heat.\n/// @param b B.\n/// @return ok The ok flag.\n/// @custom:x X.",
        ),
        (
            "/** @dev Sets. */",
            "/** @dev Sets.\n * @param heat The heat.\n * @param b The flag.\n * @return ok The ok flag.\n */",
        ),
        (
            "/**\n * Sets,\n * twice.\n * @param heat H.\n * @return ok K.\n */",
            "/**\n * Sets,\n * twice.\n * @param heat H.\n * @param b The flag.\n * @return ok K.\n */",
        ),
    ],
)
def test_a_partial_comment_is_completed_in_order(before, after, fix):
    frame = sol(
        "/// @notice K.\ncontract Kiln {\n%s\nfunction setHeat(uint heat, bool b) external returns (bool ok) {}\n}"
    )
    write(
        {
            "Kiln.sol": frame % before,
            "solsum.toml": "[style]\nfull-stop = true\nsummary-tag = 'notice'",
        }
    )
    assert fix("--preset=strict").status == 0
    assert text() == frame % after


RIGHT = "/// @notice Sends.\n/// @param recipient Who gets it.\n/// @return sent How much."
SEND = sol(
    "/// @notice K.\ncontract Kiln {\n%s\nfunction send(address recipient) external returns (uint sent) {}\n}"
)


@pytest.mark.parametrize(
    "wrong",
    [
        RIGHT.replace("recipient", "_recipient"),
        RIGHT.replace("recipient", "recipent"),
        RIGHT.replace("recipient", "`recipient`"),
        RIGHT.replace("recipient ", "recipient\n///   "),
        RIGHT.replace("sent ", ""),
        RIGHT.replace("sent ", "_sent "),
        RIGHT.replace("@return sent", "@returns"),
        RIGHT.replace("@return", "@param"),
        RIGHT.replace("///", "//"),
        RIGHT.replace("/// @param", "// @param"),
        RIGHT.replace("/// @param", "/// @dev\n/// @param"),
    ],
)
def test_repairs(wrong, fix):
    write({"Kiln.sol": SEND % wrong})
    result = fix("--preset=strict", "--format=json")
    assert text() == SEND % RIGHT
    assert [edit["origins"] for edit in result.json["edits"]] == [["repair"]]


def test_a_split_run_is_joined(fix):
    write({"Kiln.sol": SEND % RIGHT.replace("\n/// @param", "\n\n/// @param")})
    fix()
    assert text() == SEND % RIGHT.replace("\n/// @param", "\n///\n/// @param")


@pytest.mark.parametrize(
    "comment",
    [
        RIGHT.replace("recipient", "payee"),
        RIGHT.replace("recipient", "recipient2"),
        RIGHT.replace("recipient", "payee").replace("///", "//"),
        RIGHT.replace("sent ", "amountOut "),
        RIGHT + "\n/// @audit Why?",
        "/// @notice Burns.\n\n" + RIGHT,
    ],
)
def test_what_needs_a_person_is_left(comment, fix):
    write({"Kiln.sol": SEND % comment})
    assert (fix("--preset=strict").status, text()) == (1, SEND % comment)


def test_files_that_must_be_left_alone(fix, tmp_path):
    commit(
        {
            "old/Frozen.sol": KILN,
            "Locked.sol": KILN,
            "Mac.sol": KILN.replace("\n", "\r"),
            "Kiln.sol": KILN,
            "solsum.toml": 'frozen = ["old/"]',
        }
    )
    Path("Locked.sol").chmod(0o444)
    write({"Outside.sol": KILN}, tmp_path)
    Path("Link.sol").symlink_to(tmp_path / "Outside.sol")
    result = fix()
    assert [text(name) for name in ("old/Frozen.sol", "Locked.sol", "Link.sol", "Kiln.sol")] == [
        KILN
    ] * 3 + [FIXED]
    for note in (
        "Frozen.sol alone: it is frozen",
        "Locked.sol alone: it is read-only",
        "Link.sol alone: it is a link",
        "Mac.sol alone: its lines end in CR",
    ):
        assert note in result.out


def test_a_file_that_changed_meanwhile(fix, monkeypatch):
    write({"Kiln.sol": KILN})
    plan = Fixer.fix
    monkeypatch.setattr(
        Fixer, "fix", lambda self: (plan(self), write({"Kiln.sol": KILN + "// mine"}))[0]
    )
    result = fix()
    assert (result.status, text()) == (2, KILN + "// mine")
    assert "changed while" in result.out


@pytest.mark.parametrize(
    "fault", [OSError(errno.ENOSPC, "No space left on device"), KeyboardInterrupt()]
)
def test_a_full_disk_or_an_interrupt_loses_nothing(fault, fix, monkeypatch):
    def fail(_):
        raise fault

    write({"Kiln.sol": KILN})
    monkeypatch.setattr(os, "fsync", fail)
    assert (fix().status, text(), os.listdir()) == (2, KILN, ["Kiln.sol"])


def test_no_note_on_bytecode_without_a_metadata_hash(fix):
    write({"src/Kiln.sol": KILN, "foundry.toml": "[profile.default]\nbytecode_hash = 'none'"})
    assert "metadata" not in fix().out


def test_since_and_the_baseline_narrow_the_edits(fix, run):
    commit({"Kiln.sol": KILN})
    run("check", "--write-baseline")
    write({"New.sol": KILN})
    assert "--no-baseline" in fix("--diff").err
    fix("--no-baseline", "--since=HEAD")
    assert (text(), text("New.sol")) == (KILN, FIXED)
    assert git("diff") == ""


@pytest.mark.parametrize(
    ("editor", "expected"), [("s/Sets/Raises/", "Raises"), ("1s|///||", "Sets")]
)
def test_interactive(editor, expected, fix, monkeypatch):
    write(dict.fromkeys(["A.sol", "B.sol", "C.sol", "D.sol"], KILN))
    monkeypatch.setenv("VISUAL", f"sed -i.bak '{editor}'")
    monkeypatch.setattr(sys, "stdin", io.StringIO("a\ns\ne\na\n"))
    fix("--interactive")
    assert [text(f"{name}.sol") for name in "ABCD"] == [
        FIXED,
        KILN,
        FIXED.replace("Sets", expected),
        KILN,
    ]


def test_a_patch_that_would_not_compile_is_not_written(run, monkeypatch):
    write({"Kiln.sol": KILN})
    monkeypatch.setenv("VISUAL", "sed -i.bak s/@notice/@notise/")
    monkeypatch.setattr(sys, "stdin", io.StringIO("e\na\n"))
    result = run("fix", "--writer=template", "--interactive")
    assert text() == KILN
    assert "would not compile" in result.out
