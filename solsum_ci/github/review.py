"""Posts a plan as one review, and never the same thing twice."""

import hashlib
import re
import time
from collections.abc import Mapping
from typing import Any

from github.PullRequest import ReviewComment

from solsum_ci.edits.edit import split_lines
from solsum_ci.errors import SolsumError
from solsum_ci.github.api import Api, Thread, Uncertain
from solsum_ci.github.head import READ_PERMISSION, ChangedFile, current_head
from solsum_ci.github.markdown import page
from solsum_ci.github.plan import Item, Remark, ReviewPlan, Suggestion

MAX_COMMENTS = 30
_MAX_BODY = 60_000
_MAX_LISTED = 40
_WRITE_PERMISSION = "Give the job `pull-requests: write` under `permissions:`."
_SETTLING_SECONDS = 2


class Review:
    def __init__(
        self,
        api: Api,
        plan: ReviewPlan,
        files: Mapping[str, ChangedFile],
        contents: Mapping[str, bytes],
    ) -> None:
        self._api, self._plan, self._files, self._contents = api, plan, files, contents
        self._pull = api.repo.get_pull(plan.number)
        self._scope = hashlib.sha256(plan.scope.encode()).hexdigest()[:8]
        self._items: list[Item] = [*plan.suggestions, *plan.remarks]
        self.notes: list[str] = []

    def post(self) -> str:
        """Returns what happened, in a sentence."""
        if current_head(self._api, self._plan.number) != self._plan.head_sha:
            return "The pull request has a newer commit, so nothing was posted. Its own run will."
        in_reviews = self._marks_in_reviews()
        standing = self._tidy_threads() if in_reviews else set()
        if self._plan.head_sha in in_reviews:
            return "This commit has its review already."
        comments: list[ReviewComment] = []
        listed = []
        for item in (item for item in self._items if item.fingerprint not in standing):
            comment = self._comment(item)
            if comment and len(comments) < MAX_COMMENTS:
                comments.append(comment)
            else:
                listed.append(item)
        if not comments and all(item.fingerprint in in_reviews for item in listed):
            return "There is nothing new to post."
        try:
            with self._api.attempt("post the review", _WRITE_PERMISSION):
                commit = self._api.repo.get_commit(self._plan.head_sha)
                self._pull.create_review(commit, self._body(comments, listed), "COMMENT", comments)
        except Uncertain as error:
            time.sleep(_SETTLING_SECONDS)
            if self._plan.head_sha not in self._marks_in_reviews():
                raise SolsumError(f"{error}. The review is not there: run the job again.") from None
        return f"Posted a review: {len(comments)} on the lines, {len(listed)} in its body."

    def _mark(self, *marks: str) -> str:
        return f"<!-- solsum-ci {self._scope} {' '.join(marks)} -->"

    def _marks(self, body: str) -> list[str]:
        """Only at the very start, where quoted source text cannot be."""
        match = re.match(rf"<!-- solsum-ci {self._scope} ([0-9a-f ]+) -->", body or "")
        return match[1].split() if match else []

    def _marks_in_reviews(self) -> set[str]:
        with self._api.attempt("list the reviews", READ_PERMISSION):
            return {
                mark for review in self._pull.get_reviews() for mark in self._marks(review.body)
            }

    def _tidy_threads(self) -> set[str]:
        """Resolves our threads that no longer apply. Returns what must not be posted again."""
        try:
            threads = [t for t in self._api.threads(self._plan.number) if self._marks(t.body)]
        except SolsumError as error:
            self.notes.append(f"Old suggestions were left open. {error}")
            with self._api.attempt("list the review comments", READ_PERMISSION):
                return {
                    m
                    for comment in self._pull.get_review_comments()
                    for m in self._marks(comment.body)
                }
        wanted = {item.fingerprint for item in self._items}
        standing, stale = set[str](), list[Thread]()
        for thread in threads:
            mark = self._marks(thread.body)[0]
            if thread.is_resolved:
                standing |= set() if thread.resolved_by_us else {mark}
            elif thread.is_outdated or mark not in wanted:
                stale.append(thread)
            else:
                standing.add(mark)
        try:
            if stale:
                self._api.resolve(stale)
        except SolsumError as error:
            self.notes.append(f"Old suggestions were left open. {error}")
        return standing

    def _comment(self, item: Item) -> ReviewComment | None:
        """None where the diff offers no line to hang it on."""
        first = last = item.line
        values: dict[str, Any] = {"mark": self._mark(item.fingerprint), "item": item}
        hunks = self._files[item.path].change.hunks if item.path in self._files else []
        if isinstance(item, Suggestion):
            lines, replacement = split_lines(self._contents[item.path]), item.text
            # A suggestion replaces its lines, so an insertion must repeat a line beside it.
            if item.removed:
                last = first + item.removed - 1
            elif first <= len(lines) and any(first in hunk for hunk in hunks):
                replacement += lines[first - 1].decode()
            elif 1 < first <= len(lines) + 1:
                first = last = first - 1
                replacement = lines[first - 1].decode() + replacement
            values["replacement"] = replacement
        body = page("remark" if isinstance(item, Remark) else "suggestion", **values)
        if len(body) > _MAX_BODY or not any(first in hunk and last in hunk for hunk in hunks):
            return None
        comment = ReviewComment(path=item.path, body=body, line=last, side="RIGHT")
        if first < last:
            comment.update({"start_line": first, "start_side": "RIGHT"})
        return comment

    def _body(self, comments: list[ReviewComment], listed: list[Item]) -> str:
        shown = listed[:_MAX_LISTED]
        mark = self._mark(self._plan.head_sha, *(item.fingerprint for item in listed[:1000]))
        while True:
            values = {
                "plan": self._plan,
                "comments": len(comments),
                "more": len(listed) - len(shown),
            }
            body = page("review", mark=mark, listed=shown, **values)
            if len(body) <= _MAX_BODY or not shown:
                return body
            shown = shown[: len(shown) // 2]
