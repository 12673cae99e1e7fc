from collections.abc import Iterator

from solsum_ci.rules.rule import Fault, Rule, Subject


def check(subject: Subject) -> Iterator[Fault]:
    seen = set()
    for tag in subject.own_tags("param"):
        if tag.param and tag.param in seen:
            message = f"`{tag.param}` is described twice, and only the last counts. Keep one."
            yield Fault(message, tag.start, tag.param)
        seen.add(tag.param)


RULE = Rule(
    "duplicate-param",
    "warning",
    "A parameter is described twice",
    "solc keeps the last description and says nothing.",
    wrong=[
        "/// @notice Loads pots.\n/// @param pots How many pots.\n/// @param pots The shelf.\n"
        "function load(uint256 pots) external {}"
    ],
    right=[
        "/// @notice Loads pots.\n/// @param pots How many pots.\n"
        "function load(uint256 pots) external {}"
    ],
    check=check,
    needs_tag="param",
)
