from collections.abc import Iterator

from solsum_ci.rules.rule import Fault, Rule, Subject
from solsum_ci.source.tags import checks_returns, takes_one_return


def check(subject: Subject) -> Iterator[Fault]:
    declaration, returns = subject.declaration, subject.docs.returns
    tags = subject.own_tags("return")
    if len(tags) > 1 and takes_one_return(declaration):
        message = "This compiler allows a variable one `@return`. Merge the tags."
        yield Fault(message, tags[1].start, breaks_build=True)
    elif returns is not None and len(tags) > len(returns):
        count = {0: "nothing", 1: "one value"}.get(len(returns), f"{len(returns)} values")
        message = f"This {declaration.kind} returns {count}. Remove the extra `@return`."
        yield Fault(message, tags[len(returns)].start, breaks_build=checks_returns(declaration))


RULE = Rule(
    "extra-return",
    "error",
    "There are more `@return` tags than return values",
    "From 0.6.0 solc rejects this.",
    wrong=["/// @notice Opens the vent.\n/// @return True if open.\nfunction vent() external {}"],
    right=["/// @notice Opens the vent.\nfunction vent() external {}"],
    check=check,
    needs_tag="return",
)
