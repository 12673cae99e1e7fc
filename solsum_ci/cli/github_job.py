"""One run on a GitHub runner, from the arguments to the outputs."""

import argparse
import os
from collections.abc import Mapping
from pathlib import Path

from solsum_ci.changes import FileChange
from solsum_ci.checking.baseline import hide_baselined
from solsum_ci.checking.deep import add_stale_docs
from solsum_ci.checking.engine import check
from solsum_ci.checking.findings import Report, relative
from solsum_ci.checking.investigation import Investigation
from solsum_ci.checking.workspace import Workspace
from solsum_ci.cli.toolchain import toolchain
from solsum_ci.cli.writer import writer
from solsum_ci.errors import SolsumError
from solsum_ci.git import work_tree
from solsum_ci.github.api import Api, Forbidden
from solsum_ci.github.context import Context, add_step_summary, new_output_folder, set_outputs
from solsum_ci.github.head import changed_files
from solsum_ci.github.markdown import page
from solsum_ci.github.plan import load_plan, make_plan
from solsum_ci.github.publish import publish
from solsum_ci.github.review import Review
from solsum_ci.output import github, sarif
from solsum_ci.output.edits import caveat_lines
from solsum_ci.output.progress import progress
from solsum_ci.output.summary import printable, summary_lines, without_facts_lines
from solsum_ci.writing.draft import Edit, patched_files
from solsum_ci.writing.fixer import Fixer
from solsum_ci.writing.result import Result

_FROM_A_FORK = (
    "A fork's token is read-only, so no review was posted. The suggestions are in the patch; to "
    "have them posted, add a `publish` workflow."
)
_FINDINGS_IN_SUMMARY = 100


def publish_plan(path: Path, context: Context) -> int:
    for line in publish(load_plan(path), context):
        print(printable(line))
    return 0


class Job:
    def __init__(self, arguments: argparse.Namespace, context: Context) -> None:
        self._arguments, self._context = arguments, context
        self._workspace = Workspace.around(arguments.paths, arguments.preset)
        self._top = work_tree(self._workspace.config.root) or self._workspace.config.root
        self._folder = new_output_folder()
        self._report = Report()
        self._notes: list[str] = []
        self._patch = ""
        self._outputs: dict[str, object] = {"comments": 0, "pr-url": "", "patch": "", "plan": ""}

    def run(self) -> int:
        arguments = self._arguments
        paths = self._workspace.find(arguments.paths, arguments.force_exclude)
        try:
            if arguments.mode == "pr":
                self._pull_request(paths)
            elif arguments.mode == "review" and self._context.pull_request:
                self._review(
                    paths,
                    self._context.pull_request["number"],
                    self._context.pull_request["head"]["sha"],
                )
            else:
                self._check(dict.fromkeys(paths))
        except SolsumError as error:
            self._finish(str(error))
            raise
        self._finish()
        failing = {"findings": ("error", "warning"), "errors": ("error",), "never": ()}
        return int(any(f.severity in failing[arguments.fail_on] for f in self._report.findings))

    def _check(
        self,
        contents: Mapping[Path, bytes | None],
        changes: Mapping[Path, FileChange] | None = None,
    ) -> None:
        """A file's content, where given, takes the place of what is on disk."""
        self._workspace = self._workspace.with_contents(
            {p: d for p, d in contents.items() if d is not None}
        )
        targets = self._workspace.targets(list(contents))
        self._report = check(targets, changes)
        if self._arguments.deep:
            with progress() as show:
                tools = toolchain(self._arguments, in_ci=True)
                study = Investigation(self._workspace.surroundings(targets), tools, show)
                add_stale_docs(self._report, study, targets, changes)
            self._notes += without_facts_lines(study.missing)
        if not self._arguments.no_baseline:
            hide_baselined(self._report)

    def _write(self, cap: int = 0) -> tuple[Result, int]:
        """The edits, and how many more the cap holds back."""
        with progress() as show:
            chosen = writer(self._arguments, show, in_ci=True)
            result = Fixer(self._workspace, self._report, chosen).fix()
            count = len(result.edits)
            if cap:
                first = {id(edit) for edit in sorted(result.edits, key=_inheritance_depth)[:cap]}
                result.edits = [edit for edit in result.edits if id(edit) in first]
            held_back = count - len(result.edits)
            result.drop_what_breaks(chosen.toolchain)
        self._notes += caveat_lines(result)
        self._outputs["comments"] = len(result.edits)
        self._patch = "".join(result.diff(self._top))
        if self._patch:
            self._outputs["patch"] = self._folder / "natspec.patch"
            (self._folder / "natspec.patch").write_bytes(
                self._patch.encode(errors="surrogateescape")
            )
        return result, held_back

    def _review(self, paths: list[Path], number: int, head: str) -> None:
        api, arguments = Api(self._context), self._arguments
        files = changed_files(api, number)
        names = {
            p: name
            for p in paths
            if (name := relative(p, self._top)) in files and not p.is_symlink()
        }
        contents = {name: files[name].content(api, path) for path, name in names.items()}
        changes = {path: files[name].change for path, name in names.items()}
        self._check({path: contents[name] for path, name in names.items()}, changes)
        result, _ = self._write()
        scope = " ".join(
            relative(path.absolute(), self._top) for path in arguments.paths or [Path()]
        )
        plan = make_plan(result, result.after(written=False), self._top, number, head, scope)
        self._outputs["plan"] = path = arguments.plan or self._folder / "plan.json"
        plan.save(path)
        review = Review(api, plan, files, contents)
        try:
            self._notes += [review.post(), *review.notes]
        except Forbidden as error:
            self._notes.append(
                _FROM_A_FORK if self._context.is_from_fork else f"No review was posted. {error}"
            )

    def _pull_request(self, paths: list[Path]) -> None:
        from solsum_ci.github.description import describe
        from solsum_ci.github.pull_request import Checkout, update_pull_request

        arguments, ref = self._arguments, os.environ.get("GITHUB_REF", "")
        base = arguments.base or (
            ref.removeprefix("refs/heads/") if ref.startswith("refs/heads/") else ""
        )
        if not base or self._context.pull_request or work_tree(self._top) is None:
            raise SolsumError(
                "`github pr` must run on a checkout of a branch: on a push, a schedule or by hand."
            )
        if base == arguments.branch:
            self._notes.append("This is our own branch, so there is nothing to open.")
            return self._check(dict.fromkeys(paths))
        checkout = Checkout(self._top)
        # Going by the commit keeps whatever else is in the work tree out of the pull request.
        committed = {
            p: checkout.committed(relative(p, self._top)) for p in paths if not p.is_symlink()
        }
        self._check({path: data for path, data in committed.items() if data is not None})
        result, held_back = self._write(arguments.max_comments)
        patched = {
            relative(t.path, self._top): data for t, data in patched_files(result.edits).items()
        }
        body = describe(result, result.after(written=False), held_back)
        happened, self._outputs["pr-url"] = update_pull_request(
            self._context, checkout, patched, body, arguments.branch, base
        )
        self._notes.append(happened)
        return None

    def _finish(self, *failure: str) -> None:
        report = self._report
        if report.files or not failure:
            github.write(report)
        for note in dict.fromkeys(self._notes):
            github.notice(note)
        (self._folder / "natspec.sarif").write_text(sarif.document(report), "utf-8")
        set_outputs(
            self._outputs
            | {
                "findings": len(report.findings),
                "errors": sum(finding.severity == "error" for finding in report.findings),
                "coverage": report.percent,
                "sarif": self._folder / "natspec.sarif",
            }
        )
        rows = [
            (
                f"{relative(f.target.path, self._top)}:{f.position[0]}",
                f.label,
                f.rule.id,
                f.fault.message,
            )
            for f in report.findings[:_FINDINGS_IN_SUMMARY]
        ]
        lines = [
            *failure,
            *(summary_lines(report) if report.files or not failure else []),
            *dict.fromkeys(self._notes),
        ]
        more, patch = (
            len(report.findings) - len(rows),
            self._patch if len(self._patch) < 100_000 else "",
        )
        add_step_summary(page("summary", lines=lines, rows=rows, more=more, patch=patch))


def _inheritance_depth(edit: Edit) -> int:
    """Bases come first, so that no `@inheritdoc` is sent before the docs that it refers to."""
    parent = edit.declaration.parent or edit.declaration
    return len(edit.target.inheritance.hierarchy.ancestors(parent))
