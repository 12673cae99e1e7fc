"""`fix --interactive`: shows each edit, and asks what to do with it."""

import os
import shlex
import subprocess
import sys
import tempfile
from contextlib import redirect_stdout
from pathlib import Path

from solsum_ci.checking.findings import shown
from solsum_ci.edits.diff import diff_lines
from solsum_ci.edits.edit import apply, whole_lines
from solsum_ci.edits.proof import changes_only_comments
from solsum_ci.errors import SolsumError
from solsum_ci.output.edits import print_diff
from solsum_ci.writing.draft import Edit

_QUESTION = "[a]ccept, [e]dit, [s]kip, accept a[l]l, [q]uit and skip the rest? "


def review_edits(edits: list[Edit]) -> list[Edit]:
    accepted = []
    with redirect_stdout(sys.stderr):
        for index, edit in enumerate(edits):
            answer = ""
            while answer not in ("a", "s", "l", "q"):
                old = edit.target.file.data
                print(f"\n{index + 1}/{len(edits)} {edit.declaration.label}")
                print_diff(diff_lines(shown(edit.target.path), old, [edit.splice]))
                print(_QUESTION, end="", flush=True)
                # The end of the input is a `q`.
                answer = (sys.stdin.readline() or "q").strip().lower()[:1]
                edit = _edited(edit) if answer == "e" else edit
            accepted += [edit] * (answer in "al")
            if answer in "lq":
                return accepted + (edits[index + 1 :] if answer == "l" else [])
    return accepted


def _edited(edit: Edit) -> Edit:
    data, splice = edit.target.file.data, edit.splice
    lines = whole_lines(data, splice)
    editor = shlex.split(os.environ.get("VISUAL") or os.environ.get("EDITOR") or "vi")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "comment.sol")
        path.write_bytes(lines.text)
        try:
            subprocess.run([*editor, str(path)], check=True)
            new = apply(data, [lines._replace(text=path.read_text("utf-8").encode())])
        except (OSError, UnicodeError, subprocess.CalledProcessError) as error:
            raise SolsumError(f"The editor failed: {error}. Nothing was written.") from error
    before, after = data[: splice.start], data[splice.end :]
    if not (changes_only_comments(data, new) and new.startswith(before) and new.endswith(after)):
        print("That would change code, so the text stays as it was.")
        return edit
    text = new[len(before) : len(new) - len(after)]
    if b"\r\n" in splice.text:
        text = text.replace(b"\r\n", b"\n").replace(b"\n", b"\r\n")
    return edit._replace(splice=splice._replace(text=text))
