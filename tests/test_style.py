import random
import subprocess
import textwrap
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import MODULES, OLD_SOLCS, SOLC, sol, solc_errors, sources_in, write

from solsum_ci.edits.diff import diff_lines
from solsum_ci.edits.edit import Splice, apply, whole_lines
from solsum_ci.edits.proof import changes_only_comments

SOURCE = sol("""
    /// @notice A kiln.
    contract Kiln {
        event Set();

    %s
        function setShelf(uint256 newShelf) external {}

        function setHeat(uint256 heat) external {
            require(heat > 0);
            emit Set();
        }
    }
""")


@pytest.mark.parametrize(
    ("habit", "expected"),
    [
        (
            "/**\n * @dev Sets the shelf. Emits a {Set} event.\n *\n * Requirements:\n *\n * - None.\n */",
            "/**\n * @dev Sets the heat.\n *\n * Requirements:\n *\n * - Reverts if `heat <= 0`.\n *\n * Emits {Set}.\n */",
        ),
        (
            "/// @notice Set the shelf\n///\n/// @param newShelf the shelf",
            "/// @notice Set the heat\n/// @dev Reverts if `heat <= 0`.\n/// Emits `Set`.\n///\n/// @param heat the new heat",
        ),
        (
            "/// Sets the shelf.",
            "/// Sets the heat.\n/// @dev Reverts if `heat <= 0`.\n/// Emits `Set`.",
        ),
    ],
)
def test_style_is_learnt(habit, expected, run):
    write({"Kiln.sol": SOURCE % textwrap.indent(habit, "    ")})
    edit = run("fix", "--writer=template", "--format=json").json["edits"][-1]
    assert textwrap.dedent(edit["text"]).rstrip() == expected


def test_config_and_own_templates_override_it(fix):
    write(
        {
            "Kiln.sol": SOURCE % "/// @notice Sets.",
            "solsum.toml": "[style]\ndelimiter = 'block'\nsummary-tag = 'dev'",
        }
    )
    assert "     * @dev Sets the heat.\n" in fix("--diff").out
    write(
        {
            "solsum.toml": "templates = 'ours'",
            "ours/natspec.jinja": "@notice {{ summary | upper }} */ @ {{ kind }}",
        }
    )
    assert "/// @notice SETS THE HEAT. * / (at) function\n" in fix("--diff").out
    write({"ours/natspec.jinja": "{{ summary.__class__.__mro__ }}"})
    result = fix()
    assert result.status == 2
    assert "unsafe" in result.err


@pytest.mark.parametrize("settings", ["", "wrap_comments = true", "docs_style = 'block'"])
def test_forge_fmt_still_passes(settings, run):
    source = SOURCE.replace("heat", "heatOfTheUpperShelfAtTheBack").replace("%s\n", "")
    write({"src/Kiln.sol": source, "foundry.toml": f"[fmt]\nline_length = 70\n{settings}"})
    forge = [MODULES / ".bin" / "forge", "fmt"]
    subprocess.run(forge, check=True, capture_output=True)
    assert run("fix", "--writer=template").status == 0
    assert max(map(len, Path("src/Kiln.sol").read_text().splitlines())) <= 70
    result = subprocess.run([*forge, "--check"], capture_output=True, text=True)
    assert result.returncode == 0, result.stdout


HOSTILE = [
    *"*/ /* // /// @ @param @inheritdoc @x ** * \\ \" ' { } ` 窯".split(),
    *"\r \n \r\n \x00 \x0b \x0c \x85 \u2028 \u2029 \u202e \u2066 \t".split(" "),
    "SPDX-License-Identifier: GPL",
    "@solidity memory-safe-assembly",
    "contract Evil {}",
    "x" * 130,
]


@pytest.mark.parametrize("solc", [SOLC, *OLD_SOLCS], ids=lambda solc: solc.name)
@pytest.mark.parametrize("delimiter", ["line", "block"])
def test_no_text_breaks_the_build_or_leaves_its_comment(solc, delimiter, fix, monkeypatch):
    chance = random.Random(f"{solc.name} {delimiter}")

    def hostile_sentence(*_):
        return "".join(
            chance.choice(HOSTILE) + chance.choice(["", " "]) for _ in range(chance.randint(0, 12))
        )

    for maker in ("candidates.from_names", "choosing.last_resort"):
        monkeypatch.setattr(f"solsum_ci.writing.{maker}", hostile_sentence)
    version = {"solc": "0.8.39", "solc-0426": "0.4.26", "solc-0612": "0.6.12", "solc-076": "0.7.6"}[
        solc.name
    ]
    source = f"// SPDX-License-Identifier: MIT\npragma solidity {version};\n" + "".join(
        f"contract K{i} {{\n    function f{i}(uint a) public returns (uint b, bool) {{}}\n}}\n"
        for i in range(60)
    )
    sources = {"Unix.sol": source, "Windows.sol": source.replace("\n", "\r\n")}
    write(
        sources
        | {
            "solsum.toml": f"preset = 'strict'\n[style]\ndelimiter = '{delimiter}'\nfull-stop = false\ntag-full-stop = false"
        }
    )
    assert len(fix("--format=json").json["edits"]) > 200
    assert solc_errors(sources_in(), solc) == []
    assert all(
        changes_only_comments(sources[n].encode(), new.encode()) for n, new in sources_in().items()
    )


CODE = b'contract A {\n    string a = "// b";\n    uint c; /* d */\n}\n'


@pytest.mark.parametrize(
    "new",
    [
        CODE.replace(b"// b", b"// c"),
        CODE.replace(b"uint c", b"/// x\ruint e;\n uint c"),
        CODE.replace(b"uint c", "/// x\u2028uint e;\n uint c".encode()),
        CODE.replace(b"uint c", b"/** x */ uint e; /* */ uint c"),
        CODE.replace(b"uint c", b"/* uint c"),
        CODE.replace(b"uint c", b"ui/**/nt c"),
        CODE.replace(b"uint c", b"/// @solidity memory-safe-assembly\nuint c"),
        b"// SPDX-License-Identifier: MIT\n" + CODE,
    ],
)
def test_the_proof_sees_changed_code(new):
    assert changes_only_comments(CODE, CODE.replace(b"uint c", b"/// Fine.\n    uint c"))
    assert not changes_only_comments(CODE, new)


@pytest.mark.parametrize("seed", range(40))
def test_git_applies_the_diff_of_any_edits(seed, tmp_path):
    chance = random.Random(seed)

    def text(length):
        return "".join(chance.choices(["a", "b", "\n", "\r\n"], k=length)).encode()

    old = text(60)
    ends = sorted(chance.sample(range(len(old) + 1), 8))
    splices = [
        Splice(start, end, text(3) + b"c") for start, end in zip(ends[::2], ends[1::2], strict=True)
    ]
    write({"A.sol": old}, tmp_path)
    patch = "".join(diff_lines("A.sol", old, splices)).encode()
    subprocess.run(["git", "apply", "--whitespace=nowarn"], input=patch, cwd=tmp_path, check=True)
    assert (tmp_path / "A.sol").read_bytes() == apply(old, splices)


@given(st.text("ab\n", max_size=12), st.text("ab\n", max_size=6), st.data())
def test_whole_lines_is_the_same_change(text, replacement, draws):
    data = text.encode()
    start = draws.draw(st.integers(0, len(data)))
    splice = Splice(start, draws.draw(st.integers(start, len(data))), replacement.encode())
    widened = whole_lines(data, splice)
    assert apply(data, [widened]) == apply(data, [splice])
    assert widened.start in (0, len(data)) or data[widened.start - 1 : widened.start] == b"\n"
