"""Summaries of all but functions, from their names."""

import re

from solsum_ci.english.phrases import (
    PREPOSITIONS,
    being,
    indefinite,
    is_adjective,
    is_plural,
    listed,
    name_words,
    noun_phrase,
    without_interface_prefix,
)
from solsum_ci.english.verbs import (
    EVENT_OPENERS,
    NOUN_OF_VERB,
    VERB_OF_PARTICIPLE,
    VERBS,
    participle,
)
from solsum_ci.source.declarations import CONTRACT_KINDS, Declaration

_STATES_OF_A_CONTRACT = ("paused", "unpaused", "initialized", "upgraded")
MOST_NAMES = 3
_PARTIES = ("owner", "admin", "manager", "operator", "governance", "guardian", "minter")


def other_summary(declaration: Declaration) -> str:
    kind, words = declaration.kind, own_words(declaration)
    if kind in CONTRACT_KINDS:
        return _contract(declaration)
    if kind == "event":
        return _event(words)
    if kind == "error":
        return f"thrown {clause}" if (clause := _error(words)) else ""
    if kind not in ("variable", "struct", "enum", "type") or not words:
        return ""
    if words[-1] in PREPOSITIONS or words[0] in ("is", "has"):
        return ""
    return noun_phrase(words) + ("" if kind == "variable" else f" {kind}")


def own_words(declaration: Declaration) -> list[str]:
    """The name's words, without a prefix that only says where it is from: `ERC20InvalidSender`."""
    words = name_words(declaration.name.rpartition("__")[2])
    if declaration.kind in ("error", "event") and len(words) > 2 and words[-1] == declaration.kind:
        words.pop()
    if declaration.kind == "error" and declaration.parent:
        home = name_words(without_interface_prefix(declaration.parent.name))
        shared = next(
            (i for i, pair in enumerate(zip(words, home, strict=False)) if len(set(pair)) > 1),
            len(home),
        )
        if len(words) > shared + 1 and (shared == len(home) or _error(words[shared:])):
            words = words[shared:]
    prefixed = len(words) > 2 and re.fullmatch(r"(?:ERC|EIP)\d+|log", words[0])
    return words[1:] if prefixed and declaration.kind in ("error", "event") else words


def quoted(names: list[str]) -> str:
    return listed([f"`{name}`" for name in dict.fromkeys(names)])


def _contract(contract: Declaration) -> str:
    name, bases = contract.name, contract.bases
    functions = [m for m in contract.members if m.kind == "function" and m.visibility != "private"]
    if contract.kind == "interface":
        name = without_interface_prefix(name)
        return f"interface for {name}" if functions or bases else f"declarations for {name}"
    if contract.kind == "library":
        # A library whose functions all take one named type first is that type's.
        types = {function.params[0].type if function.params else "" for function in functions}
        if len(types) == 1 and re.fullmatch(r"[A-Z][\w$.]*", subject := types.pop()):
            return f"library for working with `{subject}`"
        offered = [function.name for function in functions]
        return (
            f"library that provides {quoted(offered)}"
            if 0 < len(set(offered)) <= MOST_NAMES
            else ""
        )
    if f"I{name}" in bases:
        return f"{'base implementation' if contract.virtual else 'implementation'} of `I{name}`"
    if extended := [base for base in bases if name.startswith(base)]:
        added = [f.name for f in functions if f.is_public and not f.overrides]
        return f"extension of `{extended[0]}`" + (
            f" with {quoted(added)}" if 0 < len(set(added)) <= MOST_NAMES else ""
        )
    return ""


def _event(words: list[str]) -> str:
    if not words or {"and", "or"} & set(words):
        return ""
    *first, last = words
    if not first:
        verb = VERB_OF_PARTICIPLE.get(last, last)
        if last in _STATES_OF_A_CONTRACT:
            return f"emitted when the contract is {last}"
        noun = NOUN_OF_VERB.get(verb, last)
        return f"emitted on {indefinite([noun])}" if noun in NOUN_OF_VERB.values() else ""
    if last in VERB_OF_PARTICIPLE and first[-1] not in PREPOSITIONS:
        return f"emitted when {being(first)} {last}"
    if last == "failed":
        return f"emitted when {_failing(first)}"
    if last in ("update", "change") and first[0] not in VERBS:
        return f"emitted when {being(first)} {participle(last)}"
    verb = VERB_OF_PARTICIPLE.get(words[0], words[0])
    is_action = verb in EVENT_OPENERS or (words[0] in VERB_OF_PARTICIPLE and verb != words[0])
    if is_action and not PREPOSITIONS & set(words) and not is_adjective(last):
        return f"emitted when {being(words[1:])} {participle(verb)}"
    if words[0] == "new":
        return f"emitted for {indefinite(words)}"
    return f"emitted on {indefinite(words)}" if last in NOUN_OF_VERB.values() else ""


def _error(words: list[str]) -> str:
    text = " ".join(words)
    if not words or {"or", "and", "must", "cannot", "can", "should"} & set(words):
        return ""
    *first, last = words
    if text in ("unauthorized", "not authorized"):
        return "when the caller is not authorized"
    if len(words) == 2 and first[0] in ("not", "only") and last in _PARTIES:
        return f"when the caller is not the {last}"
    if last in ("overflow", "underflow", "mismatch"):
        return f"on {indefinite(words)}"
    if first and "failed" in (last, words[0]) and not PREPOSITIONS & set(words):
        return f"when {_failing([word for word in words if word != 'failed'])}"
    if match := re.fullmatch(
        r"(.+?) (?:is )?((?:not|already|too) \w+|out of (?:bounds|range))", text
    ):
        fits = match[2].startswith(("too", "out")) or is_adjective(last)
        return f"when {being(match[1].split())} {match[2]}" if fits and match[1] != "is" else ""
    if not first or {"not", "already", "too", "is"} & set(words):
        return ""
    if words[:2] == ["zero", "address"]:
        what = words[2:]
        return f"when {noun_phrase(what)} is the zero address" if what else "on a zero address"
    if words[0] == "no":
        return f"when there {'are' if is_plural(words) else 'is'} {text}"
    if is_adjective(words[0]) and words[0] not in VERB_OF_PARTICIPLE and not is_adjective(last):
        return f"when {being(words[1:])} {words[0]}"
    if is_adjective(last) and first[-1] not in PREPOSITIONS and not is_adjective(first[-1]):
        return f"when {being(first)} {last}"
    return ""


def _failing(words: list[str]) -> str:
    return f"{noun_phrase(words)} fail{'s' * (not is_plural(words))}"
