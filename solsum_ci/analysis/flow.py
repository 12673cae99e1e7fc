"""Folds a function's statements into its effects, telling what always runs from what may."""

from collections.abc import Collection
from functools import partial
from typing import Any

from slither.core.cfg.node import NodeType
from slither.core.declarations import Modifier

from solsum_ci.analysis.assembly import assembly_effects
from solsum_ci.analysis.calls import tested_by
from solsum_ci.analysis.effects import Check, Effects
from solsum_ci.analysis.evaluation import Evaluator
from solsum_ci.analysis.program import Program
from solsum_ci.analysis.terms import ANY_STATE, SENDER, Term, negated
from solsum_ci.analysis.variables import Variables


class Summaries:
    """Each function's effects, callees included, worked out once."""

    def __init__(self, program: Program) -> None:
        self._program = program
        self._known: dict[Any, Effects] = {}
        self.crashes: dict[Any, str] = {}

    def of(self, function: Any) -> Effects:
        if function not in self._known:
            # This also stands for a recursive call, and for a function without a body.
            self._known[function] = unknown = Effects(halts=True)
            unknown.run_unknown_code()
            try:
                self._program.build(function)
                if function.entry_point:
                    self._known[function] = _Body(function, self._program, self).effects()
            except Exception as error:  # Slither raises all kinds on code that it cannot follow.
                self.crashes[function] = f"{type(error).__name__}: {error}"
        return self._known[function]

    def called_from(self, caller: Any, function: Any) -> Effects:
        """Slither resolves `super.f()` to the base's own `f`, which knows nothing of the heir."""
        heir, base = getattr(caller, "contract", None), getattr(function, "contract", None)
        effects = self.of(function)
        if heir is None or base is None or base not in (bases := heir.inheritance):
            return effects
        depth = bases.index(base)
        # The heir's copy is only built where it may differ: a chain has very many copies.
        if bases[depth + 1 :] == base.inheritance and effects.dispatched.isdisjoint(
            own.full_name
            for contract in (heir, *bases[:depth])
            for own in contract.functions_and_modifiers_declared
        ):
            return effects
        return self.of(heir.get_function_from_canonical_name(function.canonical_name) or function)


class _Body:
    def __init__(self, function: Any, program: Program, summaries: Summaries) -> None:
        self._function = function
        self._program = program
        self._variables = Variables(function, program)
        self._values: dict[Any, Term] = {}
        self._steps: dict[Any, Effects] = {}
        for node in sorted(function.nodes, key=lambda n: (n.source_mapping.start, n.node_id)):
            self._steps[node] = self._step(node, summaries)

    def effects(self) -> Effects:
        function, steps = self._function, self._steps
        total = Effects()
        if function.is_constructor:
            # Initial values and the bases' constructors run first.
            total.writes.add(ANY_STATE)
            if function.contract.inheritance:
                total.run_unknown_code()
        live, halts = self._reached(function.entry_point), False
        for node in (node for node in steps if node in live):
            step = steps[node]
            if node.type is NodeType.IF:
                self._add_branch_check(node)
            surely = bool(step.checks) and not self._succeeds(function.entry_point, {node})
            total.absorb(step, surely)
            # The graph has the order of halting and checking, so the flag need not.
            halts, total.halts = halts or step.halts, False
        total.fails, total.halts = not self._succeeds(function.entry_point), halts
        total.sure_events = {
            event
            for event in total.events
            if not self._succeeds(
                function.entry_point, {node for node in live if event in steps[node].sure_events}
            )
        }
        if isinstance(function, Modifier):
            placeholders = {node for node in live if node.type is NodeType.PLACEHOLDER}
            total.halts |= self._succeeds(function.entry_point, placeholders)
        if total.fails:
            total.checks, total.sure_events = [], set()
        if (function.view or function.pure) and self._program.version >= (0, 5, 0):
            total.writes, total.written_pointers, total.payments = set(), set(), set()
            total.unknown -= {"events", "ether"}
        statements = [node for node in live if node.type is not NodeType.ENTRYPOINT]
        if len(statements) == 1 and statements[0].type is NodeType.RETURN and not total.writes:
            total.value = self._values.get(statements[0])
        return total

    def _step(self, node: Any, summaries: Summaries) -> Effects:
        if node.type is NodeType.ASSEMBLY:
            inputs, selectors = (
                self._variables.anything.sources,
                self._program.selectors(self._function),
            )
            effects = assembly_effects(
                self._program.tokens(node), inputs, self._constant, selectors
            )
            if effects.uses_sender:
                self._variables.note_sender()
            return effects
        if node.type is NodeType.THROW:
            return Effects(errors={"": 0}, fails=True)
        if node.expression is None:
            return Effects()
        summarize = partial(summaries.called_from, self._function)
        evaluator = Evaluator(node, self._variables, self._program, summarize)
        self._values[node] = value = evaluator.evaluate(node.expression)
        effects = evaluator.effects
        if value.kind == "error":
            effects.errors[value.text] = 0
            effects.fails = not effects.halts
        elif node.type in (NodeType.IF, NodeType.IFLOOP):
            effects.tested |= tested_by(value)
        elif node.type is not NodeType.RETURN and SENDER in value.sources:
            self._variables.note_sender()
        return effects

    def _constant(self, name: str) -> str:
        """The literal behind a constant's name; any other token as it is."""
        contract = getattr(self._function, "contract_declarer", None)
        variable = (
            contract and name[:1] not in "0(),{}" and contract.get_state_variable_from_name(name)
        )
        return str(variable.expression) if variable and variable.is_constant else name

    def _add_branch_check(self, node: Any) -> None:
        """`if (c) revert E();` says as much as `require(!c, E())`."""
        step, condition = self._steps[node], self._values[node]
        for branch, holds in ((node.son_true, negated(condition)), (node.son_false, condition)):
            if branch and not self._succeeds(branch):
                ends = [self._steps[end] for end in self._reached(branch) if self._steps[end].fails]
                errors = {error for end in ends for error in end.errors.keys() - {""} or [""]}
                check = Check(holds, errors.pop() if len(errors) == 1 else "")
                step.absorb(Effects(checks=[check]), surely=True)

    def _reached(self, start: Any, avoiding: Collection[Any] = ()) -> set[Any]:
        reached, stack = set(), [start]
        while stack:
            node = stack.pop()
            if node not in reached and node not in avoiding:
                reached.add(node)
                stack += [] if self._steps[node].fails else node.sons
        return reached

    def _succeeds(self, start: Any, avoiding: Collection[Any] = ()) -> bool:
        """Whether a call can get from `start` to a successful end without those statements.

        The body that runs at a modifier's `_` may end the call too.
        """
        return any(
            not self._steps[node].fails
            and (not node.sons or self._steps[node].halts or node.type is NodeType.PLACEHOLDER)
            for node in self._reached(start, avoiding)
        )
