"""Seeded contracts with odd but plausible NatSpec, to hold our reader against solc's."""

import random

from solsum_ci.source.versions import Version, format_version

_PLAIN_LINES = [
    "@notice Opens the vent.",
    "@dev Mind the shelf.",
    "Loads pots.",
    "and more words",
    "@param a The first.",
    "@param b\tThe second, at a@b.c",
    "@return r The result.",
    "@notice Ünïcode 窯",
    "",
]
_ODD_LINES = [
    "@param a",
    "@param a: colon",
    "@param r Names a return value.",
    "@param gone Stale.",
    "@param `a` Quoted.",
    "@param",
    "@return The result.",
    "@return s The other.",
    "@return r",
    "@return",
    "@returns r Typo.",
    "@notice",
    "@dev ",
    "@title Kiln",
    "@author Potter",
    "@custom:glaze blue",
    "@custom:Glaze blue",
    "@custom blue",
    "see the @pottery package",
    "fires @ full heat",
    "* starred",
    " ",
    "@inheritdoc IKiln",
    "@inheritdoc IKiln ",
    "@inheritdoc Base",
    "@inheritdoc Gone",
    "@inheritdoc",
]


class Generator:
    def __init__(self, seed: int, version: Version) -> None:
        self._chance = random.Random(seed)
        self._version = version

    def contract(self) -> str:
        """One place in it gets an odd comment, so that most of them compile."""
        pick, version = self._chance.choice, self._version
        virtual, override = ("virtual", "override") if version >= (0, 6, 0) else ("", "")
        abstract = "abstract" if virtual else ""
        names = pick(["uint a, bool b", "uint256 a, bool b", "uint a, bool", "uint c, bool b"])
        returns = pick(["uint r", "uint r", "uint", "uint s"])
        heat = "function heat(uint a, bool b) external"
        members = [
            f"<heir>function heat({names}) external {override} returns ({returns}) {{}}",
            "<none>function heat(uint8 a) external {}",
            "<function>function pair(uint a, bool b) public returns (uint r, uint s) {}",
            "<none>function vent(uint) internal {}",
            "<values>event Fired(uint a, bool b);",
            "<values>modifier hot(uint a, bool b) { _; }",
            "<values>constructor(uint a, bool b) public {}",
            "<none>struct Pot { <bare>uint r; uint[] skipped; bool s; }",
            "<none>enum Stage { <bare>Cold }",
            f"<heir>uint public {override} size;" if virtual else "<none>uint public weight;",
            "<none>mapping(uint => Pot) public pots;",
            "<bare>uint private secret;",
            "function local(<bare>uint a) public { <bare>uint b = a; <bare>b; }",
        ]
        members += ["<values>error Cracked(uint a, bool b);"] * (version >= (0, 8, 4))
        members += ["<none>receive() external payable {}"] * bool(virtual)
        members += ["<none>mapping(uint a => uint r) public named;"] * (version >= (0, 8, 18))
        parts = [
            f"pragma solidity {format_version(version)};",
            *["<bare>uint constant MAX = 1;"] * (version >= (0, 7, 4)),
            *["<values>function free(uint a, bool b) {}"] * (version >= (0, 7, 1)),
            f"<none>interface IKiln {{\n<function>{heat} returns (uint r);",
            "<none>function size() external view returns (uint r);\n}" if virtual else "}",
            f"<none>{abstract} contract Base is IKiln {{",
            pick(["", f"<heir>{heat} {virtual} {override} returns (uint r) {{}}"]) + "\n}",
            "<none>contract Kiln is Base {",
            *members,
            "}",
        ]
        first, *places = "\n".join(parts).replace(" => ", " =\0 ").split("<")
        odd = self._chance.randrange(len(places))
        for index, place in enumerate(places):
            kind, _, code = place.partition(">")
            first += self._comment(kind, index == odd) + code
        return first.replace("\0", ">").replace("\n", pick(["\n", "\n", "\r\n"]))

    def _comment(self, kind: str, odd: bool) -> str:
        chance = self._chance
        if odd:
            pool = _PLAIN_LINES + _ODD_LINES
            blocks = [
                chance.choices(pool, k=chance.randint(1, 3))
                for _ in range(chance.choice([1, 1, 2]))
            ]
            gap = chance.choice(["\n", "// plain\n", "//// four\n", "/* plain */\n", "/*** x */\n"])
            return gap.join(map(self._delimited, blocks)) + chance.choice(["", "", gap])
        if kind == "heir" and self._version >= (0, 6, 12):
            return chance.choice(["", "", "/// @inheritdoc IKiln\n", "/// @dev Own.\n"])
        if kind in ("bare", "heir") or chance.random() < 0.3:
            return ""
        lines = _PLAIN_LINES[: {"none": 4, "values": 6, "function": 7}[kind]]
        return self._delimited(chance.sample(lines, chance.randint(1, len(lines))))

    def _delimited(self, lines: list[str]) -> str:
        pick = self._chance.choice
        style, space = pick(["slashes", "slashes", "stars", "bare", "tight"]), pick([" ", " ", ""])
        if style == "slashes":
            return "".join(f"    ///{space}{line}\n" for line in lines)
        if style == "tight":
            return "/** " + "\n * ".join(lines) + pick([" */\n", "*/\n"])
        star = f" *{space}" if style == "stars" else "\t"
        return (
            "/**\n"
            + "".join(f"{star}{line}\n" for line in lines)
            + pick([" */\n", " */\n", " **/\n"])
        )
