from collections.abc import Iterator

from solsum_ci.rules.rule import Fault, Rule, Subject
from solsum_ci.source.tags import POSITIONAL_RETURNS


def missing_positions(subject: Subject) -> list[int]:
    returns = subject.docs.returns or []
    tags = [tag for tag in subject.docs.tags if tag.name == "return"]
    if tags and subject.declaration.file.version < POSITIONAL_RETURNS:
        return []
    names, named = [value.name for value in returns], {tag.first_word for tag in tags}
    if len(named) == len(tags) and "" not in named and named <= set(names):
        return [position for position, name in enumerate(names) if name not in named]
    return list(range(len(tags), len(returns)))


def check(subject: Subject) -> Iterator[Fault]:
    returns, base = subject.docs.returns, subject.docs.base
    if returns and subject.wants_all("return") and not subject.lacks_all_docs:
        inherited = base and not subject.own_tags("return")
        place = f" to `{base.qualified_name}`" if base and inherited else ""
        for position in missing_positions(subject):
            name = returns[position].name
            unnamed = "The return value" if len(returns) == 1 else f"Return value {position + 1}"
            what, tag = (f"`{name}`", f"@return {name}") if name else (unnamed, "@return")
            message = f"{what} is not described. Add `{'@return' if place else tag}`{place}."
            yield Fault(message, parameter=name or str(position + 1))


RULE = Rule(
    "missing-return",
    "warning",
    "A return value is not described",
    "The `default` preset wants all of a comment's return values described, or none; `strict` "
    "wants them all. Before 0.6.0 one `@return` stands for all of them.",
    wrong=["/// @notice Reads the probe.\nfunction probe() external returns (uint256 degrees) {}"],
    right=[
        "/// @notice Reads the probe.\n/// @return degrees The temperature.\n"
        "function probe() external returns (uint256 degrees) {}"
    ],
    check=check,
)
