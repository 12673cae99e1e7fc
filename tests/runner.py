"""What a developer and a runner do around a job."""

import json
import os
import re
from pathlib import Path

from support import commit, git


def set_event(event):
    Path(os.environ["GITHUB_EVENT_PATH"]).write_text(json.dumps(event))


def push(github, branch, files, head_repository="potter/kiln"):
    """A push to `feature` is a pull request's event."""
    if Path(".git").exists():
        git("checkout", "--quiet", *([] if git("branch", "--list", branch) else ["-b"]), branch)
    sha = commit(files)
    git("push", "--quiet", str(github.remote), branch)
    if branch == "feature":
        set_event(
            {
                "pull_request": {
                    "number": 1,
                    "head": {"sha": sha, "repo": {"full_name": head_repository}},
                }
            }
        )
    return sha


def outputs(path=None):
    text = Path(path or os.environ["GITHUB_OUTPUT"]).read_text()
    blocks = {
        name: value for name, _, value in re.findall(r"(?ms)^([\w-]+)<<(\w+)\n(.*?)\n\2$", text)
    }
    return dict(re.findall(r"(?m)^([\w-]+)=(.*)$", text)) | blocks


def step_summary():
    return Path(os.environ["GITHUB_STEP_SUMMARY"]).read_text()
