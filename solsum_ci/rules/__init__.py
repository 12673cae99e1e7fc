"""The rules, one to a file. They do no I/O."""

from solsum_ci.rules import (
    bad_inheritdoc,
    dropped_doc,
    duplicate_param,
    empty_description,
    extra_return,
    invalid_tag,
    missing_doc,
    missing_param,
    missing_return,
    return_name,
    stale_doc,
    syntax_error,
    unknown_param,
    unused_suppression,
)
from solsum_ci.rules.rule import Rule

RULES: dict[str, Rule] = {
    module.RULE.id: module.RULE
    for module in (
        missing_doc,
        missing_param,
        unknown_param,
        duplicate_param,
        missing_return,
        return_name,
        extra_return,
        empty_description,
        invalid_tag,
        bad_inheritdoc,
        dropped_doc,
        stale_doc,
        syntax_error,
        unused_suppression,
    )
}
