"""Who implements, emits, raises and calls what in a project, by name and from source alone.

Names are matched without imports, since most training files come without theirs.
"""

from collections import defaultdict
from collections.abc import Iterable

from solsum_ci.source.declarations import CONTRACT_KINDS, Declaration, SourceFile
from solsum_ci.source.mentions import Mention, mentions_in


class CodeIndex:
    def __init__(self, files: Iterable[SourceFile]) -> None:
        self.declarations = [item for file in files for item in file.declarations]
        self._contracts = {d.name: d for d in self.declarations if d.kind in CONTRACT_KINDS}
        self._lineages: dict[Declaration, list[Declaration]] = {}
        self._state: dict[Declaration | None, frozenset[str]] = {None: frozenset()}
        self._mentions: dict[Declaration, list[Mention]] = {}
        self._bodies: dict[tuple[Declaration, str], list[Declaration]] = defaultdict(list)
        self._users: dict[str, list[Declaration]] = defaultdict(list)
        for function in self.declarations:
            if function.kind in CONTRACT_KINDS or function.body_start is None:
                continue
            for ancestor in self._lineage(function.parent):
                self._bodies[ancestor, function.name].append(function)
            for mention in self.mentions(function):
                if mention.role in ("emitted", "raised", "called"):
                    self._users[mention.text].append(function)

    def mentions(self, declaration: Declaration) -> list[Mention]:
        if declaration not in self._mentions:
            state = self._state_variables(declaration.parent)
            self._mentions[declaration] = mentions_in(declaration.body, state)
        return self._mentions[declaration]

    def implementation(self, function: Declaration) -> Declaration:
        """The only implementation of a function without a body, else the function itself."""
        if function.body_start is not None or function.parent is None:
            return function
        bodies = self._bodies.get((function.parent, function.name), [])
        fitting = [body for body in bodies if len(body.params) == len(function.params)]
        return fitting[0] if len(fitting) == 1 else function

    def users(self, declaration: Declaration) -> list[Declaration]:
        """The functions that emit an event or raise an error, those of its own family first."""
        return self.users_in_family(declaration) or self._users.get(declaration.name, [])

    def users_in_family(self, declaration: Declaration) -> list[Declaration]:
        users = self._users.get(declaration.name, [])
        return [user for user in users if declaration.parent in self._lineage(user.parent)]

    def context(self, declaration: Declaration) -> list[Mention]:
        """What tells most about it beyond its signature, the most telling first."""
        if declaration.kind in CONTRACT_KINDS:
            functions = [member for member in declaration.members if member.kind == "function"]
            members = sorted(functions, key=lambda f: not f.is_public) or declaration.members
            return [
                *(Mention(base, "base") for base in declaration.bases[:4]),
                *dict.fromkeys(Mention(member.name, "member") for member in members[:10]),
            ]
        if declaration.kind in ("event", "error"):
            users = self.users(declaration)[:3]
            guard = _guard(declaration, users[0]) if users and declaration.kind == "error" else []
            return [*dict.fromkeys(Mention(user.name, "user") for user in users), *guard]
        implementation = self.implementation(declaration)
        modifiers = [Mention(name, "modifier") for name in implementation.modifiers]
        # Writes and events say the most about a function, so they must survive a cut.
        mentions = self.mentions(implementation)
        early, late = mentions[:20], mentions[20:]
        return modifiers + early + sorted(late, key=lambda m: m.role not in ("written", "emitted"))

    def _lineage(self, contract: Declaration | None) -> list[Declaration]:
        if contract is None:
            return []
        if contract not in self._lineages:
            lineage, seen = [contract], {contract}
            for ancestor in lineage:
                for name in ancestor.bases:
                    if (base := self._contracts.get(name)) and base not in seen:
                        seen.add(base)
                        lineage.append(base)
            self._lineages[contract] = lineage
        return self._lineages[contract]

    def _state_variables(self, contract: Declaration | None) -> frozenset[str]:
        if contract not in self._state:
            self._state[contract] = frozenset(
                member.name
                for ancestor in self._lineage(contract)
                for member in ancestor.members
                if member.kind == "variable"
            )
        return self._state[contract]


def _guard(error: Declaration, user: Declaration) -> list[Mention]:
    """What the condition just before the error's first use mentions."""
    before = user.body.partition(error.name.encode())[0]
    statement = before.rpartition(b";")[2]
    return [m for m in mentions_in(statement) if m.text not in ("if", "revert")][-12:]
