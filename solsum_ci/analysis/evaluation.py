"""Evaluates the expression of one statement into a symbolic value, recording its effects."""

from typing import Any

from slither.core.declarations import Contract, Enum, Function, SolidityVariable
from slither.core.declarations.custom_error import CustomError
from slither.core.declarations.solidity_variables import SolidityCustomRevert
from slither.core.expressions import (
    AssignmentOperation,
    BinaryOperation,
    CallExpression,
    ElementaryTypeNameExpression,
    Identifier,
    IndexAccess,
    Literal,
    MemberAccess,
    TupleExpression,
    TypeConversion,
    UnaryOperation,
)
from slither.core.variables.local_variable import LocalVariable
from slither.core.variables.state_variable import StateVariable
from slither.core.variables.top_level_variable import TopLevelVariable

from solsum_ci.analysis.calls import CallReader, Summarize
from solsum_ci.analysis.effects import Effects
from solsum_ci.analysis.program import Program
from solsum_ci.analysis.terms import ANY_STATE, SENDER, Term, compound, opaque
from solsum_ci.analysis.variables import (
    CHANGING_OPERATORS,
    Variables,
    children,
    places,
    root_variable,
)


class Evaluator:
    def __init__(self, node: Any, variables: Variables, program: Program, summarize: Summarize):
        self.effects = Effects()
        self.variables = variables
        self._calls = CallReader(node, program, summarize, self)

    def evaluate(self, expression: Any) -> Term:
        if isinstance(expression, Identifier):
            return self._name(expression.value)
        if isinstance(expression, Literal):
            text = str(expression.value)
            if str(expression.type) == "string":
                return Term("constant", '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"')
            return Term("constant", f"{text} {expression.subdenomination or ''}".strip())
        if isinstance(expression, ElementaryTypeNameExpression):
            return Term("constant", str(expression.type))
        if isinstance(expression, CallExpression):
            value = self._calls.read(expression)
            if self.effects.uses_sender:
                self.variables.note_sender()
            return value
        if isinstance(expression, BinaryOperation):
            return self._binary(expression)
        if isinstance(expression, AssignmentOperation):
            return self._assignment(expression)
        if isinstance(expression, MemberAccess):
            return self._member(expression)
        if isinstance(expression, UnaryOperation) and str(expression.type) in CHANGING_OPERATORS:
            return opaque(self.write(expression.expression, reads=str(expression.type) != "delete"))
        parts = [self.evaluate(child) for child in children(expression)]
        if isinstance(expression, UnaryOperation):
            return compound("unary", str(expression.type), *parts)
        if isinstance(expression, IndexAccess):
            return compound("index", "", *parts)
        if isinstance(expression, TypeConversion):
            name = str(expression.type)
            return (
                SENDER
                if parts == [SENDER] and name == "address"
                else compound("call", name, *parts)
            )
        if isinstance(expression, TupleExpression) and len(parts) == 1:
            return parts[0]
        return opaque(*parts)

    def write(self, place: Any, reads: bool) -> Term:
        variable, read_before = root_variable(place), set(self.effects.reads)
        term = self.evaluate(place)
        if isinstance(variable, StateVariable):
            self.effects.writes.add(variable.name)
            if not reads and variable.name not in read_before:
                self.effects.reads.discard(variable.name)
        elif not isinstance(variable, LocalVariable) or (
            variable.is_storage and not isinstance(place, Identifier)
        ):
            self.effects.write_through(term)
        return term

    def _name(self, value: Any) -> Term:
        if isinstance(value, LocalVariable):
            return self.variables.value(value)
        if isinstance(value, StateVariable) and not value.is_constant:
            self.effects.reads.add(value.name)
            return Term("state", value.name)
        if isinstance(value, SolidityVariable) and value.name in ("msg.sender", "tx.origin"):
            self.effects.uses_sender = True
            self.variables.note_sender()
            return SENDER if value.name == "msg.sender" else opaque(SENDER)
        named = StateVariable | TopLevelVariable | SolidityVariable | Contract | Enum
        return Term("constant", value.name) if isinstance(value, named) else opaque()

    def _member(self, expression: Any) -> Term:
        name, base = expression.member_name, expression.expression
        owner = getattr(base, "value", None)
        if name == "selector" and not isinstance(owner, Function):
            # Libraries such as Uniswap's raise an error by its selector.
            error = getattr(base, "member_name", None) or str(owner or "").removeprefix("revert ")
            if isinstance(owner, CustomError | SolidityCustomRevert) or error[:1].isupper():
                self.effects.errors.setdefault(error.partition("(")[0], 0)
        variable = isinstance(owner, Contract) and owner.get_state_variable_from_name(name)
        if variable and not variable.is_constant:
            return self._name(variable)
        reads = frozenset([ANY_STATE] if name in ("balance", "code", "codehash") else [])
        return compound("member", name, self.evaluate(base), reads=reads)

    def _binary(self, expression: Any) -> Term:
        operator, left = str(expression.type), self.evaluate(expression.expression_left)
        if operator not in ("&&", "||"):
            return compound("binary", operator, left, self.evaluate(expression.expression_right))
        # Slither's IR has both sides run, but the right one may not.
        before, self.effects = self.effects, Effects()
        right = self.evaluate(expression.expression_right)
        before.absorb(self.effects, surely=False)
        self.effects = before
        return compound("binary", operator, left, right)

    def _assignment(self, expression: Any) -> Term:
        value, target = self.evaluate(expression.expression_right), expression.expression_left
        for place in places(target):
            self.write(place, reads=str(expression.type) != "=")
        if isinstance(target, Identifier) and isinstance(target.value, LocalVariable):
            self.variables.assign(target.value, value)
        return opaque(value)
