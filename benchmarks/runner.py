"""Times the `github` commands on a pull request, against the tests' stand-in for GitHub."""

import json
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path

from git import Repo

from benchmarks.timing import Timing, solsum

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))
_stand_in, _loopback = import_module("fake_github"), import_module("loopback")


def add_function(path: Path, function: str) -> None:
    """At the end of the file's last contract."""
    path.write_text(path.read_text().rstrip().removesuffix("}") + f"\n    {function}\n}}\n")


class Runner:
    def __init__(self, checkout: Path, scratch: Path, change: Callable[[], None]) -> None:
        """Commits the checkout to `main`, and what `change` does to `feature`."""
        self._checkout, self._scratch, self._plan = checkout, scratch, scratch / "plan.json"
        remote, repo = scratch / f"{_stand_in.REPOSITORY}.git", Repo.init(checkout)
        Repo.init(remote, mkdir=True, bare=True)
        for branch in ("main", "feature"):
            repo.git.checkout("-B", branch)
            if branch == "feature":
                change()
            repo.git.add("--all")
            self._head = repo.index.commit(branch).hexsha
            repo.git.push(remote, branch)
        self.github = _stand_in.FakeGitHub(remote)
        # Read now, so that no command waits for it.
        _stand_in.description()

    def review(self, cache: Path | None = None) -> Timing:
        event = {"pull_request": {"number": 1, "head": {"sha": self._head}}}
        timing = self.run("review", "--plan", self._plan, event=event, cache=cache)
        return self._posted(timing)

    def publish(self) -> Timing:
        """Posts the plan of the last `review`, as for a fork."""
        self.github.reviews, self.github.comments = [], []
        event = {"workflow_run": {"head_sha": self._head}}
        return self._posted(self.run("publish", self._plan, event=event))

    def run(self, *arguments: object, event: object = None, cache: Path | None = None) -> Timing:
        (self._scratch / "event.json").write_text(json.dumps(event or {}))
        return solsum(
            "github",
            *arguments,
            folder=self._checkout,
            cache=cache,
            GITHUB_API_URL=self.github.url,
            GITHUB_EVENT_PATH=str(self._scratch / "event.json"),
            GITHUB_REF="refs/heads/feature",
            GITHUB_REPOSITORY=_stand_in.REPOSITORY,
            GITHUB_SERVER_URL=str(self._scratch),
            GITHUB_TOKEN="the-token",
            RUNNER_TEMP=str(self._scratch),
        )

    def _posted(self, timing: Timing) -> Timing:
        if not self.github.reviews:
            raise RuntimeError(f"No review was posted:\n{timing.output[-2000:]}")
        return timing


@contextmanager
def pull_request(checkout: Path, change: Callable[[], None]) -> Iterator[Runner]:
    with tempfile.TemporaryDirectory() as scratch:
        runner = Runner(checkout, Path(scratch), change)
        with _loopback.serve(runner.github.respond) as url:
            runner.github.url = url + _stand_in.PREFIX
            yield runner
