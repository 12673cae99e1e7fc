from collections.abc import Iterator

from solsum_ci.rules.rule import Fault, Rule, Subject
from solsum_ci.source.tags import checks_returns


def check(subject: Subject) -> Iterator[Fault]:
    tags = subject.own_tags("return")
    if tags and checks_returns(subject.declaration):
        for tag, value in zip(tags, subject.docs.returns or [], strict=False):
            if value.name and tag.first_word != value.name:
                message = f"This tag describes `{value.name}`. Begin it `@return {value.name}`."
                yield Fault(message, tag.start, value.name, breaks_build=True)


RULE = Rule(
    "return-name",
    "error",
    "A `@return` does not begin with its value's name",
    "From 0.6.0 solc matches `@return` tags to values by position, and wants each named value's "
    "exact name first. A getter's names are those of the struct's members or the mapping's value.",
    wrong=[
        "/// @notice Reads the probe.\n/// @return The temperature.\n"
        "function probe() external returns (uint256 degrees) {}"
    ],
    right=[
        "/// @notice Reads the probe.\n/// @return degrees The temperature.\n"
        "function probe() external returns (uint256 degrees) {}"
    ],
    check=check,
    needs_tag="return",
)
