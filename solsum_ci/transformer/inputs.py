"""Builds the network's input for a declaration. Training and use share it; it reads source only."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from solsum_ci.english.words import lower_words, split_identifier
from solsum_ci.source.declarations import Declaration
from solsum_ci.source.mentions import Mention
from solsum_ci.transformer.code_index import CodeIndex
from solsum_ci.transformer.wording import SUMMARY, RepoWording, Slot

CODE_ROLES = """kind title contract base member param_type param return_type return modifier user
    emitted raised called written read name message symbol""".split()
HINT_ROLES = "neighbour neighbour_summary value_hint callee callee_summary".split()
ROLES = CODE_ROLES + HINT_ROLES
"""A role's position is its row in the weights: add new ones at the end."""

MAX_VALUES = 12
_MAX_BODY_WORDS = 44
_MAX_NAME_WORDS = 10
_PROSE_WORD = re.compile(r"'s\b|[\w$]+")


class Piece(NamedTuple):
    """A word. The first word of an identifier carries all of it, to be copied exactly."""

    word: str
    role: str
    identifier: str = ""


@dataclass
class ModelInput:
    pieces: list[Piece] = field(default_factory=list)
    anchors: dict[Slot, int] = field(default_factory=dict)
    """For each sentence that can be asked for, the piece that it is about."""

    @property
    def identifiers(self) -> list[str]:
        return [piece.identifier for piece in self.pieces if piece.identifier]

    @property
    def has_neighbour(self) -> bool:
        return any(piece.role == "neighbour" for piece in self.pieces)

    def add_name(self, identifier: str, role: str) -> None:
        whole = "" if role in HINT_ROLES else identifier
        for index, word in enumerate(split_identifier(identifier)[:_MAX_NAME_WORDS]):
            self.pieces.append(Piece(word, role, "" if index else whole))

    def add_prose(self, text: str, role: str, limit: int) -> None:
        words = [
            word
            for token in _PROSE_WORD.findall(text)[:limit]
            for word in ([token] if token == "'s" else split_identifier(token))
        ]
        self.pieces += [Piece(word, role) for word in words[:limit]]


def build_input(
    declaration: Declaration,
    code: CodeIndex,
    wording: RepoWording | None = None,
    same_name: bool = True,
) -> ModelInput:
    """With `same_name` off, no hint comes from a declaration of the same name."""
    result = ModelInput(anchors={SUMMARY: 0})
    for word in (declaration.kind, declaration.visibility, declaration.mutability):
        result.add_prose(word, "kind", 1)
    result.add_name(declaration.name, "title")
    if declaration.parent:
        result.add_prose(declaration.parent.kind, "contract", 1)
        result.add_name(declaration.parent.name, "contract")
    neighbour = next(iter(wording.neighbours(declaration, same_name)), None) if wording else None
    for tag, values in (("param", declaration.params), ("return", declaration.returns)):
        for position, value in enumerate(values[:MAX_VALUES]):
            result.anchors[Slot(tag, position)] = len(result.pieces)
            _add_type(result, value.type, f"{tag}_type")
            result.add_name(value.name, tag)
            if wording and value.name:
                hint = wording.for_parameter(value.name, declaration, same_name)
                result.add_prose(hint, "value_hint", 12)
            elif wording and neighbour and tag == "return":
                hint = wording.sentences[neighbour].get(Slot(tag, position), "")
                result.add_prose(hint, "value_hint", 12)
    mentions = code.context(declaration)
    limit = len(result.pieces) + _MAX_BODY_WORDS
    for text, role in mentions:
        if len(result.pieces) >= limit:
            break
        if role == "message":
            result.add_prose(text.rpartition(":")[2], role, 8)
        elif role == "symbol":
            result.pieces.append(Piece(text, role))
        else:
            result.add_name(text, role)
    if wording:
        if neighbour:
            result.add_name(neighbour.name, "neighbour")
            result.add_prose(wording.sentences[neighbour][SUMMARY], "neighbour_summary", 24)
        _add_callee(result, declaration, mentions, wording, same_name)
    return result


def _add_type(result: ModelInput, type_name: str, role: str) -> None:
    result.add_name(re.split(r"[\[( ]", type_name)[0].rpartition(".")[2] or "member", role)
    if type_name.endswith("]"):
        result.add_prose("array", role, 1)


def _add_callee(
    result: ModelInput,
    caller: Declaration,
    mentions: list[Mention],
    wording: RepoWording,
    same_name: bool,
) -> None:
    """Adds the documented callee whose name is most like the caller's."""
    own_words = set(lower_words(caller.name))
    callees = [mention.text for mention in mentions if mention.role == "called"]
    for name in sorted(callees, key=lambda name: -len(own_words & set(lower_words(name)))):
        if summary := wording.for_callee(name, caller, same_name):
            result.add_name(name, "callee")
            result.add_prose(summary, "callee_summary", 16)
            return
