from collections.abc import Iterator

from solsum_ci.rules.rule import Fault, Rule, Subject
from solsum_ci.source.tags import is_checked


def check(subject: Subject) -> Iterator[Fault]:
    declaration = subject.declaration
    for tag in subject.own_tags("param"):
        name = tag.param
        if any(name and name == param.name for param in declaration.params):
            continue
        if any(name and name == value.name for value in declaration.returns):
            yield Fault(f"`{name}` is a return value. Write `@return {name}`.", tag.start, name)
        elif name:
            message = f"There is no parameter `{name}`. Correct the name or remove the tag."
            yield Fault(message, tag.start, name, is_checked(declaration))
        elif not tag.malformed:
            # solc takes an empty name for that of an unnamed parameter or return value.
            unnamed = any(not value.name for value in (*declaration.params, *declaration.returns))
            message = "`@param` must be followed by a bare name. Remove what stands before it."
            yield Fault(message, tag.start, breaks_build=is_checked(declaration) and not unnamed)


RULE = Rule(
    "unknown-param",
    "error",
    "A `@param` names no parameter",
    "This is mostly left over from a rename. solc rejects it, unless it names a return value.",
    wrong=["/// @notice Opens the vent.\n/// @param width How far.\nfunction vent() external {}"],
    right=[
        "/// @notice Opens the vent.\n/// @param width How far.\n"
        "function vent(uint256 width) external {}"
    ],
    check=check,
    needs_tag="param",
)
