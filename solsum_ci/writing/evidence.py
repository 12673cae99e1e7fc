"""The facts behind a set of plans."""

from collections.abc import Sequence

from solsum_ci.analysis.analyser import Progress, analyse
from solsum_ci.analysis.compilation import Builder, Toolchain
from solsum_ci.facts import Facts
from solsum_ci.checking.findings import shown
from solsum_ci.checking.workspace import Target
from solsum_ci.source.declarations import Declaration, SourceFile
from solsum_ci.source.overrides import overriders
from solsum_ci.source.project import Project
from solsum_ci.writing.fact_sentences import Statements, worth_saying
from solsum_ci.writing.planning import Plan


class Evidence:
    def __init__(
        self,
        plans: Sequence[Plan],
        context: Sequence[Target],
        toolchain: Toolchain,
        progress: Progress,
    ) -> None:
        self.facts: dict[Declaration, Facts] = {}
        self.missing: dict[str, str] = {}
        self._toolchain = toolchain
        self._progress = progress
        self._heirs = overriders((target.inheritance.hierarchy, target.file) for target in context)
        projects = {target.file: target.project for target in context}
        self._wanted: dict[Project, dict[SourceFile, None]] = {}
        for plan in plans:
            if plan.takes_facts and plan.declaration.has_code:
                for function in (plan.declaration, *self._heirs.get(plan.declaration, [])):
                    self._wanted.setdefault(projects[function.file], {})[function.file] = None
        # All files are read now, since `gather` may run on another thread.
        self.files = [
            file
            for project in dict.fromkeys(projects.values())
            for file in project.with_imports(t.file for t in context if t.project is project)
        ]

    def gather(self) -> None:
        for project, files in self._wanted.items():
            analysis = analyse(Builder(project, self._toolchain), files, self._progress)
            self.facts |= analysis.facts
            self.missing |= {shown(file.path): cause for file, cause in analysis.failures.items()}
            self.missing |= {d.qualified_name: cause for d, cause in analysis.problems.items()}

    def statements(self, plan: Plan) -> Statements | None:
        declaration = plan.declaration
        if not plan.takes_facts or declaration not in self.facts:
            return None
        heirs = [self.facts.get(heir) for heir in self._heirs.get(declaration, [])]
        return worth_saying(self.facts[declaration], heirs, declaration)
