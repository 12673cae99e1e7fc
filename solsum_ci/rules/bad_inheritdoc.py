from collections.abc import Iterator

from solsum_ci.rules.rule import Fault, Rule, Subject


def check(subject: Subject) -> Iterator[Fault]:
    if message := subject.docs.inheritdoc_fault:
        tag = next(tag for tag in subject.declaration.tags if tag.name == "inheritdoc")
        yield Fault(message, tag.start, breaks_build=True)


_BASE = "/// @notice A kiln.\ninterface IKiln {\n    /// @notice Opens the vent.\n"
_HEIR = "    function vent() external;\n}\n\n/// @notice A gas kiln.\ncontract Kiln is IKiln {\n"

RULE = Rule(
    "bad-inheritdoc",
    "error",
    "solc cannot follow an `@inheritdoc`",
    "The contract must be visible in this file, under its alias if it has one, and must itself "
    "declare the function. Nothing may follow the name, not even a space: that rules out "
    "`/** @inheritdoc I */` on one line.",
    wrong=[_BASE + _HEIR + "    /// @inheritdoc IOven\n    function vent() external {}\n}"],
    right=[_BASE + _HEIR + "    /// @inheritdoc IKiln\n    function vent() external {}\n}"],
    check=check,
    needs_tag="inheritdoc",
)
