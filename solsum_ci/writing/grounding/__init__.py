"""Accepts a sentence of the model's only if it is a known true way to relate the code's names.

A small model's words are mostly right and its relations often wrong ("the key to swap", "when
`account` is deposited"). So the names in a sentence are replaced by symbols, and what is left must
fit a frame that holds for whatever names fill it:

    S  the name that the sentence is about      K  the contract      O  the function's object
    P  a parameter that selects something       A  an amount         R  a recipient    F  a source
"""

import re

from solsum_ci.transformer.wording import SUMMARY
from solsum_ci.writing.grounding.summaries import function_frames, other_frames
from solsum_ci.writing.grounding.symbols import spelt_out, with_symbols
from solsum_ci.writing.grounding.values import value_frames
from solsum_ci.writing.questions import Question


def is_grounded(text: str, question: Question, deals_in_tokens: bool) -> bool:
    declaration, slot, _ = question
    words = re.sub(r"[\w$]+", lambda match: " ".join(spelt_out(match[0])), text.replace("`", ""))
    if slot != SUMMARY:
        frames = value_frames(question, deals_in_tokens)
    elif declaration.kind == "function":
        frames = function_frames(declaration, deals_in_tokens)
    else:
        frames = other_frames(declaration, deals_in_tokens)
    return any(re.fullmatch(frame, with_symbols(words, symbols)) for frame, symbols in frames)
