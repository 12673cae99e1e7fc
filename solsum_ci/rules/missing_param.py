from collections.abc import Iterator

from solsum_ci.rules.rule import Fault, Rule, Subject


def missing_positions(subject: Subject) -> list[int]:
    described = {tag.param for tag in subject.docs.tags if tag.name == "param"}
    names = zip(subject.declaration.params, subject.docs.param_names, strict=False)
    return [
        position
        for position, (param, inherited_name) in enumerate(names)
        if param.name and inherited_name not in described
    ]


def check(subject: Subject) -> Iterator[Fault]:
    declaration, base = subject.declaration, subject.docs.base
    if declaration.params and subject.wants_all("param") and not subject.lacks_all_docs:
        inherited = base and not subject.own_tags("param")
        place = f" to `{base.qualified_name}`" if base and inherited else ""
        for position in missing_positions(subject):
            name = declaration.params[position].name
            documented_as = subject.docs.param_names[position]
            # The base cannot describe a parameter that it leaves unnamed.
            if documented_as:
                message = f"`{name}` is not described. Add `@param {documented_as}`{place}."
                yield Fault(message, parameter=name)


RULE = Rule(
    "missing-param",
    "warning",
    "A parameter is not described",
    "The `default` preset wants all of a comment's parameters described, or none; `strict` wants "
    "them all. Beside `@inheritdoc`, a single `@param` drops every inherited one.",
    wrong=[
        "/// @notice Loads a shelf.\n/// @param shelf The shelf's number.\n"
        "function load(uint256 shelf, uint256 pots) external {}"
    ],
    right=[
        "/// @notice Loads a shelf.\n/// @param shelf The shelf's number.\n"
        "/// @param pots How many pots.\nfunction load(uint256 shelf, uint256 pots) external {}"
    ],
    check=check,
)
