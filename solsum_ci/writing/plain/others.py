"""Summaries of all but functions, from their names."""

import re

from solsum_ci.english.phrases import (
    PREPOSITIONS,
    being,
    indefinite,
    is_adjective,
    is_plural,
    name_words,
    noun_phrase,
)
from solsum_ci.english.verbs import VERB_OF_PARTICIPLE, VERBS, participle
from solsum_ci.source.declarations import CONTRACT_KINDS, Declaration
from solsum_ci.writing.plain.functions import VERBS_THAT_ARE_NOUNS

_STATES_OF_A_CONTRACT = ("paused", "unpaused", "initialized", "upgraded")
_PARTIES = ("owner", "admin", "manager", "operator", "governance", "guardian", "minter")


def other_summary(declaration: Declaration) -> str:
    kind = declaration.kind
    if kind in CONTRACT_KINDS:
        return _contract(declaration)
    if kind in ("constructor", "receive", "fallback"):
        return {
            "constructor": "initializes the contract",
            "receive": "handles calls with empty calldata",
            "fallback": "handles calls that match no other function",
        }[kind]
    words = own_words(declaration)
    if kind == "event":
        return _event(words) or f"emitted to log `{declaration.name}`"
    if kind == "error":
        clause = _error(words)
        return (
            f"thrown {clause}"
            if clause
            else f"signals the error: {' '.join(words) or declaration.name}"
        )
    if kind == "modifier":
        return f"applies `{declaration.name}` to a function"
    if not words or words[-1] in PREPOSITIONS or words[0] in ("is", "has"):
        return f"the `{declaration.name}` {kind}"
    return noun_phrase(words) + ("" if kind == "variable" else f" {kind}")


def own_words(declaration: Declaration) -> list[str]:
    """The name's words, without a prefix that only says where it is from: `ERC20InvalidSender`."""
    words = name_words(declaration.name.rpartition("__")[2])
    if declaration.kind == "error" and declaration.parent:
        home = name_words(re.sub("^I(?=[A-Z])", "", declaration.parent.name))
        shared = next(
            (i for i, pair in enumerate(zip(words, home, strict=False)) if len(set(pair)) > 1),
            len(home),
        )
        if len(words) > shared + 1 and (shared == len(home) or _error(words[shared:])):
            words = words[shared:]
    prefixed = len(words) > 2 and re.fullmatch(r"(?:ERC|EIP)\d+|log", words[0])
    return words[1:] if prefixed and declaration.kind in ("error", "event") else words


def _contract(contract: Declaration) -> str:
    if contract.kind == "interface":
        name = re.sub("^I(?=[A-Z][a-zA-Z])|Interface$", "", contract.name) or contract.name
        return f"interface for {name}"
    if contract.kind == "library":
        return f"the {contract.name} library"
    return f"the {contract.name} {'base ' * (contract.virtual and 'Base' not in contract.name)}contract"


def _event(words: list[str]) -> str:
    if not words or {"and", "or"} & set(words):
        return ""
    *first, last = words
    if not first:
        verb = VERB_OF_PARTICIPLE.get(last, last)
        if last in _STATES_OF_A_CONTRACT:
            return f"emitted when the contract is {last}"
        is_noun = verb in VERBS_THAT_ARE_NOUNS or re.search("(?:al|ion|ment)$", last)
        return f"emitted on {indefinite([verb])}" if is_noun else ""
    if last in VERB_OF_PARTICIPLE and first[-1] not in PREPOSITIONS:
        return f"emitted when {being(first)} {last}"
    if last == "failed":
        return f"emitted when {_failing(first)}"
    if last in ("update", "change") and first[0] not in VERBS:
        return f"emitted when {being(first)} {participle(last)}"
    verb = VERB_OF_PARTICIPLE.get(words[0], words[0])
    if (
        verb in VERBS
        and not PREPOSITIONS & set(words)
        and verb not in VERBS_THAT_ARE_NOUNS - {"update"}
    ):
        return f"emitted when {being(words[1:])} {participle(verb)}"
    if words[0] == "new":
        return f"emitted for {indefinite(words)}"
    return f"emitted on {indefinite(words)}" if last in VERBS_THAT_ARE_NOUNS else ""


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
    if first and "failed" in (last, words[0]) and "to" not in words:
        return f"when {_failing([word for word in words if word != 'failed'])}"
    if match := re.fullmatch(
        r"(.+?) (?:is )?((?:not|already|too) \w+|out of (?:bounds|range))", text
    ):
        fits = match[2].startswith(("too", "out")) or is_adjective(last)
        return f"when {being(match[1].split())} {match[2]}" if fits and "is" != match[1] else ""
    if not first or {"not", "already", "too", "is"} & set(words):
        return ""
    if words[0] == "no":
        return f"when there {'are' if is_plural(words) else 'is'} {text}"
    if is_adjective(words[0]) and words[0] not in VERB_OF_PARTICIPLE and not is_adjective(last):
        return f"when {being(words[1:])} {words[0]}"
    if is_adjective(last) and first[-1] not in PREPOSITIONS and not is_adjective(first[-1]):
        return f"when {being(first)} {last}"
    return ""


def _failing(words: list[str]) -> str:
    return f"{noun_phrase(words)} fail{'s' * (not is_plural(words))}"
