"""A pull request's Solidity as it is at its head, whatever commit is checked out."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

from solsum_ci.changes import FileChange, read_patch
from solsum_ci.github.api import Api

READ_PERMISSION = "Give the job `pull-requests: write`, or at least `pull-requests: read`."


@dataclass
class ChangedFile:
    name: str
    sha: str
    change: FileChange

    def content(self, api: Api, checked_out: Path | None = None) -> bytes:
        """The usual checkout is a merge commit, whose lines need not be the head's."""
        local = checked_out.read_bytes() if checked_out and checked_out.is_file() else b""
        blob = b"blob %d\0%b" % (len(local), local)
        return local if hashlib.sha1(blob).hexdigest() == self.sha else api.blob(self.sha)


def changed_files(api: Api, number: int) -> dict[str, ChangedFile]:
    with api.attempt("list the pull request's files", READ_PERMISSION):
        entries = [file._rawData for file in api.repo.get_pull(number).get_files()]
    return {
        entry["filename"]: ChangedFile(entry["filename"], entry["sha"], _change(entry))
        for entry in entries
        if entry["filename"].endswith(".sol")
        and entry["status"] != "removed"
        and (
            entry.get("patch")
            or entry["changes"]
            or entry["status"] not in ("renamed", "unchanged")
        )
    }


def current_head(api: Api, number: int) -> str:
    with api.attempt("read the pull request", READ_PERMISSION):
        return api.repo.get_pull(number).head.sha


def _change(entry: dict[str, str]) -> FileChange:
    """GitHub leaves out a patch that is too large. Then all may have changed, with no anchors."""
    return read_patch(entry["patch"]) if entry.get("patch") else FileChange(whole=True)
