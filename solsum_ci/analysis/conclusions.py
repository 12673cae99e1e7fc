"""Turns a function's symbolic effects into facts."""

from solsum_ci.analysis.effects import Check, Effects
from solsum_ci.analysis.terms import (
    ANY_STATE,
    SENDER,
    UNNAMED_STATE,
    Term,
    as_code,
    negated,
    operands,
)
from solsum_ci.facts import Answer, Call, Facts, Guard, Revert
from solsum_ci.source.declarations import Declaration

_VAGUE = {ANY_STATE, UNNAMED_STATE}


def conclude(effects: Effects, declaration: Declaration) -> Facts:
    guards: list[list[Guard]] = []
    reverts: dict[str, Revert] = {}
    for check in effects.checks:
        for holds in operands(check.holds, "&&"):
            group = _guards(holds)
            if group and group not in guards:
                guards.append(group)
            if revert := _revert(Check(holds, check.error, check.depth), bool(group)):
                reverts.setdefault(revert.condition, revert)
    explained = {revert.error for revert in reverts.values()}
    possible = [Revert(e, "", depth) for e, depth in effects.errors.items() if e not in explained]
    is_entry = declaration.is_public or declaration.kind == "constructor"
    return Facts(
        restricted=_answer(bool(guards), SENDER not in effects.tested),
        guards=guards,
        reverts=[*reverts.values(), *possible],
        reverts_complete="errors" not in effects.unknown,
        always_reverts=effects.fails and declaration.kind != "modifier",
        events={event: event in effects.sure_events for event in sorted(effects.events)},
        events_complete="events" not in effects.unknown,
        callee_signals=sorted(effects.callee_signals),
        reads=sorted(effects.reads - _VAGUE),
        writes=sorted(effects.writes - _VAGUE),
        state_complete=not (effects.reads | effects.writes) & _VAGUE
        and not effects.written_pointers,
        receives_ether=_answer(declaration.mutability == "payable", is_entry),
        sends_ether=_answer(
            not all(amount.is_zero for amount in effects.payments), "ether" not in effects.unknown
        ),
        external_calls=sorted(effects.external_calls),
        calls=[Call(*call, times) for call, times in effects.calls.items()],
        hooks=sorted(effects.hooks),
    )


def _answer(is_so: bool, would_be_seen: bool) -> Answer:
    return "yes" if is_so else "no" if would_be_seen else "unknown"


def _revert(check: Check, on_caller: bool) -> Revert | None:
    # A condition on constants alone is what remains of a check that an argument settles.
    varies = any(
        term.kind in ("sender", "param", "state") or term.reads or "." in term.text
        for term in check.holds.walk()
    )
    if check.holds.is_opaque or not varies or _never_fails(check.holds):
        return None
    return Revert(check.error, as_code(negated(check.holds)), check.depth, on_caller)


def _never_fails(holds: Term) -> bool:
    """True, but of no use to a reader: that the caller, or this contract, is not zero."""
    this = Term("call", "address", (Term("constant", "this"),))
    has_zero = holds.text == "!=" and any(part.is_zero for part in holds.parts)
    return has_zero and (SENDER in holds.parts or this in holds.parts)


def _guards(holds: Term) -> list[Guard]:
    """Empty unless each way to pass is a test of the caller: `open || sender == owner` is none."""
    guards = [_guard(way) for way in operands(holds, "||")]
    return [guard for guard in guards if guard] if all(guards) else []


def _guard(test: Term) -> Guard | None:
    if test.is_opaque:
        return None
    if test.kind == "binary" and test.text == "==":
        for one, other in (test.parts, test.parts[::-1]):
            if SENDER in other.sources or other.is_zero:
                continue
            if one == SENDER:
                return Guard("is", as_code(other))
            if other.kind == "constant" and other.text in ("1", "true") and _looks_up_caller(one):
                return _guard(one) if other.text == "true" else Guard("meets", as_code(test))
    elif _looks_up_caller(test):
        if test.text == "hasRole" and len(test.parts) == 2 and test.parts[0] != SENDER:
            return Guard("role", as_code(test.parts[0]))
        return Guard("meets", as_code(test))
    return None


def _looks_up_caller(term: Term) -> bool:
    """A mapping's entry for the caller, or a view of the state that is given the caller."""
    if term.kind == "call":
        return SENDER in term.parts and bool(term.state)
    if term.kind in ("index", "member"):
        return SENDER in term.parts[1:] or _looks_up_caller(term.parts[0])
    return False
