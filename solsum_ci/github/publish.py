"""Posts a plan that a fork's job wrote. Nothing in the plan is taken on trust."""

from collections import defaultdict

from solsum_ci.edits.edit import apply, split_lines
from solsum_ci.edits.proof import changes_only_comments
from solsum_ci.errors import SolsumError
from solsum_ci.github.api import Api
from solsum_ci.github.context import Context
from solsum_ci.github.head import changed_files, current_head
from solsum_ci.github.plan import ReviewPlan, Suggestion
from solsum_ci.github.review import Review
from solsum_ci.rules import RULES
from solsum_ci.source.lexer import code_tokens

_MAX_ITEMS = 2000


def publish(plan: ReviewPlan, context: Context) -> list[str]:
    """Returns what happened."""
    head = context.event.get("workflow_run", {}).get("head_sha")
    if head is None:
        raise SolsumError("`github publish` must run in a workflow started by `workflow_run`.")
    if plan.head_sha != head:
        raise SolsumError("The plan is for another commit than the run that wrote it.")
    if len(plan.suggestions) + len(plan.remarks) > _MAX_ITEMS:
        raise SolsumError(f"The plan has over {_MAX_ITEMS} entries.")
    api = Api(context)
    if current_head(api, plan.number) != head:
        return ["The plan's commit is not the head of its pull request, so nothing was posted."]
    files = changed_files(api, plan.number)
    if any(item.path not in files for item in (*plan.suggestions, *plan.remarks)):
        raise SolsumError("The plan names a file that the pull request does not change.")
    if any(remark.rule not in RULES for remark in plan.remarks):
        raise SolsumError("The plan names a rule that does not exist.")
    by_path = defaultdict(list)
    for suggestion in plan.suggestions:
        by_path[suggestion.path].append(suggestion)
    contents = {path: files[path].content(api) for path in by_path}
    if not all(_is_comment_only(contents[path], own) for path, own in by_path.items()):
        raise SolsumError("The plan holds an edit that is not comment-only. Nothing was posted.")
    review = Review(api, plan, files, contents)
    return [review.post(), *review.notes]


def _is_comment_only(data: bytes, suggestions: list[Suggestion]) -> bool:
    """Each alone and all together, since a maintainer may apply any of them."""
    count = len(split_lines(data))
    splices = [suggestion.splice(data) for suggestion in suggestions]
    if any(s.line + s.removed - 1 > count for s in suggestions):
        return False
    # GitHub ends each line of a suggestion, so the proof must see the same.
    if any(text and text[-1:] != b"\n" and end < len(data) for _, end, text in splices):
        return False
    try:
        data.decode()
        patched = [apply(data, trial) for trial in (*([splice] for splice in splices), splices)]
    except ValueError:
        return False
    # If none changes whether a block comment is open after it, no mix of them hides code.
    return all(changes_only_comments(data, new) for new in patched) and all(
        _in_block_comment(data[:end]) == _in_block_comment(data[:start] + text)
        for start, end, text in splices
    )


def _in_block_comment(data: bytes) -> bool:
    return any(token.startswith(b"/*") for token in code_tokens(data)[-1:])
