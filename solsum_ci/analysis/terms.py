"""Symbolic values: expressions in terms of a function's parameters, its caller and the state."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

UNNAMED_STATE = "?"
"""Storage that is reached through assembly or a computed slot."""
ANY_STATE = "*"

_MAX_SIZE = 60
_PRECEDENCE = {
    operator: level
    for level, group in enumerate("||,&&,== !=,< > <= >=,|,^,&,<< >>,+ -,* / %,**".split(","))
    for operator in group.split()
}
_TIGHTEST = len(_PRECEDENCE)
_NEGATED = {"==": "!=", "!=": "==", "<": ">=", ">=": "<", ">": "<=", "<=": ">"}


class Term(NamedTuple):
    """Kinds: sender, param, state, constant, binary, unary, call, member, index and opaque.

    An opaque term cannot be put into words; its `parts` are what it may derive from.
    """

    kind: str
    text: str = ""
    parts: tuple[Term, ...] = ()
    reads: frozenset[str] = frozenset()
    """The state that a call's result depends on."""

    def walk(self) -> Iterator[Term]:
        yield self
        for part in self.parts:
            yield from part.walk()

    @property
    def sources(self) -> set[Term]:
        """The caller and the parameters that it depends on."""
        return {term for term in self.walk() if term.kind in ("sender", "param")}

    @property
    def state(self) -> set[str]:
        named = {term.text for term in self.walk() if term.kind == "state"}
        return named.union(*(term.reads for term in self.walk()))

    @property
    def is_opaque(self) -> bool:
        return any(term.kind == "opaque" for term in self.walk())

    @property
    def is_zero(self) -> bool:
        if self.kind == "call" and self.text in ("address", "payable") and len(self.parts) == 1:
            return self.parts[0].is_zero
        return self.kind == "constant" and self.text in ("0", "0x0", "0x00")


SENDER = Term("sender", "msg.sender")


def opaque(*origins: Term) -> Term:
    return Term("opaque", parts=tuple(sorted(set().union(*(term.sources for term in origins)))))


def compound(kind: str, text: str, *parts: Term, reads: frozenset[str] = frozenset()) -> Term:
    term = Term(kind, text, parts, reads)
    return term if sum(1 for _ in term.walk()) <= _MAX_SIZE else opaque(term)


def substituted(term: Term, arguments: dict[str, Term]) -> Term:
    if term.kind == "param":
        return arguments.get(term.text, opaque())
    if not term.parts:
        return term
    parts = [substituted(part, arguments) for part in term.parts]
    if term.kind == "opaque":
        return opaque(*parts)
    return compound(term.kind, term.text, *parts, reads=term.reads)


def negated(term: Term) -> Term:
    if term.kind == "unary" and term.text == "!":
        return term.parts[0]
    if term.kind == "binary" and term.text in _NEGATED:
        return term._replace(text=_NEGATED[term.text])
    if term.kind == "binary" and term.text in ("&&", "||"):
        return Term("binary", "||" if term.text == "&&" else "&&", tuple(map(negated, term.parts)))
    return Term("unary", "!", (term,))


def operands(term: Term, operator: str) -> list[Term]:
    """`a && b && c` gives a, b and c."""
    if term.kind == "unary" and term.text == "!" and term.parts[0].kind in ("binary", "unary"):
        term = negated(term.parts[0])
    if term.kind == "binary" and term.text == operator:
        return [operand for part in term.parts for operand in operands(part, operator)]
    return [term]


def as_code(term: Term, context: int = 0) -> str:
    parts = term.parts
    if term.kind == "binary":
        level = _PRECEDENCE.get(term.text, 0)
        # Mixed logical and bitwise operators get brackets that the grammar would not need.
        inner = 2 if level < 2 else _TIGHTEST if 4 <= level <= 7 or term.text == "**" else level
        left = level if parts[0].text == term.text and term.text != "**" else inner
        code = (
            f"{as_code(parts[0], left)} {term.text} {as_code(parts[1], inner + (inner == level))}"
        )
        return f"({code})" if level < context else code
    if term.kind == "unary":
        return term.text + as_code(parts[0], _TIGHTEST)
    if term.kind == "member":
        return f"{as_code(parts[0], _TIGHTEST)}.{term.text}"
    if term.kind == "index":
        return f"{as_code(parts[0], _TIGHTEST)}[{as_code(parts[1])}]"
    if term.kind == "call" and term.text.startswith("."):
        return f"{as_code(parts[0], _TIGHTEST)}{term.text}({_listed(parts[1:])})"
    return f"{term.text}({_listed(parts)})" if term.kind == "call" else term.text


def _listed(terms: Sequence[Term]) -> str:
    return ", ".join(map(as_code, terms))
