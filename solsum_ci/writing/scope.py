"""The words that a declaration's code bears out, from the nearest to the farthest."""

from functools import lru_cache
from typing import NamedTuple

from solsum_ci.english.phrases import name_words, without_interface_prefix
from solsum_ci.english.words import lower_words, stem
from solsum_ci.source.declarations import Declaration
from solsum_ci.transformer.code_index import CodeIndex

# What the code spells differently from prose.
_IMPLIED = {"sender": "caller", "0": "zero", "payable": "ETH ether native", "erc20": "token"}


class Scope(NamedTuple):
    """The sets hold stems."""

    title: set[str]
    signature: set[str]
    home: set[str]
    body: set[str]
    everything: set[str]
    names: list[str]
    """The identifiers that a sentence may quote."""


def scope_of(declaration: Declaration, code: CodeIndex) -> Scope:
    values = (*declaration.params, *declaration.returns)
    mentions = code.context(declaration)
    home = declaration.parent.name if declaration.parent else ""
    layers = [
        stems_of(declaration.name),
        stems_of(declaration.mutability, *(text for value in values for text in value)),
        stems_of(without_interface_prefix(home)),
        stems_of(*(mention.text for mention in mentions)),
    ]
    for layer in layers:
        layer |= stems_of(*(words for word, words in _IMPLIED.items() if stem(word) in layer))
    names = [declaration.name, home, *(value.name for value in values)]
    names += [value.type.rpartition(".")[2].partition("[")[0] for value in values]
    names += [mention.text for mention in mentions if mention.role not in ("message", "symbol")]
    title, signature, home_stems, body = layers
    return Scope(title, signature, home_stems, body, set().union(*layers), names)


def stems_of(*names: str) -> set[str]:
    """Of the names' words, both as written and spelt out."""
    return set().union(*map(_stems, names))


@lru_cache(maxsize=2**16)
def _stems(name: str) -> frozenset[str]:
    return frozenset(map(stem, (*lower_words(name), *name_words(name))))
