"""The calls that we make to GitHub, through PyGithub."""

import base64
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from github import Auth, Github, GithubException, GithubRetry, RateLimitExceededException
from requests import RequestException

from solsum_ci.errors import SolsumError
from solsum_ci.github.context import Context

_THREADS = """
query($owner: String!, $name: String!, $number: Int!, $after: String) {
  repository(owner: $owner, name: $name) { pullRequest(number: $number) {
    reviewThreads(first: 100, after: $after) {
      pageInfo { hasNextPage endCursor }
      nodes {
        id isResolved isOutdated resolvedBy { login }
        comments(first: 1) { nodes { body viewerDidAuthor author { login } } }
      }
    }
  } }
}"""
_LONGEST_WAIT = 90


class Forbidden(SolsumError):
    """The token may not do this."""


class Uncertain(SolsumError):
    """The request may or may not have taken effect."""


class Thread(NamedTuple):
    id: str
    body: str
    is_resolved: bool
    is_outdated: bool
    resolved_by_us: bool


class Api:
    def __init__(self, context: Context) -> None:
        if not context.token:
            raise SolsumError("GITHUB_TOKEN is not set. Pass the workflow's token through `env:`.")
        # A write that was answered with 502 may have happened, so only reads are repeated.
        retry = GithubRetry(
            total=3,
            backoff_factor=0.5,
            allowed_methods={"GET"},
            status_forcelist=[429, 500, 502, 503, 504],
            max_rate_limit_wait=_LONGEST_WAIT,
        )
        self._context = context
        self.client = Github(
            auth=Auth.Token(context.token),
            base_url=context.api_url,
            retry=retry,
            per_page=100,
            lazy=True,
            seconds_between_requests=0,
        )
        self.repo = self.client.get_repo(context.repository)

    @contextmanager
    def attempt(self, action: str, remedy: str = "") -> Iterator[None]:
        """Turns what PyGithub and requests raise into a message for users."""
        try:
            yield
        except GithubException as error:
            data = error.data if isinstance(error.data, dict) else {}
            detail = " ".join(f"{data.get('message', '')} {data.get('errors', '')}".split())
            message = f"GitHub answered {error.status} when asked to {action}: {detail}"
            if isinstance(error, RateLimitExceededException) or error.status == 429:
                raise SolsumError(f"{message}. That is a rate limit: run the job later.") from None
            if error.status in (403, 404):
                raise Forbidden(f"{message}. {remedy}".strip()) from None
            raise (Uncertain if error.status >= 500 else SolsumError)(message) from None
        except RequestException as error:
            reason = str(error).replace(self._context.token, "***")
            raise Uncertain(f"GitHub did not answer when asked to {action}: {reason}") from None

    def blob(self, sha: str) -> bytes:
        with self.attempt("read a file", "Give the job `contents: read`."):
            return base64.b64decode(self.repo.get_git_blob(sha).content)

    def threads(self, number: int) -> list[Thread]:
        """The review threads that our token started."""
        owner, name = self._context.repository.split("/")
        variables: dict[str, Any] = {"owner": owner, "name": name, "number": number, "after": None}
        threads = []
        while True:
            page = self._graphql(_THREADS, variables)["repository"]["pullRequest"]["reviewThreads"]
            for node in page["nodes"]:
                for first in (c for c in node["comments"]["nodes"] if c["viewerDidAuthor"]):
                    ours = _login(node["resolvedBy"]) in ("", _login(first["author"]))
                    threads.append(
                        Thread(
                            node["id"], first["body"], node["isResolved"], node["isOutdated"], ours
                        )
                    )
            if not page["pageInfo"]["hasNextPage"]:
                return threads
            variables["after"] = page["pageInfo"]["endCursor"]

    def resolve(self, threads: list[Thread]) -> None:
        """All in one request."""
        variables = {f"t{index}": thread.id for index, thread in enumerate(threads)}
        declared = ", ".join(f"${name}: ID!" for name in variables)
        fields = (
            f"{n}: resolveReviewThread(input: {{threadId: ${n}}}) {{ clientMutationId }}"
            for n in variables
        )
        self._graphql(f"mutation({declared}) {{ {' '.join(fields)} }}", variables)

    def _graphql(self, query: str, variables: dict[str, Any]) -> Any:
        with self.attempt("work on review threads"):
            return self.client.requester.graphql_query(query, variables)[1]["data"]


def _login(user: dict[str, str] | None) -> str:
    return (user or {}).get("login", "").removesuffix("[bot]")
