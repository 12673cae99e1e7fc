from pathlib import Path

import pytest
from support import sol, write

BASE = sol("""
    /// @notice A kiln.
    interface IKiln {
        /// @notice Heats it.
        /// @param degrees How hot.
        function heat(uint256 degrees) external;
    }
""")
FOUNDRY = {"foundry.toml": "[profile.default]\n"}


def heir(statement, base="IKiln", doc=""):
    body = f"{doc}\nfunction heat(uint degrees) external {{}}"
    return sol(f"{statement}\n/// @notice A gas kiln.\ncontract Kiln is {base} {{\n{body}\n}}")


def assert_inherits(result):
    assert result.found == []
    assert result.json["coverage"]["unknown"] == 0
    assert result.json["coverage"]["percent"] == 100


@pytest.mark.parametrize(
    ("imported", "location", "files"),
    [
        ("@p/IKiln.sol", "deps/p/IKiln.sol", {"remappings.txt": "\r\n@p/=deps/p\r\n"}),
        (
            "@p/IKiln.sol",
            "b/IKiln.sol",
            {"remappings.txt": "@p/=a/\nsrc:@p/=b/", "a/IKiln.sol": ""},
        ),
        ("pottery/IKiln.sol", "lib/pottery/src/IKiln.sol", FOUNDRY),
        ("pottery/IKiln.sol", "lib/outer/lib/pottery/contracts/IKiln.sol", FOUNDRY),
        ("@p/IKiln.sol", "lib/p/all/IKiln.sol", FOUNDRY | {"lib/p/remappings.txt": "@p/=all/"}),
        ("pottery-1.2.0/IKiln.sol", "dependencies/pottery-1.2.0/src/IKiln.sol", FOUNDRY),
        ("@p/kiln/IKiln.sol", "node_modules/@p/kiln/IKiln.sol", {"package.json": "{}"}),
        ("@p/kiln/IKiln.sol", "../node_modules/@p/kiln/IKiln.sol", {"package.json": "{}"}),
        ("src/IKiln.sol", "src/IKiln.sol", FOUNDRY),
    ],
)
def test_import_layouts(imported, location, files, check):
    write({"src/Kiln.sol": heir(f'import "{imported}";'), location: BASE, **files})
    assert_inherits(check("src", "--preset=strict"))


def test_pnpm_links(check):
    store = Path("node_modules/.pnpm")
    write({"Kiln.sol": heir('import "outer/All.sol";')})
    write({"outer@1/node_modules/outer/All.sol": 'import "inner/IKiln.sol";'}, store)
    write({"inner@1/node_modules/inner/IKiln.sol": BASE}, store)
    Path("node_modules/outer").symlink_to(".pnpm/outer@1/node_modules/outer")
    (store / "outer@1/node_modules/inner").symlink_to("../../inner@1/node_modules/inner")
    assert_inherits(check())


def test_each_project_of_a_monorepo_has_its_own_remappings(check):
    for name in ("one", "two"):
        files = {"remappings.txt": f"@p/=lib/{name}/", f"lib/{name}/IKiln.sol": BASE}
        write(files | {"src/Kiln.sol": heir('import "@p/IKiln.sol";')}, Path("packages", name))
    result = check()
    assert_inherits(result)
    assert result.json["coverage"]["total"] == 4


@pytest.mark.parametrize(
    ("statement", "name"),
    [
        ('import {IKiln as IOven} from "./A.sol";', "IOven"),
        ('import "./A.sol" as M;', "M.IKiln"),
        ('import * as M from "./A.sol";', "M.IKiln"),
    ],
)
def test_aliases_and_import_cycles(statement, name, check):
    cycle = {"A.sol": 'import "./B.sol";', "B.sol": BASE + 'import "./A.sol";'}
    write(cycle | {"Kiln.sol": heir(statement, name, f"/// @inheritdoc {name}")})
    assert_inherits(check())
    write({"Kiln.sol": heir(statement, name, "/// @inheritdoc IKiln")})
    assert check().found == [("Kiln.heat", "bad-inheritdoc")]


def test_overloads_are_told_apart_by_what_their_types_resolve_to(check):
    write(
        {
            "Kiln.sol": sol("""
        uint256 constant TWO = 2;
        /// @notice A kiln.
        interface IKiln {
            struct Pot { uint256 grams; }
            /// @notice Loads.
            function load(Pot calldata pot, uint256[2] calldata shelves) external;
        }
        /// @notice A gas kiln.
        contract Kiln is IKiln {
            function load(IKiln.Pot memory pot, uint[TWO] memory shelves) public {}
            function load(IKiln.Pot memory pot, uint[3] memory shelves) public {}
        }
    """)
        }
    )
    assert check().found == [("Kiln.load(IKiln.Pot,uint[3])", "missing-doc")]


def test_a_missing_base_is_counted_and_named_once(check, run, fix):
    source = heir('import "@gone/IKiln.sol";').replace("{}", "{}\nfunction vent() public {}")
    write({"Kiln.sol": source})
    result = check()
    assert (result.status, result.found, result.json["coverage"]["unknown"]) == (0, [], 2)
    assert run("check").out.count("@gone/IKiln.sol") == 1
    fix()
    assert Path("Kiln.sol").read_text() == source


def test_a_chain_deeper_than_the_stack(check):
    links = (
        f"/// @notice K.\ncontract K{i} is K{i - 1} {{ function f() public virtual override {{}} }}"
        for i in range(1, 1200)
    )
    first = "/// @notice K.\ncontract K0 {\n/// @notice F.\nfunction f() public virtual {} }"
    write({"Kiln.sol": sol("\n".join([first, *links]))})
    assert_inherits(check())
