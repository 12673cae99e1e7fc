"""The symbolic value of each parameter and local variable of one function."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from slither.core.cfg.node import NodeType
from slither.core.expressions import (
    AssignmentOperation,
    BinaryOperation,
    CallExpression,
    Identifier,
    IndexAccess,
    MemberAccess,
    TupleExpression,
    TypeConversion,
    UnaryOperation,
)
from slither.core.variables.local_variable import LocalVariable

from solsum_ci.analysis.assembly import assigned_names
from solsum_ci.analysis.program import Program
from solsum_ci.analysis.terms import SENDER, Term, opaque

CHANGING_OPERATORS = ("++", "--", "delete")


class Variables:
    """A variable stands for its first value only if nothing in the function changes it."""

    def __init__(self, function: Any, program: Program) -> None:
        self.parameters = [Term("param", p.name) for p in function.parameters if p.name]
        self._values = {p: Term("param", p.name) for p in function.parameters}
        self._changed: set[str] = set()
        self._flows = set(self.parameters)
        declared = Counter(node.variable_declaration for node in function.nodes)
        for node in function.nodes:
            if node.type is NodeType.ASSEMBLY:
                tokens = program.tokens(node)
                self._changed |= assigned_names(tokens)
                if "mstore" in tokens or "mstore8" in tokens:
                    in_memory = (v for v in function.variables if v.location == "memory")
                    self._changed |= {variable.name for variable in in_memory} & set(tokens)
            elif node.expression:
                # Slither declares a variable once in each branch of a `?:` that sets it.
                first = (
                    node.variable_declaration if declared[node.variable_declaration] == 1 else None
                )
                for variable in _changed_by(node.expression, first):
                    self._changed.add(variable.name)

    def value(self, variable: Any) -> Term:
        if variable in self._values and self._written_name(variable) not in self._changed:
            return self._values[variable]
        return self.anything

    @property
    def anything(self) -> Term:
        """A value that cannot be followed."""
        return opaque(*self._flows)

    def assign(self, variable: Any, value: Term) -> None:
        self._values[variable] = value

    def lend(self, argument: Any) -> None:
        """An internal callee can change what it is given in memory."""
        variable = root_variable(argument)
        if getattr(variable, "location", "") == "memory":
            self._changed.add(variable.name)

    def note_sender(self) -> None:
        """From here on, a variable that cannot be followed may hold the caller."""
        self._flows.add(SENDER)

    def _written_name(self, variable: Any) -> str:
        # Slither renames a variable that shadows another.
        name: str = variable.name
        return name if name in self._changed else name.partition("_scope_")[0]


def children(expression: Any) -> list[Any]:
    if isinstance(expression, CallExpression):
        return [expression.called, *expression.arguments]
    if isinstance(expression, AssignmentOperation | BinaryOperation | IndexAccess):
        return [expression.expression_left, expression.expression_right]
    if isinstance(expression, TupleExpression):
        return [item for item in expression.expressions if item]
    if isinstance(expression, MemberAccess | UnaryOperation | TypeConversion):
        return [expression.expression]
    return []


def places(expression: Any) -> list[Any]:
    """The single places on the left of an assignment."""
    if isinstance(expression, TupleExpression):
        return [place for item in children(expression) for place in places(item)]
    return [expression]


def root_variable(place: Any) -> Any:
    while isinstance(place, IndexAccess | MemberAccess):
        place = children(place)[0]
    return place.value if isinstance(place, Identifier) else None


def _changed_by(expression: Any, declared: Any) -> Iterator[Any]:
    targets = []
    if isinstance(expression, AssignmentOperation):
        targets = places(expression.expression_left)
        if [getattr(target, "value", None) for target in targets] == [declared]:
            targets = []
    elif isinstance(expression, UnaryOperation) and str(expression.type) in CHANGING_OPERATORS:
        targets = [expression.expression]
    for target in targets:
        variable = root_variable(target)
        # Writing through a storage pointer leaves the pointer as it is.
        if isinstance(variable, LocalVariable) and (
            isinstance(target, Identifier) or not variable.is_storage
        ):
            yield variable
    for child in children(expression):
        yield from _changed_by(child, None)
