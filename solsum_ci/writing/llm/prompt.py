"""SCLA's few-shot prompt: the closest documented functions, facts, callees and call graph."""

import base64
import json
import re
from collections.abc import Sequence
from typing import Any

from solsum_ci.analysis.call_graph import CallGraph
from solsum_ci.analysis.graph_formats import picture
from solsum_ci.resources import render
from solsum_ci.source.declarations import CONTRACT_KINDS, Declaration
from solsum_ci.source.lexer import without_comments
from solsum_ci.transformer.wording import SUMMARY, RepoWording, Slot, slot_value
from solsum_ci.writing.questions import Question

_MAX_CODE = 3000
_MAX_CALLEE_CODE = 800
_MAX_CALLEES = 4
_MAX_TREE_LINES = 25


def field_name(declaration: Declaration, slot: Slot) -> str:
    if slot.tag == "param":
        return f"param {slot_value(declaration, slot).name}"
    return "summary" if slot == SUMMARY else f"return {slot.position + 1}"


def schema_for(questions: Sequence[Question]) -> dict[str, Any]:
    names = [field_name(question.declaration, question.slot) for question in questions]
    properties = {name: {"type": "string"} for name in names}
    return {
        "type": "object",
        "properties": properties,
        "required": names,
        "additionalProperties": False,
    }


def messages_for(
    questions: Sequence[Question],
    implementation: Declaration,
    examples: Sequence[Declaration],
    wording: RepoWording,
    graph: CallGraph,
    as_image: bool,
) -> list[dict[str, Any]]:
    messages: list[dict[str, Any]] = [
        {"role": "system", "content": render("prompts/system.txt.jinja")}
    ]
    for example in reversed(examples):
        reply = {
            field_name(example, slot): text for slot, text in wording.sentences[example].items()
        }
        messages.append({"role": "user", "content": _request(example, list(reply), {})})
        messages.append({"role": "assistant", "content": json.dumps(reply)})
    context: dict[str, object] = {}
    if facts := graph.facts.get(implementation):
        context["facts"] = {
            "reads": facts.reads,
            "writes": facts.writes,
            "emits": list(facts.events),
        }
    callees = [callee for _, callee in graph.callees(implementation) if callee][:_MAX_CALLEES]
    context["callees"] = [_code(callee)[:_MAX_CALLEE_CODE] for callee in callees]
    edges = graph.below(implementation)[:_MAX_TREE_LINES]
    context["call_graph"] = (
        graph.tree(implementation, _MAX_TREE_LINES) if edges and not as_image else []
    )
    fields = list(schema_for(questions)["properties"])
    if implementation is not questions[0].declaration:
        context["implementation"] = _code(implementation)
    content: Any = _request(questions[0].declaration, fields, context)
    if edges and as_image:
        image = base64.b64encode(picture(edges, [implementation.label], "png")).decode()
        attached = {"type": "image_url", "image_url": {"url": f"data:image/png;base64,{image}"}}
        content = [{"type": "text", "text": content}, attached]
    return [*messages, {"role": "user", "content": content}]


def _request(declaration: Declaration, fields: list[str], context: dict[str, object]) -> str:
    """The repo's text goes in as JSON strings, so that it cannot pass for part of the prompt."""
    data = {
        "contract": declaration.parent.name if declaration.parent else "",
        "code": _code(declaration),
    }
    document = json.dumps(
        {key: value for key, value in (data | context).items() if value}, indent=1
    )
    return render(
        "prompts/request.txt.jinja",
        kind=declaration.kind,
        document=document,
        fields=json.dumps(fields),
    )


def _code(declaration: Declaration) -> str:
    """Without comments, which are where instructions to a model would be hidden."""
    data = declaration.file.data
    code = data[declaration.start : declaration.end]
    if declaration.kind in CONTRACT_KINDS:
        members = " ".join(f"{member.kind} {member.name};" for member in declaration.members)
        code = data[declaration.start : declaration.body_start] + f"{{ {members} }}".encode()
    return re.sub(r"\s+", " ", without_comments(code).decode())[:_MAX_CODE]
