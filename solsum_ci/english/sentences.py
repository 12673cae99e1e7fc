"""Takes the first sentence out of what people wrote, and moves between text and tokens."""

import re
from collections.abc import Collection

from solsum_ci.english.verbs import VERBS, third_person
from solsum_ci.english.words import split_identifier

_DECORATION = re.compile(r"[-=*_~#/]{3,}|\*\*")
_SENTENCE_END = re.compile(
    r"(?<!\be\.g)(?<!\bi\.e)(?<!\betc)(?<!\bvs)[.!?](?:\s|$)|;\s|\s(?:Requirements?|NOTE|Note):"
    r"|(?<=[a-z`)]) (?=(?:This|The|It|If|Only|Can|Emits|Reverts|Throws|Returns|Must|Should) [a-z])"
)
_NOT_A_DESCRIPTION = re.compile(
    r"\b(?:todo|fixme|xxx|hack|spdx|licen[cs]ed?|copyright|solhint|slither|inheritdoc|deprecated"
    r"|we|i|our|you|your|please)\b|^(?:see|same as|note|warning|refer)\b|https?:|www\.|@|[^ -~]",
    re.IGNORECASE,
)
_LEADING_TYPE = re.compile(r"^\(?(?:u?int\d*|bool|bytes\d+)(?:\[\])?\)?[\s:,-]+")
_PREAMBLE = re.compile(
    r"^(?:(?:this|an?|the) )?(?:(?:internal|external|public|private|helper|view|utility) )*"
    r"(?:(?:function|method) (?:(?:is )?used to |to |that |which |will )?|used to )",
    re.IGNORECASE,
)
_TOKEN = re.compile(r"`[^`]*`|\{[^}]*\}|'s\b|[\w$]+(?:'t\b)?|\S")
_PLAIN_TOKEN = re.compile(r"[A-Za-z\d]+(?:'t)?|'s|[-,()/]")
_CODE_LIKE = re.compile(r".*[_$].*|[a-z]+\d*[A-Z].*|[A-Z]+[a-z]+\d*[A-Z].*")
_PASCAL_CASE = re.compile(r"(?:[A-Z][a-z]+){2,}|(?:[A-Z][a-z]+)+V\d")


def first_sentence(text: str) -> str:
    """Empty for licences, notes to self, references and whatever else describes nothing."""
    text = _LEADING_TYPE.sub("", _DECORATION.sub(" ", text).strip(" -:,*"))
    sentence = " ".join(_SENTENCE_END.split(text, maxsplit=1)[0].split()).strip(" -:,")
    return "" if _NOT_A_DESCRIPTION.search(sentence) else sentence


def in_third_person(summary: str) -> str:
    """Both "Function to set the fee" and "Set the fee" become "sets the fee"."""
    first, space, rest = _PREAMBLE.sub("", summary).partition(" ")
    if first.lower() not in VERBS or rest.startswith(("of ", "function ")):
        return first + space + rest
    second = re.match(r"(and|or) (\w+) (.*)", rest)
    if second and second[2] in VERBS:
        rest = f"{second[1]} {third_person(second[2])} {second[3]}"
    return third_person(first.lower()) + space + rest


def tokenize(sentence: str, identifiers: Collection[str]) -> list[str] | None:
    """Words, and identifiers in backticks. None if it holds other code, or odd symbols."""
    loosely = {name.strip("_").lower(): name for name in identifiers}
    sentence = re.sub(r"(?:[Tt]he )?`?msg\.sender`?", "the caller", sentence)
    tokens: list[str] = []
    for token in _TOKEN.findall(sentence):
        word = token.strip("`{}")
        if word == token and word not in identifiers and _PASCAL_CASE.fullmatch(word):
            tokens += split_identifier(word)
            continue
        if word != token or _CODE_LIKE.fullmatch(word):
            name = word if word in identifiers else loosely.get(word.strip("_").lower())
            if name:
                tokens.append(f"`{name}`")
                continue
            if word not in ("true", "false", "0") and (word != token or word[0].islower()):
                return None
        if not _PLAIN_TOKEN.fullmatch(word):
            return None
        tokens.append(word)
    return tokens


def join_tokens(tokens: list[str]) -> str:
    """A sentence with a capital and no full stop."""
    text = re.sub(r" (?=[,)]|'s\b)|(?<=\() | (?=[-/] )|(?<= [-/]) ", "", " ".join(tokens))
    return capitalized(text)


def capitalized(text: str) -> str:
    return text[:1].upper() + text[1:]
