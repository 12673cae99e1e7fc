"""`--writer llm`. Whatever the endpoint fails to answer goes to the built-in writer."""

import json
import sys
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

from solsum_ci.analysis.call_graph import CallGraph
from solsum_ci.checking.investigation import Investigation
from solsum_ci.english.sentences import capitalized, first_sentence, in_third_person
from solsum_ci.source.declarations import Declaration
from solsum_ci.transformer.code_index import CodeIndex
from solsum_ci.transformer.wording import SUMMARY, RepoWording
from solsum_ci.writing.llm.client import Client, Endpoint, NoReply
from solsum_ci.writing.llm.prompt import field_name, messages_for, schema_for
from solsum_ci.writing.planning import Plan
from solsum_ci.writing.questions import Question, Sentence
from solsum_ci.writing.scope import scope_of, stems_of
from solsum_ci.writing.verification import is_safe_to_say, stays_with_the_code

_MAX_SENTENCE = 240
_CONFIDENCE = 0.5


@dataclass
class LlmWriter:
    endpoint: Endpoint | None
    """None only prints the prompts."""
    examples: int
    graph_as_image: bool
    progress: Callable[[str], None]

    def __call__(
        self, plans: list[Plan], study: Investigation, code: CodeIndex, wording: RepoWording
    ) -> tuple[dict[Question, Sentence], list[str]]:
        asked = [
            own
            for plan in plans
            if (own := [q for q in plan.questions if q.slot not in plan.copied])
        ]
        bodies = [_implementation(own[0].declaration, study) for own in asked]
        study.analyse(body for body in bodies if body.has_code)
        first = CallGraph(study.analyses)
        study.analyse(callee for body in bodies for _, callee in first.callees(body) if callee)
        graph = CallGraph(study.analyses)
        prompts = [
            messages_for(
                own,
                body,
                wording.neighbours(own[0].declaration)[: self.examples],
                wording,
                graph,
                self.graph_as_image,
            )
            for own, body in zip(asked, bodies, strict=True)
        ]
        if self.endpoint is None:
            for prompt in prompts:
                print(json.dumps(prompt, indent=1), file=sys.stderr)
            return {question: Sentence("", "llm") for own in asked for question in own}, []
        client = Client(self.endpoint)

        def ask(questions: list[Question], prompt: list[Any]) -> dict[str, Any] | NoReply:
            try:
                return client.ask(prompt, schema_for(questions))
            except NoReply as cause:
                return cause

        answers, causes = {}, Counter[str]()
        with ThreadPoolExecutor(self.endpoint.concurrency) as pool:
            replies = zip(asked, bodies, pool.map(ask, asked, prompts), strict=True)
            for done, (questions, body, reply) in enumerate(replies, 1):
                self.progress(f"Asking the LLM: {done} of {len(asked)} comments")
                for question in questions:
                    if isinstance(reply, NoReply):
                        causes[str(reply)] += 1
                    elif text := _verified(
                        reply.get(field_name(*question[:2])), question, body, code
                    ):
                        answers[question] = Sentence(text, "llm", _CONFIDENCE)
                    else:
                        causes["its text failed verification"] += 1
        notes = [
            f"The built-in writer took {n} of the LLM's sentences: {why}."
            for why, n in causes.items()
        ]
        return answers, notes


def _implementation(declaration: Declaration, study: Investigation) -> Declaration:
    """The only body that an interface's function has in the project, else the declaration."""
    bodies = [heir for heir in study.heirs.get(declaration, []) if heir.has_code]
    return bodies[0] if len(bodies) == 1 and not declaration.has_code else declaration


def _verified(reply: object, question: Question, body: Declaration, code: CodeIndex) -> str:
    if not isinstance(reply, str) or len(reply) > 4 * _MAX_SENTENCE:
        return ""
    declaration = question.declaration
    text = first_sentence(reply)
    if question.slot == SUMMARY and declaration.kind == "function":
        text = in_third_person(text)
    names = [mention.text for mention in code.mentions(body) if mention.role != "message"]
    if contract := body.parent:
        names += [
            contract.name,
            *(name for m in contract.members if f"`{(name := m.name)}`" in text),
        ]
    scope = scope_of(declaration, code)
    scope = scope._replace(
        names=scope.names + names, everything=scope.everything | stems_of(*names)
    )
    is_sound = is_safe_to_say(text, question, scope) and stays_with_the_code(text, question, scope)
    return capitalized(text) if is_sound and len(text) <= _MAX_SENTENCE else ""
