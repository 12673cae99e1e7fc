"""What the runner tells us through the standard `GITHUB_*` variables, and how we answer it."""

import json
import os
import re
import secrets
import tempfile
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from solsum_ci.errors import SolsumError

_MAX_SUMMARY_CHARACTERS = 200_000


@dataclass
class Context:
    repository: str
    api_url: str
    server_url: str
    event: dict[str, Any]
    token: str = field(repr=False)

    @classmethod
    def from_environment(cls) -> "Context":
        """Takes the token out of the environment, so that no child process inherits it."""
        tokens = [os.environ.pop(name, "") for name in ("GITHUB_TOKEN", "GH_TOKEN")]
        repository = os.environ.get("GITHUB_REPOSITORY", "")
        if not re.fullmatch(r"[\w.-]+/[\w.-]+", repository):
            raise SolsumError("GITHUB_REPOSITORY must be set to OWNER/REPO, as it is on a runner.")
        path = os.environ.get("GITHUB_EVENT_PATH")
        try:
            event = json.loads(Path(path).read_bytes()) if path else {}
        except (OSError, ValueError) as error:
            raise SolsumError(f"GITHUB_EVENT_PATH cannot be read: {error}") from error
        return cls(
            repository,
            os.environ.get("GITHUB_API_URL", "https://api.github.com").rstrip("/"),
            os.environ.get("GITHUB_SERVER_URL", "https://github.com").rstrip("/"),
            event,
            (tokens[0] or tokens[1]).strip(),
        )

    @property
    def pull_request(self) -> dict[str, Any] | None:
        return self.event.get("pull_request")

    @property
    def is_from_fork(self) -> bool:
        head = (self.pull_request or {}).get("head", {})
        return bool((head.get("repo") or {}).get("full_name", self.repository) != self.repository)


def new_output_folder() -> Path:
    return Path(tempfile.mkdtemp(prefix="solsum-", dir=os.environ.get("RUNNER_TEMP")))


def set_outputs(outputs: dict[str, object]) -> None:
    end = secrets.token_hex(8)
    _append("GITHUB_OUTPUT", "".join(f"{k}<<{end}\n{v}\n{end}\n" for k, v in outputs.items()))


def add_step_summary(markdown: str) -> None:
    _append("GITHUB_STEP_SUMMARY", markdown[:_MAX_SUMMARY_CHARACTERS] + "\n")


def _append(variable: str, text: str) -> None:
    if path := os.environ.get(variable):
        with open(path, "a", encoding="utf-8", errors="replace") as stream:
            stream.write(text)
