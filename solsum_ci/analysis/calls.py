"""What one call does, by the operation that Slither's IR resolves it to."""

from collections.abc import Callable
from typing import Any, Protocol

from slither.core.declarations import Contract, Modifier
from slither.core.declarations.solidity_variables import SolidityCustomRevert, SolidityFunction
from slither.core.expressions import CallExpression, Identifier, MemberAccess, SuperIdentifier
from slither.slithir import operations as ir

from solsum_ci.analysis.effects import Check, Effects
from solsum_ci.analysis.program import Program
from solsum_ci.analysis.terms import (
    ANY_STATE,
    SENDER,
    Term,
    as_code,
    compound,
    opaque,
    operands,
    substituted,
)
from solsum_ci.analysis.variables import Variables, children

Summarize = Callable[[Any], Effects]
_STEADY_BUILTINS = ("keccak256", "sha256", "type", "abi.encode", "abi.encodePacked", "blockhash")
_RESOLVED = (ir.Call, ir.NewStructure, ir.NewElementaryType, ir.TypeConversion)


class Statement(Protocol):
    effects: Effects
    variables: Variables

    def evaluate(self, expression: Any) -> Term: ...

    def write(self, place: Any, reads: bool) -> Term: ...


def tested_by(condition: Term) -> set[Term]:
    """What a branch depends on. A comparison with zero singles out no caller."""
    tests = [test for part in operands(condition, "&&") for test in operands(part, "||")]
    return opaque(*(test for test in tests if not _compares_source_with_zero(test))).sources


def _compares_source_with_zero(test: Term) -> bool:
    if test.kind != "binary" or test.text not in ("==", "!="):
        return False
    plain = [part.is_zero or part.kind in ("sender", "param") for part in test.parts]
    return all(plain) and any(part.is_zero for part in test.parts)


class CallReader:
    def __init__(self, node: Any, program: Program, summarize: Summarize, statement: Statement):
        self._operations = {id(op.expression): op for op in node.irs if isinstance(op, _RESOLVED)}
        self._program = program
        self._summarize = summarize
        self._statement = statement

    @property
    def _effects(self) -> Effects:
        return self._statement.effects

    def read(self, call: Any) -> Term:
        operation, called = self._operations.get(id(call)), call.called
        member = called.member_name if isinstance(called, MemberAccess) else ""
        if isinstance(getattr(called, "value", None), SolidityFunction):
            return self._builtin(called.value, call)
        if isinstance(operation, ir.SolidityCall):
            return self._builtin(operation.function, call)
        arguments = [self._statement.evaluate(argument) for argument in call.arguments]
        if isinstance(operation, ir.InternalCall | ir.LibraryCall):
            return self._internal(operation, call, arguments)
        if isinstance(operation, ir.EventCall):
            self._effects.absorb(_emitting(str(operation.name)), surely=True)
        elif isinstance(operation, ir.NewStructure | ir.NewArray | ir.NewElementaryType):
            pass
        elif isinstance(operation, ir.HighLevelCall | ir.LowLevelCall | ir.NewContract):
            return self._external(operation, call, arguments)
        elif isinstance(operation, ir.Transfer | ir.Send):
            self._statement.evaluate(called.expression)
            self._effects.payments.update(arguments)
        elif member in ("push", "pop"):
            place = self._statement.write(called.expression, reads=True)
            self._effects.write_through(place)
        elif member in ("wrap", "unwrap") or isinstance(operation, ir.TypeConversion):
            return compound("call", str(called), *arguments)
        elif member not in ("value", "gas"):
            self._effects.run_unknown_code()
            self._effects.halts = True
        return opaque(*arguments)

    def _builtin(self, function: Any, call: Any) -> Term:
        name, given = function.name.partition("(")[0], call.arguments
        arguments = [self._statement.evaluate(argument) for argument in given]
        effects = self._effects
        if isinstance(function, SolidityCustomRevert):
            # As an argument of `require`, this builds the error without raising it.
            return Term("error", name.removeprefix("revert "))
        if name in ("require", "assert", "revert"):
            reason = arguments[name != "revert" :]
            error = _error_text(reason[0]) if reason else ""
            effects.errors[error] = 0
            if reason and not error:
                effects.unknown.add("errors")
            if name == "revert" or arguments[0] == Term("constant", "false"):
                effects.fails |= not effects.halts
            else:
                effects.tested |= tested_by(arguments[0])
                effects.absorb(Effects(checks=[Check(arguments[0], error)]), surely=True)
        elif name in ("selfdestruct", "suicide"):
            effects.payments.add(opaque())
            effects.halts = True
        elif name == "ecrecover":
            effects.tested.add(SENDER)
        elif name.startswith("log"):
            effects.unknown.add("events")
        elif name in _STEADY_BUILTINS:
            return compound("call", name, *arguments)
        return opaque(*arguments)

    def _internal(self, operation: Any, call: Any, arguments: list[Term]) -> Term:
        function, called, effects = operation.function, call.called, self._effects
        name, names = function.name, [parameter.name for parameter in function.parameters]
        if isinstance(called, MemberAccess):
            attached = len(arguments) < len(names)
            name = f".{name}" if attached else f"{called.expression}.{name}"
            arguments = [self._statement.evaluate(called.expression)] * attached + arguments
        if call.names:
            names = [*names[: len(names) - len(call.names)], *call.names]
        for argument in (*children(called), *call.arguments):
            self._statement.variables.lend(argument)
        callee = self._summarize(function)
        bound = dict(zip(names, arguments, strict=True))
        changed_before = Effects(writes=set(effects.writes))
        effects.absorb(callee, surely=True, arguments=bound)
        key, owner = self._program.key(function), getattr(function, "contract_declarer", None)
        kind = "library" if isinstance(operation, ir.LibraryCall) else "internal"
        label = f"{owner.name}.{function.name}" if owner else function.name
        effects.calls[label, key, "modifier" if isinstance(function, Modifier) else kind] += 1
        may_be_replaced = function.is_virtual or self._program.version < (0, 6, 0)
        through_super = isinstance(called, SuperIdentifier)
        if key and may_be_replaced and isinstance(called, Identifier):
            effects.hooks.add(key)
            if not through_super:
                effects.dispatched.add(function.full_name)
        if callee.uses_sender:
            if callee.value and not changed_before.may_have_changed(callee.value):
                return substituted(callee.value, bound)
            return opaque(SENDER, *arguments)
        if callee.writes or callee.written_pointers or call.names or through_super:
            return opaque(*arguments)
        return compound("call", name, *arguments, reads=frozenset(callee.reads))

    def _external(self, operation: Any, call: Any, arguments: list[Term]) -> Term:
        called, effects = call.called, self._effects
        # Before 0.6.2, value and gas are set by calls: `to.call.value(1)("")`.
        while isinstance(called, CallExpression) and isinstance(called.called, MemberAccess):
            called = called.called.expression
        target = opaque()
        if isinstance(called, MemberAccess):
            target = self._statement.evaluate(called.expression)
        if operation.call_value is not None:
            amount = self._statement.evaluate(call.call_value) if call.call_value else opaque()
            effects.payments.add(amount)
        effects = self._effects
        effects.tested |= opaque(target, *arguments).sources
        effects.reads.add(ANY_STATE)
        function = getattr(operation, "function", None)
        name = str(getattr(operation, "function_name", ""))
        contract = getattr(
            getattr(getattr(operation, "destination", None), "type", None), "type", None
        )
        if isinstance(operation, ir.NewContract):
            label, function = f"new {operation.contract_created.name}", None
        elif isinstance(contract, Contract):
            label = f"{contract.name}.{name}"
            effects.callee_signals |= {
                each.name for each in (*contract.events, *contract.custom_errors)
            }
        else:
            label = f"this.{name}" if target == Term("constant", "this") else f"address.{name}"
        if not isinstance(contract, Contract):
            effects.unknown.add("errors")
        effects.external_calls.add(label)
        effects.calls[label, self._program.key(function) if function else None, "external"] += 1
        is_view = function and (not hasattr(function, "view") or function.view or function.pure)
        if name in ("delegatecall", "callcode") or label.startswith("this."):
            effects.run_unknown_code()
        elif is_view and self._program.version >= (0, 5, 0) and not call.names:
            return compound("call", f".{name}", target, *arguments, reads=frozenset([ANY_STATE]))
        elif name != "staticcall":
            effects.writes.add(ANY_STATE)
            if not isinstance(contract, Contract):
                effects.unknown.add("events")
        return opaque(target, *arguments)


def _emitting(event: str) -> Effects:
    name = event.partition("(")[0].rpartition(".")[2]
    return Effects(events={name}, sure_events={name})


def _error_text(reason: Term) -> str:
    if reason.kind == "error":
        return reason.text
    is_constant = all(term.kind in ("constant", "member") for term in reason.walk())
    return as_code(reason) if is_constant else ""
