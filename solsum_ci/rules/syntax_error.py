from collections.abc import Iterator

from solsum_ci.rules.rule import Fault, Rule
from solsum_ci.source.declarations import SourceFile


def check_file(file: SourceFile) -> Iterator[Fault]:
    if file.problem:
        yield Fault(file.problem.message, file.problem.offset, breaks_build=file.problem.is_fatal)


RULE = Rule(
    "syntax-error",
    "error",
    "A file cannot be read",
    "The file has a syntax error, is not UTF-8, cannot be opened, or is past a limit. It is "
    "neither checked nor edited; the other files are. This rule cannot be turned off.",
    wrong=["/// @notice Opens the vent.\nfunction vent( external {}"],
    right=["/// @notice Opens the vent.\nfunction vent() external {}"],
    check_file=check_file,
)
