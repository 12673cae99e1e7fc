from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import sol, write

from benchmarks.generated import Generator
from solsum_ci.changes import read_patch
from solsum_ci.source.imports import parse_remappings
from solsum_ci.source.natspec import prose
from solsum_ci.source.parser import parse
from solsum_ci.source.syntax import MAX_BYTES, MAX_NESTING
from solsum_ci.source.versions import LATEST, allowed_releases, allows

KILN = sol("""
    /// @notice A kiln,
    /// of brick.
    contract Kiln {
        /**
         * @notice Loads.
         * @param pots How many.
         */
        function load(uint256 pots, bool glazed) external {}
    }
""")
FRAGMENTS = st.sampled_from(
    [
        "///",
        "/**",
        "*/",
        "//",
        "@param",
        "@",
        " ",
        "\n",
        "\r",
        '"',
        "{",
        "}",
        "(",
        "窯",
        "\x00",
        "assembly",
    ]
)


@pytest.mark.parametrize(
    "saved",
    [KILN.replace("\n", "\r\n"), KILN.replace("    ", "\t"), KILN.rstrip(), "\ufeff" + KILN],
    ids=["crlf", "tabs", "no-final-newline", "bom"],
)
def test_files_as_people_save_them(saved, check):
    write({"Kiln.sol": saved})
    assert check().found == [("Kiln.load", "missing-param")]


@pytest.mark.parametrize(
    "source",
    [
        "contract A { uint transient; }",
        "contract A { struct error { uint a; } error public last; }",
        "pragma solidity 0.8.x; contract A {}",
        "contract A { function f() { int a = +1; } }",
        "contract A { function f() { assembly { 1 =: a  done: jump(done) } } }",
    ],
)
def test_valid_code_that_the_grammar_lacks(source):
    file = parse(Path("A.sol"), source.encode())
    assert (file.problem, file.declarations[0].name) == (None, "A")


@pytest.mark.parametrize(
    ("content", "line", "cause"),
    [
        (b"contract A {\n  uint a\n}", 2, "Syntax error"),
        (b"\n\n// caf\xe9", 3, "not UTF-8"),
        ("contract A {}".encode("utf-16"), 1, "not UTF-8"),
        (b" " * (MAX_BYTES + 1), 1, "limit of 16 MB"),
        (b"uint constant A = " + b"(" * (MAX_NESTING + 1), 1, "limit of 500"),
        (None, 1, "cannot be read"),
    ],
    ids=["syntax", "latin-1", "utf-16", "size", "nesting", "unreadable"],
)
def test_a_bad_file_is_named_and_the_others_are_checked(content, line, cause, check):
    write({"Kiln.sol": KILN} | ({"Bad.sol": content} if content else {}))
    if not content:
        Path("Bad.sol").symlink_to("gone")
    bad, other = check().json["findings"]
    assert (bad["path"], bad["rule"], bad["line"]) == ("Bad.sol", "syntax-error", line)
    assert cause in bad["message"]
    assert other["declaration"] == "Kiln.load"


@pytest.mark.parametrize(
    ("pragma", "lowest", "highest"),
    [
        ("^0.6.2", (0, 6, 2), (0, 6, 12)),
        (">=0.4.22<0.6", (0, 4, 22), (0, 5, 17)),
        ("~0.7.1", (0, 7, 1), (0, 7, 6)),
        ("0.5.x || =0.7.0", (0, 5, 0), (0, 7, 0)),
        ("0.5.1 - 0.6", (0, 5, 1), (0, 6, 12)),
        (">0.7", (0, 8, 0), LATEST),
    ],
)
def test_pragmas(pragma, lowest, highest):
    releases = allowed_releases([pragma])
    assert (releases[0], releases[-1]) == (lowest, highest)


@given(st.integers(0, 10**6))
def test_line_ends_do_not_change_what_is_read(seed):
    text = Generator(seed, LATEST).contract().replace("\r\n", "\n")
    readings = [
        [
            (d.signature, [(t.name, t.param, prose(t.text)) for t in d.tags])
            for d in file.declarations
        ]
        for file in (parse(Path("A.sol"), t.encode()) for t in (text, text.replace("\n", "\r\n")))
    ]
    assert readings[0] == readings[1] != []


@given(st.lists(st.tuples(st.integers(0, len(KILN)), FRAGMENTS), max_size=6))
def test_damaged_source_gives_a_problem_or_ordered_declarations(insertions):
    text = KILN
    for position, fragment in insertions:
        text = text[:position] + fragment + text[position:]
    file = parse(Path("A.sol"), text.encode())
    assert file.problem or all(
        d.gap_start <= d.start < d.end <= len(file.data) for d in file.declarations
    )


@given(st.text("0123456789.^~<>=|-x*@+, :/\n", max_size=40))
def test_small_readers_take_any_text(text):
    assert allows(text, LATEST) in (True, False)
    assert all(remapping.prefix in text for remapping in parse_remappings([text], Path("/p")))
    assert (lines := read_patch(f"@@ -1 +1 @@\n{text}").lines) == sorted(lines)
