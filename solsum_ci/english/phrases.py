"""Turns the words of a name into a noun phrase or a clause."""

import re
from collections.abc import Sequence

from solsum_ci.english.verbs import VERB_OF_PARTICIPLE
from solsum_ci.english.words import split_identifier

PREPOSITIONS = frozenset(
    "of for to from by with without at in into on via as after before until since".split()
)
ABBREVIATIONS = dict(
    pair.split(":")
    for pair in """addr:address amt:amount arg:argument args:arguments arr:array avg:average
    bal:balance buf:buffer calc:calculate cfg:configuration config:configuration ctx:context
    curr:current dest:destination dst:destination id:ID ids:IDs idx:index impl:implementation
    info:information len:length max:maximum min:minimum msg:message num:number op:operation
    ops:operations param:parameter params:parameters prev:previous ptr:pointer qty:quantity
    sig:signature src:source str:string tx:transaction txs:transactions usr:user val:value
    exec:execute init:initialize""".split()
)
_ACRONYM = re.compile(
    r"ur[il]|eth|weth|nft|usd[ct]?|dao|lp|ltv|ap[ry]|twap|abi|uuid|ipfs|json|rlp|ecdsa|dai|l[12]|v\d|x\d+"
    r"|(?:erc|eip)\d*"
)
_ADJECTIVES = frozenset(
    """active inactive valid invalid empty open ready eligible live zero available full final
    complete pending due safe healthy equal negative positive supported allowed trusted known
    expired exceeded authorized unauthorized unsupported unknown insufficient incorrect unexpected
    nonexistent missing wrong malformed outdated stale solvent public claimable transferable
    misordered unavailable uninitialized unsafe unreachable
    crosschain forbidden""".split()
)
_NO_ARTICLE = frozenset("all any each every no many multiple ETH ether".split())


def name_words(identifier: str) -> list[str]:
    """The words as prose has them: `_maxTokenId` gives maximum, token, ID."""
    words: list[str] = []
    for word in split_identifier(identifier):
        lower = word.lower()
        if words and len(words[-1]) == 1 and words[-1].isalpha() and word.isalpha():
            # A lone letter belongs to the next word: aToken, eMode.
            words[-1] += word[0].upper() + word[1:]
            continue
        words.append(lower.upper() if _ACRONYM.fullmatch(lower) else ABBREVIATIONS.get(lower, word))
    return words


def without_interface_prefix(name: str) -> str:
    return re.sub(r"^I(?=[A-Z]\w)|(?<=.)Interface$", "", name)


def with_usual_case(sentence: str) -> str:
    """Acronyms in capitals and abbreviations in lower case, as `name_words` has them."""

    def recased(match: re.Match[str]) -> str:
        lower = match[0].lower()
        usual = name_words(lower)[:1] if match[0][0] != "`" and match.start() else []
        if usual and usual[0] != lower:
            return usual[0] if usual[0].lower() == lower else lower
        return match[0]

    return re.sub(r"`[^`]*`|[A-Za-z]+\d*", recased, sentence)


def is_adjective(word: str) -> bool:
    by_ending = re.fullmatch(r"\w{3,}(?<!vari)able|\w{3,}(?<!e)ed", word)
    return word in _ADJECTIVES or word in VERB_OF_PARTICIPLE or bool(by_ending)


def is_plural(words: Sequence[str]) -> bool:
    """By the last word before any preposition."""
    end = next((i for i, word in enumerate(words) if i and word in PREPOSITIONS), len(words))
    plural = re.fullmatch(r".+(?<![sui])s", words[end - 1])
    return "and" in words[:end] or (bool(plural) and words[end - 1] != "alias")


def noun_phrase(words: Sequence[str]) -> str:
    """`amount for liquidity` becomes "the amount for the liquidity"."""
    if len(words) > 1 and words[0] == "number" and words[1] != "of":
        return "the number of " + " ".join(words[1:])
    parts = [] if words[0] in _NO_ARTICLE or words[0] in PREPOSITIONS else ["the"]
    for index, word in enumerate(words):
        parts.append(word)
        following = words[index + 1] if index + 1 < len(words) else "all"
        counts = index and words[index - 1] == "number"
        if (
            word in PREPOSITIONS - {"by", "in", "as"}
            and following not in _NO_ARTICLE
            and not counts
        ):
            parts.append("the")
    return " ".join(parts)


def being(words: Sequence[str]) -> str:
    """ "the fee is", "the fees are"."""
    return f"{noun_phrase(words)} {'are' if is_plural(words) else 'is'}"


def indefinite(words: Sequence[str]) -> str:
    if is_plural(words):
        return " ".join(words)
    return ("an " if re.match("[aeio]|u(?![sn][ei]|int)|E|NFT", words[0]) else "a ") + " ".join(
        words
    )


def listed(items: Sequence[str], conjunction: str = "and") -> str:
    return f" {conjunction} ".join(filter(None, [", ".join(items[:-1]), items[-1]]))
