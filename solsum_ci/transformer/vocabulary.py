"""The words that the network knows. Any other word, and every identifier, is copied."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable

from solsum_ci.transformer.examples import Example, Voice

PAD, UNKNOWN, END, COPIED = range(4)
_TAGS = ("summary", "param", "return")
_SPECIALS = ["<pad>", "<unknown>", "<end>", "<copied>"]
_OPENERS = [f"<{voice} {tag}>" for voice in Voice for tag in _TAGS]
FIRST_WORD = len(_SPECIALS) + len(_OPENERS)


def opener(tag: str, voice: Voice) -> int:
    """The token that asks the decoder for a sentence."""
    return len(_SPECIALS) + _OPENERS.index(f"<{voice} {tag}>")


class Vocabulary:
    """Lookup ignores case. Each word is stored, and written, in its usual case: ETH, Uniswap."""

    def __init__(self, words: list[str]) -> None:
        self.words = words
        self.ids = {word.lower(): index for index, word in enumerate(words)}

    def __len__(self) -> int:
        return len(self.words)

    @classmethod
    def learn(cls, examples: Iterable[Example], size: int) -> Vocabulary:
        counts: Counter[str] = Counter()
        spellings: dict[str, Counter[str]] = defaultdict(Counter)
        for example in examples:
            counts.update({piece.word.lower() for piece in example.variants[0].pieces})
            written = {token for tokens in example.targets.values() for token in tokens}
            counts.update({token.lower(): 3 for token in written if token[0] != "`"})
            for tokens in example.targets.values():
                for token in tokens[1:]:
                    spellings[token.lower()][token] += 1
        ranked = sorted(counts, key=lambda word: (-counts[word], word))[: size - FIRST_WORD]
        return cls(_SPECIALS + _OPENERS + [_usual_case(word, spellings[word]) for word in ranked])


def _usual_case(word: str, spellings: Counter[str]) -> str:
    if spellings[word] * 2 >= spellings.total() or (spellings.total() < 5 and word.isalpha()):
        return word
    return spellings.most_common(1)[0][0]
