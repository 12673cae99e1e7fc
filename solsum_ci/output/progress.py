"""Progress on stderr: one live line on a terminal, else a line for each stage."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager


@contextmanager
def progress() -> Iterator[Callable[[str], None]]:
    if sys.stderr.isatty() and not os.environ.get("NO_COLOR"):
        from rich.console import Console
        from rich.text import Text

        with Console(stderr=True).status("Reading") as status:
            yield lambda text: status.update(Text(text))
        return
    stages = set()

    def log(text: str) -> None:
        if (stage := text.partition(":")[0]) not in stages:
            stages.add(stage)
            print(f"{stage}…", file=sys.stderr)

    yield log
