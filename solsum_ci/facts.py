"""What a function or modifier does, as plain data. What is not known is marked as such."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

Answer = Literal["yes", "no", "unknown"]


class Key(NamedTuple):
    """A declaration by its file and its position among the file's, which comments do not move."""

    path: str
    position: int


class Guard(NamedTuple):
    """A test that the caller passes: it `is` the text, has the `role`, or `meets` the condition."""

    kind: str
    text: str


class Revert(NamedTuple):
    error: str
    """A custom error's name, a quoted message, a constant's name, or empty."""
    condition: str = ""
    """If given, a call with it true at the start never succeeds. If empty, it may revert."""
    depth: int = 0
    """How many calls down the check is. Modifiers count as calls."""
    on_caller: bool = False
    """Whether one of the guards says the same."""


class Call(NamedTuple):
    name: str
    key: Key | None
    kind: str
    """`modifier`, `internal`, `library` or `external`."""
    times: int


@dataclass
class Facts:
    """The facts hold for the contract that they were worked out for; an heir's may differ.

    A list proves that something is absent only where its `…_complete` is true. Events and
    errors are those of its own code; the contracts in `external_calls` may add theirs.
    """

    restricted: Answer = "unknown"
    guards: list[list[Guard]] = field(default_factory=list)
    """The caller must pass one guard of each list."""
    reverts: list[Revert] = field(default_factory=list)
    reverts_complete: bool = False
    always_reverts: bool = False
    events: dict[str, bool] = field(default_factory=dict)
    """Each event, and whether every successful call emits it."""
    events_complete: bool = False
    callee_signals: list[str] = field(default_factory=list)
    """Events and errors declared by the other contracts that it calls."""
    reads: list[str] = field(default_factory=list)
    writes: list[str] = field(default_factory=list)
    state_complete: bool = False
    receives_ether: Answer = "unknown"
    sends_ether: Answer = "unknown"
    """`yes` if some call can send ether."""
    external_calls: list[str] = field(default_factory=list)
    calls: list[Call] = field(default_factory=list)
    """The direct calls."""
    hooks: list[Key] = field(default_factory=list)
    """The virtual functions that it reaches, which an heir may override."""

    @classmethod
    def from_json(cls, values: dict[str, Any]) -> Facts:
        facts = cls(**values)
        facts.guards = [[Guard(*guard) for guard in group] for group in values["guards"]]
        facts.reverts = [Revert(*revert) for revert in values["reverts"]]
        facts.calls = [Call(name, key and Key(*key), *rest) for name, key, *rest in values["calls"]]
        facts.hooks = [Key(*key) for key in values["hooks"]]
        return facts


@dataclass
class FileFacts:
    """Declarations are given by their position in the file."""

    own: dict[int, Facts] = field(default_factory=dict)
    problems: dict[int, str] = field(default_factory=dict)
    inherited: list[tuple[Key, Facts]] = field(default_factory=list)
    """If one of its contracts was asked about: each function it inherits, and its facts there."""

    @classmethod
    def from_json(cls, values: dict[str, Any]) -> FileFacts:
        return cls(
            {int(position): Facts.from_json(facts) for position, facts in values["own"].items()},
            {int(position): problem for position, problem in values["problems"].items()},
            [(Key(*key), Facts.from_json(facts)) for key, facts in values["inherited"]],
        )
