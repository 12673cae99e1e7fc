"""What a block of inline assembly may do, judged by its opcodes and literals."""

import re
from collections.abc import Callable, Iterable
from itertools import pairwise

from solsum_ci.analysis.effects import Effects
from solsum_ci.analysis.terms import ANY_STATE, SENDER, UNNAMED_STATE, Term

_CALLS = {"call", "create", "create2"}
_FOREIGN_CODE = {"delegatecall", "callcode", "jump", "jumpi"}
_LOGS = {"log1", "log2", "log3", "log4"}
_HEX = re.compile(r"0x([0-9a-fA-F]{6,})")


def assembly_effects(
    tokens: list[str],
    inputs: Iterable[Term],
    constant: Callable[[str], str],
    selectors: dict[str, str],
) -> Effects:
    """`selectors` names the events and errors in scope by their hashes, in hex."""
    effects = Effects()
    opcodes = {token for token, after in pairwise(tokens) if after == "("}
    if opcodes & {"revert", "invalid", "call", "staticcall"}:
        effects.tested = set(inputs)
    if {"caller", "origin"} & set(tokens):
        effects.uses_sender = True
        # Its value can leave the block through any variable.
        if effects.tested or "revert" in opcodes or ":=" in tokens or "mstore" in opcodes:
            effects.tested.add(SENDER)
    if opcodes & {"sload", "tload"}:
        effects.reads.add(UNNAMED_STATE)
    if opcodes & {"sstore", "tstore"}:
        # A named variable's slot can be taken only through `.slot`, or `_slot` before 0.7.
        names_slot = any(token == "slot" or token.endswith("_slot") for token in tokens)
        effects.writes.add(ANY_STATE if names_slot and "." in tokens else UNNAMED_STATE)
    if opcodes & (_CALLS | {"staticcall"}):
        effects.reads.add(ANY_STATE)
        effects.external_calls.add("a call in assembly")
    if opcodes & _CALLS:
        effects.writes.add(ANY_STATE)
        effects.unknown |= {"events", "errors", "ether"}
    if opcodes & _FOREIGN_CODE:
        effects.run_unknown_code()
    if "selfdestruct" in opcodes:
        effects.unknown.add("ether")
    effects.halts = bool(opcodes & {"return", "selfdestruct"}) or "stop" in tokens
    effects.fails = not effects.halts and "revert" in _outermost(tokens)
    _read_logs(tokens, constant, selectors, effects)
    if "revert" in opcodes:
        literals = " ".join(m[1].lower().zfill(8) for t in tokens if (m := _HEX.match(constant(t))))
        named = [name for code, name in selectors.items() if len(code) == 8 and code in literals]
        effects.errors = dict.fromkeys(named or [""], 0)
        if not named or "returndatacopy" in opcodes:
            effects.unknown.add("errors")
    return effects


def assigned_names(tokens: list[str]) -> set[str]:
    """Every name that may be on the left of a `:=`."""
    names = set()
    for index in (index for index, token in enumerate(tokens) if token == ":="):
        names.add(tokens[index - 1])
        while index > 2 and tokens[index - 2] in ",.":
            index -= 2
            names.add(tokens[index - 1])
    return names | {name.rpartition("_")[0] for name in names}


def _outermost(tokens: list[str]) -> list[str]:
    depth, found = 0, []
    for token in tokens:
        depth += (token == "{") - (token == "}")
        if depth == 1:
            found.append(token)
    return found


def _read_logs(
    tokens: list[str], constant: Callable[[str], str], selectors: dict[str, str], effects: Effects
) -> None:
    for index in (index for index, token in enumerate(tokens) if token in _LOGS or token == "log0"):
        depth = commas = 0
        topic = None
        for position in range(index + 1, len(tokens) - 1):
            depth += (tokens[position] == "(") - (tokens[position] == ")")
            commas += depth == 1 and tokens[position] == ","
            if commas == 2 or not depth:
                topic = _HEX.fullmatch(constant(tokens[position + 1])) if depth else None
                break
        if name := topic and selectors.get(topic[1].lower().zfill(64)):
            effects.events.add(name)
        else:
            effects.unknown.add("events")
