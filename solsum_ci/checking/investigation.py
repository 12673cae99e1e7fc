"""The facts of some functions, and the code around them, across a workspace's projects."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from solsum_ci.analysis.analyser import Analysis, Progress, analyse
from solsum_ci.analysis.compilation import Builder, Toolchain
from solsum_ci.checking.findings import shown
from solsum_ci.checking.workspace import Target
from solsum_ci.facts import Facts
from solsum_ci.source.declarations import Declaration, SourceFile
from solsum_ci.source.overrides import overriders


class Investigation:
    def __init__(self, context: Sequence[Target], toolchain: Toolchain, progress: Progress) -> None:
        """Reads all that the context imports, so that `analyse` may run on another thread."""
        self.facts: dict[Declaration, Facts] = {}
        self.analyses: list[Analysis] = []
        self.missing: dict[str, str] = {}
        """Files and functions without facts, with the cause."""
        self.heirs = overriders((target.inheritance.hierarchy, target.file) for target in context)
        self._progress = progress
        self._tried: set[SourceFile] = set()
        self._builders: dict[SourceFile, Builder] = {}
        for project in dict.fromkeys(target.project for target in context):
            files = project.with_imports(t.file for t in context if t.project is project)
            self._builders |= dict.fromkeys(files, Builder(project, toolchain))

    @property
    def files(self) -> list[SourceFile]:
        return list(self._builders)

    def has_tried(self, declaration: Declaration) -> bool:
        return declaration.file in self._tried

    def analyse(self, declarations: Iterable[Declaration]) -> None:
        self.analyse_files(declaration.file for declaration in declarations)

    def analyse_files(self, files: Iterable[SourceFile], heir: Declaration | None = None) -> None:
        """Each call may start a compiler, so ask for all that is needed at once."""
        by_builder = defaultdict(list)
        for file in files:
            if file not in self._tried:
                self._tried.add(file)
                by_builder[self._builders[file]].append(file)
        for builder, own in by_builder.items():
            analysis = analyse(builder, own, self._progress, heir)
            self.analyses.append(analysis)
            self.facts |= analysis.facts
            self.missing |= {shown(file.path): cause for file, cause in analysis.failures.items()}
            self.missing |= {d.qualified_name: cause for d, cause in analysis.problems.items()}

    def hooks(self, function: Declaration) -> list[Declaration]:
        """The virtual functions that it reaches."""
        analysis = next((each for each in self.analyses if function in each.facts), None)
        return list(map(analysis.declaration, analysis.facts[function].hooks)) if analysis else []
