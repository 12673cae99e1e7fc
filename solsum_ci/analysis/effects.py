"""What a stretch of code does, in symbolic terms, ready to be folded into its callers."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from solsum_ci.analysis.terms import ANY_STATE, SENDER, UNNAMED_STATE, Term, opaque, substituted
from solsum_ci.facts import Key

_MAX_CHECKS = 40


class Check(NamedTuple):
    """A condition that holds, with the values at the start, in every call that succeeds."""

    holds: Term
    error: str
    depth: int = 0


@dataclass
class Effects:
    checks: list[Check] = field(default_factory=list)
    errors: dict[str, int] = field(default_factory=dict)
    """What may be raised, and how many calls down."""
    events: set[str] = field(default_factory=set)
    sure_events: set[str] = field(default_factory=set)
    callee_signals: set[str] = field(default_factory=set)
    reads: set[str] = field(default_factory=set)
    writes: set[str] = field(default_factory=set)
    written_pointers: set[Term] = field(default_factory=set)
    """Storage parameters that it writes through."""
    tested: set[Term] = field(default_factory=set)
    """The caller and the parameters, where success may depend on them."""
    payments: set[Term] = field(default_factory=set)
    external_calls: set[str] = field(default_factory=set)
    hooks: set[Key] = field(default_factory=set)
    dispatched: set[str] = field(default_factory=set)
    """The signatures of the hooks that it calls by bare name, where an heir's override runs."""
    unknown: set[str] = field(default_factory=set)
    """What cannot be listed in full: `events`, `errors`, `ether`."""
    uses_sender: bool = False
    halts: bool = False
    """Whether it may end the whole call with success, so that what follows does not run."""
    fails: bool = False
    """Whether it always reverts."""
    value: Term | None = None
    """The result, if the body is one `return`."""
    calls: Counter[tuple[str, Key | None, str]] = field(default_factory=Counter)

    def run_unknown_code(self) -> None:
        self.unknown |= {"events", "errors", "ether"}
        self.reads.add(ANY_STATE)
        self.writes.add(ANY_STATE)
        self.tested.add(SENDER)
        self.uses_sender = True

    def write_through(self, place: Term) -> None:
        """Records a write to `place`, which is somewhere in storage."""
        while place.kind in ("index", "member"):
            place = place.parts[0]
        if place.kind == "param":
            self.written_pointers.add(place)
        else:
            self.writes.add(place.text if place.kind == "state" else UNNAMED_STATE)

    def may_have_changed(self, term: Term) -> bool:
        """Whether the writes so far could have changed the term's value."""
        state, writes = term.state, self.writes
        if self.written_pointers and (state or term.sources & self.written_pointers):
            return True
        vague = (ANY_STATE in writes and state) or (ANY_STATE in state and writes)
        return bool(vague or state & writes)

    def absorb(
        self, other: Effects, surely: bool, arguments: dict[str, Term] | None = None
    ) -> None:
        """Appends what runs next. With `arguments`, that is a callee, given those values."""
        deeper = int(arguments is not None)

        def here(term: Term) -> Term:
            return term if arguments is None else substituted(term, arguments)

        if surely and not self.halts:
            for check in other.checks[: max(0, _MAX_CHECKS - len(self.checks))]:
                if not self.may_have_changed(holds := here(check.holds)):
                    self.checks.append(Check(holds, check.error, check.depth + deeper))
            self.sure_events |= other.sure_events
            self.fails |= other.fails
        for error, depth in other.errors.items():
            self.errors[error] = min(depth + deeper, self.errors.get(error, depth + deeper))
        for pointer in other.written_pointers:
            self.write_through(here(pointer))
        self.tested |= opaque(*map(here, other.tested)).sources
        self.payments |= {_simplified(here(amount)) for amount in other.payments}
        self.events |= other.events
        self.callee_signals |= other.callee_signals
        self.reads |= other.reads
        self.writes |= other.writes
        self.external_calls |= other.external_calls
        self.hooks |= other.hooks
        self.dispatched |= other.dispatched
        self.unknown |= other.unknown
        self.uses_sender |= other.uses_sender
        self.halts |= other.halts
        if arguments is None:
            self.calls += other.calls


def _simplified(amount: Term) -> Term:
    """All that matters of an amount is whether it is zero, or a parameter that may be."""
    return amount if amount.is_zero or amount.kind == "param" else opaque()
