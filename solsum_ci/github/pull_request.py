"""Keeps one branch and one pull request with the edits. The work tree and index stay untouched."""

import base64
import os
import tempfile
from collections.abc import Mapping
from io import BytesIO
from pathlib import Path

from git import GitCommandError, Repo
from gitdb import IStream
from github import GithubException
from github.PullRequest import PullRequest

from solsum_ci.edits.proof import changes_only_comments
from solsum_ci.errors import SolsumError
from solsum_ci.github.api import Api
from solsum_ci.github.context import Context

TITLE = "Complete the NatSpec"
_NAME, _EMAIL = "solsum-ci", "solsum-ci@users.noreply.invalid"
_PERMISSIONS = (
    'Give the job `contents: write` and `pull-requests: write`, and turn on "Allow GitHub Actions '
    'to create and approve pull requests" under Settings > Actions > General.'
)


class Checkout:
    def __init__(self, top: Path) -> None:
        self.repo = Repo(top)
        self.head = self.repo.head.commit

    def committed(self, name: str) -> bytes | None:
        try:
            data: bytes = (self.head.tree / name).data_stream.read()
        except KeyError:
            return None
        return data

    def tree_with(self, patched: Mapping[str, bytes]) -> str:
        """Built in an index of our own, and with no filter or hook of the repo's."""
        with tempfile.TemporaryDirectory() as folder:
            own = {"GIT_INDEX_FILE": os.path.join(folder, "index")}
            self.repo.git.read_tree(self.head.hexsha, env=own)
            for name, data in patched.items():
                if not changes_only_comments(self.committed(name) or b"", data):
                    raise SolsumError(f"The edit of {name} would change code. Nothing was pushed.")
                blob = self.repo.odb.store(IStream(b"blob", len(data), BytesIO(data)))
                mode = f"{(self.head.tree / name).mode:o}"
                self.repo.git.update_index("--cacheinfo", mode, blob.hexsha.decode(), name, env=own)
            return str(self.repo.git.write_tree(env=own))

    def push(self, tree: str, branch: str, expected: str, context: Context) -> None:
        identity = {
            f"GIT_{role}_{part}": value
            for role in ("AUTHOR", "COMMITTER")
            for part, value in (("NAME", _NAME), ("EMAIL", _EMAIL))
        }
        commit = self.repo.git.commit_tree(
            tree, "--no-gpg-sign", p=self.head.hexsha, m=TITLE, env=identity
        )
        credentials = base64.b64encode(f"x-access-token:{context.token}".encode()).decode()
        # In this process's environment alone; the empty value drops a header that checkout left.
        header = f"http.{context.server_url}/.extraheader"
        secret = {"GIT_CONFIG_COUNT": "2", "GIT_TERMINAL_PROMPT": "0"}
        for index, value in enumerate(("", f"Authorization: Basic {credentials}")):
            secret |= {f"GIT_CONFIG_KEY_{index}": header, f"GIT_CONFIG_VALUE_{index}": value}
        lease = f"--force-with-lease=refs/heads/{branch}:{expected}"
        url = f"{context.server_url}/{context.repository}.git"
        try:
            self.repo.git.push(
                "--no-verify", lease, url, f"{commit}:refs/heads/{branch}", env=secret
            )
        except GitCommandError as error:
            reason = " ".join(str(error.stderr).split())
            remedy = (
                "Someone pushed meanwhile."
                if "stale info" in reason
                else "Give the job `contents: write`."
            )
            raise SolsumError(f"Cannot push {branch}: {reason}. {remedy}") from None


def update_pull_request(
    context: Context,
    checkout: Checkout,
    patched: Mapping[str, bytes],
    body: str,
    branch: str,
    base: str,
) -> tuple[str, str]:
    """Returns what happened, and the pull request's URL if one is open."""
    api = Api(context)
    with api.attempt("list the pull requests", _PERMISSIONS):
        head = f"{context.repository.partition('/')[0]}:{branch}"
        pull: PullRequest | None = next(iter(api.repo.get_pulls(state="open", head=head)), None)
        try:
            tip = api.repo.get_branch(branch).commit._rawData
        except GithubException as error:
            if error.status != 404:
                raise
            tip = None
    # We only ever put one commit on the base, so the tip tells whether a person has added to it.
    if tip and {tip["commit"][role]["email"] for role in ("author", "committer")} != {_EMAIL}:
        happened = f"{branch} has a person's commits, so it was left alone. Merge or delete it."
        return happened, pull.html_url if pull else ""
    if not patched:
        if pull:
            with api.attempt("close the pull request", _PERMISSIONS):
                pull.edit(state="closed")
        return "Nothing is left to write" + ", so the pull request was closed" * bool(
            pull
        ) + ".", ""
    tree = checkout.tree_with(patched)
    if not tip or tip["commit"]["tree"]["sha"] != tree:
        checkout.push(tree, branch, tip["sha"] if tip else "", context)
    with api.attempt("open or update the pull request", _PERMISSIONS):
        if pull is None:
            pull = api.repo.create_pull(base, branch, title=TITLE, body=body)
            return "Opened a pull request.", pull.html_url
        if pull.body != body:
            pull.edit(body=body)
        return "The pull request is up to date.", pull.html_url
