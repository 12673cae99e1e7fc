"""Swaps a stock opening for the one that the repo prefers, where both mean the same."""

import re
from collections import Counter
from functools import cached_property
from itertools import chain

from solsum_ci.english.sentences import capitalized
from solsum_ci.transformer.wording import SUMMARY, RepoWording, Slot

_SYNONYMS = [
    group.split("|")
    for group in (
        "Returns the|Gets the|Retrieves the",
        "Checks if|Checks whether|Returns whether|Returns true if",
        "Emitted when|Event emitted when|An event emitted when|Event triggered when",
        "Thrown when|Thrown if|Error thrown when|Error emitted when|Error when|Raised when",
        "Ensures that|Modifier to ensure that|Modifier that ensures that|Requires that",
    )
]
_VALUE, _BARE_VALUE = "a value with an article", "a value without"
_FEWEST_USES = 3


class Phrasing:
    def __init__(self, wording: RepoWording) -> None:
        self._wording = wording

    def adapt(self, text: str, slot: Slot) -> str:
        if slot != SUMMARY:
            bare = text.removeprefix("The ")
            is_habit = self._prevails(_BARE_VALUE, over=_VALUE) and " " in bare and bare[0] != "`"
            return capitalized(bare) if is_habit else text
        for group in _SYNONYMS:
            if ours := next((each for each in group if text.startswith(f"{each} ")), ""):
                theirs = max(group, key=lambda each: self._openings[each.lower()])
                if self._prevails(theirs.lower(), over=ours.lower()):
                    return theirs + text.removeprefix(ours)
        return text

    def _prevails(self, opening: str, over: str) -> bool:
        return self._openings[opening] >= max(_FEWEST_USES, 1.5 * self._openings[over])

    @cached_property
    def _openings(self) -> Counter[str]:
        pattern = re.compile(f"({'|'.join(chain(*_SYNONYMS))}) ", re.IGNORECASE)
        uses = Counter[str]()
        for sentences in self._wording.sentences.values():
            for slot, text in sentences.items():
                if slot != SUMMARY:
                    uses[_VALUE if re.match(r"(?i)(?:the|an?) ", text) else _BARE_VALUE] += 1
                elif match := pattern.match(text):
                    uses[match[1].lower()] += 1
        return uses
