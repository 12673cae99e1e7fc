"""Which files and findings `check` reports: discovery, config, baseline, diff and suppression."""

import io
import json
from pathlib import Path

import pytest
from support import commit, git, sol, write

BARE = sol("contract Kiln {}")
KILN = sol("""
    /// @notice A kiln.
    contract Kiln {
        function vent() external {}

        /// @notice Loads pots.
        function load(uint pots) external {
            pots;
        }

        function shut() external {}
    }
""")
FOREIGN = """test/A.sol script/A.sol src/A.t.sol src/mocks/A.sol src/MockA.sol lib/p/src/A.sol
    node_modules/p/A.sol out/A.sol flat/A.sol src/generated/A.sol""".split()


def paths(result):
    return sorted({finding["path"] for finding in result.json["findings"]})


def test_finds_own_sources_only(check):
    own = ["src/Kiln.sol", "src/lib/Math.sol"]
    commit(
        dict.fromkeys(own + FOREIGN, BARE) | {"foundry.toml": "[fmt]", ".gitignore": "generated/"}
    )
    assert paths(check()) == own
    assert paths(check(*FOREIGN)) == sorted(FOREIGN)
    assert paths(check("test", "src/generated")) == ["src/generated/A.sol", "test/A.sol"]
    write({"src/generated/deeper/A.sol": BARE})
    assert paths(check("src/generated/deeper")) == ["src/generated/deeper/A.sol"]
    assert paths(check("--force-exclude", *own, *FOREIGN)) == own
    assert check("--force-exclude", *FOREIGN).status == 0


def test_no_solidity_is_an_error(run):
    write({"test/A.sol": BARE, "notes.txt": ""})
    for arguments, cause in (
        ([], "No Solidity"),
        (["gone"], "does not exist"),
        (["notes.txt"], ".sol"),
    ):
        result = run("check", *arguments)
        assert result.status == 2
        assert cause in result.err


def test_include_exclude_and_overrides(check):
    config = """
        preset = "strict"
        include = ["src"]
        exclude = ["src/old/"]
        [[override]]
        paths = ["src/loose/**"]
        preset = "default"
        disable = ["missing-doc"]
    """
    names = ["src/A.sol", "src/old/A.sol", "src/loose/A.sol", "other/A.sol"]
    write(dict.fromkeys(names, KILN) | {"solsum.toml": config})
    assert paths(check()) == ["src/A.sol"]
    assert ("Kiln.load", "missing-param") in check().found
    assert ("Kiln.load", "missing-param") not in check("--preset=default").found
    assert paths(check("src/old")) == ["src/old/A.sol"]


def test_each_package_has_its_own_config_and_baseline(check, fix):
    commit(
        {
            "a/solsum.toml": 'frozen = ["*.sol"]\nexclude = ["Old.sol"]',
            "a/A.sol": BARE,
            "a/Old.sol": BARE,
        }
    )
    write({"b/solsum.toml": "", "b/B.sol": BARE, "C.sol": BARE})
    check("--write-baseline", "b")
    assert paths(check()) == ["C.sol", "a/A.sol"]
    assert [edit["path"] for edit in fix("--format=json").json["edits"]] == ["C.sol"]


def test_policy_by_kind_visibility_and_tag(check):
    write(
        {
            "Kiln.sol": sol("""
        /// @notice A kiln.
        /// @author Potter
        contract Kiln {
            /// @notice A pot.
            /// @param grams Its weight.
            struct Pot { uint256 grams; bool glazed; }
            event Fired();
            function _vent() internal {}
            function _shut() private {}
        }
    """),
            "solsum.toml": """
        [policy]
        contract = { title = "required", author = "forbidden" }
        struct.param = "required"
        event.summary = "optional"
        function.internal.summary = "required"
    """,
        }
    )
    assert sorted(check().found) == [
        ("Kiln", "invalid-tag"),
        ("Kiln", "missing-doc"),
        ("Kiln.Pot", "missing-param"),
        ("Kiln._vent", "missing-doc"),
    ]


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ('presett = "strict"', "Did you mean `preset`?"),
        ('disable = ["missing-docs"]', "Did you mean `missing-doc`?"),
        ('[policy.event]\nreturn = "required"', "unknown key in `policy.event`"),
        ('exclude = "src"', "must be a list"),
        ('include = [".."]', "inside the project"),
        ('templates = "/"', "inside the project"),
        ('solc = "./evil"', "unknown key"),
        ("fail-under = 101", "from 0 to 100"),
        ("preset =", "not valid TOML"),
    ],
)
def test_bad_config(config, message, run):
    write({"Kiln.sol": BARE, "solsum.toml": config})
    result = run("check")
    assert result.status == 2
    assert message in result.err


def test_baseline_survives_moves_and_new_overloads(check):
    write({"Kiln.sol": KILN, "Other.sol": BARE, "solsum.toml": 'preset = "strict"'})
    assert check("--write-baseline").status == 0
    overload = "\n\n    function vent(bool wide) external {}\n"
    write({"Kiln.sol": KILN.replace("Kiln {", "Kiln {" + overload).replace("uint ", "uint256 ")})
    assert check().found == [("Kiln.vent(bool)", "missing-doc")]
    assert len(check("--no-baseline").found) == 5
    check("--write-baseline", "Kiln.sol")
    assert check().found == []


def test_baseline_format_version_1(check, run):
    entry = {"path": "Kiln.sol", "signature": "Kiln", "rule": "missing-doc", "parameter": ""}
    write(
        {"Kiln.sol": BARE, "solsum-baseline.json": json.dumps({"version": 1, "findings": [entry]})}
    )
    assert check().found == []
    for text, message in (('{"version": 2}', "Upgrade"), ("<<<<<<<", "damaged")):
        write({"solsum-baseline.json": text})
        assert message in run("check").err


def test_baseline_never_hides_what_breaks_the_build(check):
    write({"Kiln.sol": sol("/// @notise A kiln.\ncontract Kiln {}")})
    assert check("--write-baseline").found == [("Kiln", "invalid-tag")]


def test_since_reports_touched_declarations(check, run):
    commit({"a b.sol": KILN, "Same.sol": BARE + "// same\n"})
    git("checkout", "--quiet", "-b", "feature")
    git("mv", "a b.sol", "窯 b.sol")
    commit({"窯 b.sol": KILN.replace("pots;", "pots + 1;")})
    git("checkout", "--quiet", "main")
    commit({"Same.sol": BARE.replace("Kiln", "Oven")})
    git("checkout", "--quiet", "feature")
    write({"New.sol": BARE})
    found = check("--since=main", "--preset=strict").found
    assert found == [("Kiln", "missing-doc"), ("Kiln.load", "missing-param")]
    assert "merge base" in run("check", "--since=gone").err


def test_since_sees_a_removed_comment_but_not_a_removed_neighbour(check):
    commit({"Kiln.sol": KILN})
    write({"Kiln.sol": KILN.replace("    /// @notice Loads pots.\n", "")})
    assert check("--since=HEAD").found == [("Kiln.load", "missing-doc")]
    write(
        {
            "Kiln.sol": KILN[: KILN.index("    /// @notice Loads")]
            + KILN[KILN.index("    function shut") :]
        }
    )
    assert check("--since=HEAD").found == []


def test_suppressions(check):
    write(
        {
            "Kiln.sol": sol("""
        // solsum: ignore-file[missing-param]
        contract Kiln { // solsum: ignore[missing-doc]
            // solsum: ignore
            function vent() external {}
            /// @notice Loads pots.
            // solsum: ignore[missing-return, missing-dock]
            function load(uint pots) external returns (bool) {}
            function shut() external { "// solsum: ignore-file"; }
        }
    """)
        }
    )
    result = check("--preset=strict")
    assert result.found == [("Kiln.load", "unused-suppression"), ("Kiln.shut", "missing-doc")]
    assert "no rule `missing-dock`" in result.json["findings"][0]["message"]


def test_fail_under(run):
    write({"Kiln.sol": KILN})
    run("check", "--write-baseline")
    assert "Coverage 50.0% (2 of 4)" in run("check").out
    assert [run("check", f"--fail-under={limit}").status for limit in (50, "51%")] == [0, 1]


def test_init_fits_the_repo_and_overwrites_nothing(run):
    member = "/// @notice Loads.\n/// @param pots How many.\nfunction f{0}(uint pots) {1} {{}}\n"
    members = [member.format(i, "public" if i % 2 else "internal") for i in range(12)]
    commit({"Kiln.sol": sol(f"contract Kiln {{\n{''.join(members)}}}")})
    assert "solsum-ci init --baseline" in run("init").out
    config = Path("solsum.toml").read_text()
    assert 'preset = "strict"' in config
    assert 'function.internal.summary = "required"' in config
    assert run("check").status == 1
    write({"solsum.toml": "# mine\n"})
    run("init", "--baseline", "--hook", "--workflow", "--from", "potter/solsum-ci@v1")
    assert run("check").status == 0
    assert Path("solsum.toml").read_text() == "# mine\n"
    assert "solsum-ci-check" in Path(".pre-commit-config.yaml").read_text()
    assert "uses: potter/solsum-ci@v1" in Path(".github/workflows/natspec.yml").read_text()
    assert "run: solsum-ci init" not in run("init").out


def test_init_on_a_terminal(run, monkeypatch):
    def answering(text):
        monkeypatch.setattr("sys.stdin", io.StringIO(text))
        monkeypatch.setattr("sys.stdin.isatty", lambda: True)
        return run("init")

    commit({"Kiln.sol": KILN})
    assert answering("").status == 0
    assert not Path(".pre-commit-config.yaml").exists()
    answering("n\ny\ny\nhttps://github.com/potter/solsum-ci.git\n")
    assert "github.com/potter/solsum-ci\n" in Path(".pre-commit-config.yaml").read_text()
    assert "uses: potter/solsum-ci@v" in Path(".github/workflows/natspec.yml").read_text()
    assert run("init", "--from=potter").status == 2


def test_no_command_gives_the_help(run):
    result = run()
    assert result.status == 2
    assert "write the missing NatSpec" in result.err
