"""Describes a function for a reader who does not program, in the six parts of SMTranslator."""

import re
from collections.abc import Mapping

from solsum_ci.analysis.call_graph import CallGraph
from solsum_ci.english.phrases import listed
from solsum_ci.facts import Facts
from solsum_ci.resources import render
from solsum_ci.source.declarations import Declaration
from solsum_ci.source.inheritance import Docs
from solsum_ci.source.natspec import prose, summary_of
from solsum_ci.transformer.wording import SUMMARY, Slot, slot_value
from solsum_ci.writing.fact_sentences import caller_phrase, condition_phrase
from solsum_ci.writing.planning import texts_by_slot
from solsum_ci.writing.questions import Question, Sentence

_COMPARISONS = {
    "==": "is",
    "!=": "is not",
    ">": "is more than",
    "<": "is less than",
    ">=": "is at least",
    "<=": "is at most",
}
_IN_WORDS = {
    "address(0)": "the zero address",
    "0": "zero",
    "msg.sender": "the caller",
    "msg.value": "the ether sent",
    "block.timestamp": "the current time",
    "block.number": "the current block number",
    "address(this)": "this contract",
}


def written_texts(docs: Docs) -> dict[Slot, str]:
    """What the comments say, own or inherited."""
    texts = texts_by_slot(docs, "param") | texts_by_slot(docs, "return")
    summary = prose(summary_of(docs.tags))
    # A bare reference tells such a reader nothing.
    texts[SUMMARY] = (
        "" if summary.startswith("See {") else re.split(r"(?<=[a-z`}]\.) (?=[A-Z])", summary)[0]
    )
    return {slot: text for slot, text in texts.items() if text}


def questions_for(function: Declaration) -> list[Question]:
    slots = [SUMMARY, *(Slot("param", index) for index, p in enumerate(function.params) if p.name)]
    slots += [Slot("return", index) for index in range(len(function.returns))]
    return [Question(function, slot, slot_value(function, slot)) for slot in slots]


def explain(
    function: Declaration,
    title: str,
    docs: Docs,
    generated: Mapping[Question, Sentence],
    graph: CallGraph,
) -> str:
    written, facts = written_texts(docs), graph.facts.get(function)

    def said(question: Question) -> str:
        if question.slot in written:
            return written[question.slot].rstrip(".") + "."
        return f"{generated[question].text}. (generated)"

    summary, *values = questions_for(function)
    return render(
        "explain.txt.jinja",
        title=title,
        function=function,
        summary=said(summary),
        inputs=[(q.value.name, said(q)) for q in values if q.slot.tag == "param"],
        returns=[(q.value.name, said(q)) for q in values if q.slot.tag == "return"],
        facts=facts,
        guards=[caller_phrase(group) for group in facts.guards] if facts else [],
        refusals=_refusals(facts) if facts else [],
        callers=sorted(caller.label for caller in graph.callers(function)),
        tree=graph.tree(function),
        names=lambda items: listed([f"`{item}`" for item in items]),
    )


def _refusals(facts: Facts) -> list[str]:
    return [
        _in_words(revert.condition) + f" ({revert.error})" * bool(revert.error)
        for revert in facts.reverts
        if revert.condition and not revert.on_caller
    ]


def _in_words(condition: str) -> str:
    comparison = re.fullmatch(r"(\S+) ([=!<>]=|[<>]) (\S+)", condition)
    if not comparison:
        return condition_phrase(condition)
    left, right = (_IN_WORDS.get(side, f"`{side}`") for side in (comparison[1], comparison[3]))
    return f"{left} {_COMPARISONS[comparison[2]]} {right}"
