"""Contracts' bases, and which functions a function overrides."""

import re
from collections import defaultdict

from solsum_ci.source.declarations import CONTRACT_KINDS, Declaration, Param
from solsum_ci.source.lexer import code_tokens
from solsum_ci.source.project import Project

_PLAIN_TYPES = ("address", "uint", "bytes", "bool", "string")
_ALIASES = {"uint": "uint256", "int": "int256", "byte": "bytes1"}
_ELEMENTARY = (
    r"u?int\d*|bytes?\d*|u?fixed[\dx]*|address|bool|string|mapping|function|returns|external"
    r"|internal|view|pure|payable|memory|calldata|storage"
)
_TYPE_PART = r"\[([^\[\]]+)\]|[A-Za-z_$][\w$.]*"
_OVERRIDABLE = {"function": "function", "variable": "function", "modifier": "modifier"} | {
    kind: kind for kind in ("receive", "fallback")
}


class Hierarchy:
    def __init__(self, project: Project) -> None:
        self.project = project
        self._bases: dict[Declaration, list[Declaration]] = {}
        self._missing: dict[Declaration, list[str]] = {}
        self._ancestors: dict[Declaration, list[Declaration]] = {}
        self._members: dict[Declaration, dict[str, list[Declaration]]] = {}
        self._overridden: dict[Declaration, list[Declaration]] = {}

    def bases(self, contract: Declaration) -> list[Declaration]:
        """The direct bases that can be found."""
        if contract not in self._bases:
            self._bases[contract], self._missing[contract] = [], []
            for name in contract.bases:
                base, imports = self.project.lookup(contract.file, name)
                if isinstance(base, Declaration) and base.kind in CONTRACT_KINDS:
                    self._bases[contract].append(base)
                else:
                    self._missing[contract] += imports or [name]
        return self._bases[contract]

    def ancestors(self, contract: Declaration) -> list[Declaration]:
        """The contract itself, then its bases, nearest first."""
        if contract not in self._ancestors:
            found, seen = [contract], {contract}
            for ancestor in found:
                fresh = [base for base in self.bases(ancestor) if base not in seen]
                seen.update(fresh)
                found += fresh
            self._ancestors[contract] = found
        return self._ancestors[contract]

    def unresolved(self, contract: Declaration) -> list[str]:
        """The imports, or bare names, behind the bases that cannot be found."""
        return [name for ancestor in self.ancestors(contract) for name in self._missing[ancestor]]

    def members(self, contract: Declaration, name: str) -> list[Declaration]:
        if contract not in self._members:
            self._members[contract] = defaultdict(list)
            for member in contract.members:
                self._members[contract][member.name].append(member)
        return self._members[contract].get(name, [])

    def overridden(self, member: Declaration) -> list[Declaration]:
        """What the member overrides directly: the nearest match along each line of bases."""
        if member not in self._overridden:
            matches: list[Declaration] = []
            if member.parent and may_override(member):
                queue = list(self.bases(member.parent))
                seen = {member.parent, *queue}
                for base in queue:
                    found = [m for m in self.members(base, member.name) if self._match(member, m)]
                    matches += found[:1]
                    if not found:
                        fresh = [further for further in self.bases(base) if further not in seen]
                        seen.update(fresh)
                        queue += fresh
            self._overridden[member] = matches
        return self._overridden[member]

    def all_overridden(self, member: Declaration) -> list[Declaration]:
        found = list(self.overridden(member))
        for base in found:
            found += [further for further in self.overridden(base) if further not in found]
        return found

    def resolve(self, name: str, user: Declaration) -> Declaration | None:
        """The type or constant that a name means where `user` is declared."""
        scope, _, last = name.rpartition(".")
        contract = self.resolve(scope, user) if scope else user.parent
        for ancestor in self.ancestors(contract) if contract else []:
            for member in self.members(ancestor, last):
                return member
        symbol, _ = self.project.lookup(user.file, name)
        return symbol if isinstance(symbol, Declaration) else None

    def returns(self, declaration: Declaration) -> list[Param] | None:
        """A getter spreads a struct into its members. None if its type cannot be found."""
        if declaration.kind != "variable" or not declaration.is_public:
            return declaration.returns
        type_name = declaration.returns[0].type
        if re.fullmatch(_ELEMENTARY, type_name.replace("(", " ").partition(" ")[0]):
            return declaration.returns
        definition = self.resolve(type_name, declaration)
        if definition is None or definition.kind != "struct":
            return declaration.returns if definition else None
        return [
            member
            for member in definition.params
            if not member.type.endswith("]") and not member.type.startswith("mapping(")
        ]

    def _match(self, member: Declaration, other: Declaration) -> bool:
        if _OVERRIDABLE[member.kind] != _OVERRIDABLE.get(other.kind) or not may_override(other):
            return False
        if _OVERRIDABLE[member.kind] != "function":
            return True
        return len(member.params) == len(other.params) and all(
            (
                ours.type == theirs.type
                and ours.type.rstrip("[]").isalnum()
                and ours.type.startswith(_PLAIN_TYPES)
            )
            or self._canonical(ours.type, member) == self._canonical(theirs.type, other)
            for ours, theirs in zip(member.params, other.params, strict=True)
        )

    def _canonical(self, type_name: str, user: Declaration) -> str:
        def replace(match: re.Match[str]) -> str:
            if match[1]:
                return f"[{self._length(match[1], user)}]"
            if re.fullmatch(_ELEMENTARY, match[0]):
                return _ALIASES.get(match[0], match[0])
            definition = self.resolve(match[0], user)
            return definition.qualified_name if definition else match[0].rpartition(".")[2]

        return re.sub(_TYPE_PART, replace, type_name.replace("address payable", "address"))

    def _length(self, text: str, user: Declaration) -> str:
        if constant := self.resolve(text, user):
            text = b"".join(code_tokens(constant.body)[:-1]).decode()
        try:
            return str(int(text, 0))
        except ValueError:
            return text


def may_override(member: Declaration) -> bool:
    if member.kind == "variable":
        return member.is_public
    return member.kind in _OVERRIDABLE and member.visibility != "private"
