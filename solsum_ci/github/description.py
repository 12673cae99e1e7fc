"""The text of the pull request."""

from solsum_ci.analysis.call_graph import CallGraph
from solsum_ci.analysis.graph_formats import mermaid
from solsum_ci.checking.findings import Report
from solsum_ci.github.markdown import page
from solsum_ci.output.edits import changes_bytecode
from solsum_ci.writing.draft import Edit
from solsum_ci.writing.result import Result

_TO_READ_CLOSELY = 10
_FOR_A_PERSON = 20
_GRAPH_SIZES = range(3, 20)


def describe(result: Result, after: Report, held_back: int) -> str:
    def doubt(edit: Edit) -> float:
        return min((s.confidence for s in edit.sentences if s.origin != "facts"), default=1)

    doubtful = [edit for edit in sorted(result.edits, key=doubt) if doubt(edit) < 1]
    with_facts = [edit.declaration for edit in result.edits if "facts" in edit.origins]
    graph = CallGraph(result.analyses)
    # A graph helps where a stated fact comes from some calls down, and is still small.
    drawings = (graph.below(result.analysed(declaration)) for declaration in with_facts)
    edges = max((edges for edges in drawings if len(edges) in _GRAPH_SIZES), key=len, default=[])
    return page(
        "pull_request",
        comments=len(result.edits),
        files=len({edit.target for edit in result.edits}),
        before=result.before,
        after=after,
        held_back=held_back,
        doubtful=[edit.declaration.label[:200] for edit in doubtful[:_TO_READ_CLOSELY]],
        for_a_person=[
            (f.label[:200], f.fault.message[:500]) for f in after.findings if not held_back
        ][:_FOR_A_PERSON],
        graph=mermaid(edges) if edges else "",
        changes_bytecode=changes_bytecode(result),
    )
