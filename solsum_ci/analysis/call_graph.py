"""Who calls whom, from the facts."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from solsum_ci.analysis.analyser import Analysis
from solsum_ci.facts import Call, Facts, Key
from solsum_ci.source.declarations import Declaration

_MAX_TREE_LINES = 400


class Edge(NamedTuple):
    caller: str
    callee: str
    kind: str
    times: int


class CallGraph:
    """Where the analysis was for an heir, virtual calls lead where they do in that contract."""

    def __init__(self, analyses: Sequence[Analysis]) -> None:
        self.facts: dict[Declaration, Facts] = {}
        self._declarations: dict[Key, Declaration] = {}
        for analysis in analyses:
            known = analysis.facts | analysis.inherited
            self.facts |= known
            self._declarations |= {
                call.key: analysis.declaration(call.key)
                for facts in known.values()
                for call in facts.calls
                if call.key
            }

    def callees(self, function: Declaration | None) -> list[tuple[Call, Declaration | None]]:
        """Which code an external call runs is not known, so those lead nowhere."""
        facts = self.facts.get(function) if function else None
        return [
            (
                call,
                self._declarations.get(call.key) if call.key and call.kind != "external" else None,
            )
            for call in (facts.calls if facts else [])
        ]

    def callers(self, function: Declaration) -> list[Declaration]:
        return [
            caller
            for caller, facts in self.facts.items()
            if any(call.key and self._declarations[call.key] is function for call in facts.calls)
        ]

    def below(self, root: Declaration) -> list[Edge]:
        edges, queue, seen = [], [root], {root}
        for caller in queue:
            for call, callee in self.callees(caller):
                edges.append(
                    Edge(caller.label, callee.label if callee else call.name, call.kind, call.times)
                )
                if callee and callee not in seen:
                    seen.add(callee)
                    queue.append(callee)
        return edges

    def tree(self, root: Declaration, most_lines: int = _MAX_TREE_LINES) -> list[str]:
        """Each function is unfolded once. Cycles are marked and cut."""
        lines = [root.label]
        for line in self._branches([root], "", {root}):
            if len(lines) == most_lines:
                return [*lines, "… (cut here)"]
            lines.append(line)
        return lines

    def _branches(
        self, path: list[Declaration], indent: str, unfolded: set[Declaration]
    ) -> Iterator[str]:
        callees = self.callees(path[-1])
        for index, (call, callee) in enumerate(callees):
            is_last = index == len(callees) - 1
            notes = [call.kind] * (call.kind in ("modifier", "external"))
            notes += [f"{call.times} times"] * (call.times > 1)
            if callee in path:
                notes.append("cycle")
            elif callee in unfolded and self.callees(callee):
                notes.append("see above")
            name = callee.label if callee else call.name
            yield f"{indent}{'└─' if is_last else '├─'} {name}" + f" ({', '.join(notes)})" * bool(
                notes
            )
            if callee and callee not in unfolded:
                unfolded.add(callee)
                yield from self._branches(
                    [*path, callee], indent + ("   " if is_last else "│  "), unfolded
                )
