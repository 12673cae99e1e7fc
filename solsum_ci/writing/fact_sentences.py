"""Puts facts into words: who may call, when it reverts, what it emits."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from solsum_ci.english.phrases import listed
from solsum_ci.facts import Facts, Guard, Revert
from solsum_ci.source.declarations import Declaration

_MAX_DEPTH = 2
_MAX_REVERTS = 3
_MAX_EVENTS = 3
_MAX_CODE = 80
_UNQUOTABLE = re.compile(r"[^ -~]|[`@]|\*/|/\*|SPDX")


class Statements(NamedTuple):
    """What a reader needs of the facts. Each holds in every call."""

    guards: list[list[Guard]]
    reverts: list[Revert]
    events: list[str]
    always_reverts: bool


def worth_saying(
    facts: Facts, heirs: Sequence[Facts | None], declaration: Declaration
) -> Statements:
    """Only what also holds for each override, since those may inherit the comment."""
    if None in heirs:
        return Statements([], [], [], False)
    others = [other for other in heirs if other]
    guards = [
        group
        for group in facts.guards
        if all(group in other.guards for other in others)
        and all(_is_quotable(g.text) for g in group)
    ]
    reverts = [
        revert
        for revert in facts.reverts
        if revert.condition
        and not revert.on_caller
        and revert.depth <= _MAX_DEPTH
        and _is_quotable(revert.condition)
        and (not revert.depth or _reads_well_outside(revert.condition, declaration))
        and all(revert[:2] in [theirs[:2] for theirs in other.reverts] for other in others)
    ]
    nearest = sorted(reverts, key=lambda revert: revert.depth)[:_MAX_REVERTS]
    events = [
        e for e, sure in facts.events.items() if sure and all(o.events.get(e) for o in others)
    ]
    fails = all(each.always_reverts for each in (facts, *others)) and not declaration.virtual
    return Statements(guards[:2], [r for r in reverts if r in nearest], events[:_MAX_EVENTS], fails)


def as_summary(facts: Statements) -> tuple[str, Statements]:
    """A modifier's first check says more than its name could. Also gives what is left to say."""
    if facts.guards:
        who = caller_phrase(facts.guards[0])
        return f"Restricts calls to {who}", facts._replace(guards=facts.guards[1:])
    if facts.reverts:
        first, *rest = facts.reverts
        error = f" with `{custom_error(first)}`" * bool(custom_error(first))
        return f"Reverts{error} if {condition_phrase(first.condition)}", facts._replace(
            reverts=rest
        )
    return "", facts


def _is_quotable(code: str) -> bool:
    return len(code) <= _MAX_CODE and not _UNQUOTABLE.search(code)


def _reads_well_outside(condition: str, declaration: Declaration) -> bool:
    """A callee's check is worth a mention if it is about our parameters, or is one short test."""
    names = set(re.findall(r"[\w$]+", condition))
    return any(param.name in names for param in declaration.params) or " " not in condition


def caller_phrase(group: list[Guard]) -> str:
    """Completes "Only … can call this"."""
    return listed([_who(guard) for guard in group], "or")


def _who(guard: Guard) -> str:
    if guard.kind == "is":
        who = re.sub(r"^address\(([\w$.]+(?:\(\))?)\)$", r"\1", guard.text)
        return "the contract itself" if who == "this" else f"`{who}`"
    if guard.kind == "role":
        return f"an account with {'' if guard.text.isupper() else 'the role '}`{guard.text}`"
    return f"an account for which `{guard.text}` holds"


def condition_phrase(condition: str) -> str:
    if match := re.fullmatch(r"([\w$.]+) == (address\(0\)|0)", condition):
        return f"`{match[1]}` is {'zero' if match[2] == '0' else 'the zero address'}"
    return f"`{condition}`" if " " in condition else _truth(condition)


def _truth(condition: str) -> str:
    negated = condition.startswith("!")
    return f"`{condition.removeprefix('!')}` is {'false' if negated else 'true'}"


def custom_error(revert: Revert) -> str:
    """Its name, unless the reason is a message."""
    return revert.error if re.fullmatch(r"[A-Z][\w$]*[a-z][\w$]*", revert.error) else ""
