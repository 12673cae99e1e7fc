"""What a rule is, and what it is shown."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from solsum_ci.policy import Level
from solsum_ci.source.declarations import Declaration, SourceFile
from solsum_ci.source.inheritance import Docs
from solsum_ci.source.natspec import SUMMARY_TAGS, Tag, says_something
from solsum_ci.source.tags import is_checked, tag_is_legal


class Subject(NamedTuple):
    declaration: Declaration
    docs: Docs
    levels: dict[str, Level]

    @property
    def needs_summary(self) -> bool:
        declaration = self.declaration
        exempt = declaration.kind == "constructor" and not declaration.params
        return self.levels["summary"] == "required" and not exempt

    @property
    def is_known(self) -> bool:
        """Whether we can tell which docs it ends up with."""
        return not self.docs.unresolved and not self.docs.inheritdoc_fault

    @property
    def has_summary(self) -> bool:
        return any(tag.name in SUMMARY_TAGS and says_something(tag) for tag in self.docs.tags)

    def wants_all(self, tag: str) -> bool:
        """Whether each parameter, or each return value, must have its tag."""
        level, tags = self.levels[tag], self.docs.tags
        if level == "all-or-none":
            return self.is_known and any(other.name == tag for other in tags)
        return self.is_known and level == "required"

    @property
    def lacks_all_docs(self) -> bool:
        """Then `missing-doc` says it all."""
        said = (tag for tag in self.docs.tags if tag.name != "inheritdoc" and says_something(tag))
        return self.needs_summary and not any(said)

    def own_tags(self, name: str) -> list[Tag]:
        """Its own tags of one name, where solc reads them or the policy asks for them."""
        declaration = self.declaration
        tags = [tag for tag in declaration.tags if tag.name == name]
        read = is_checked(declaration) or self.levels.get(name, "optional") != "optional"
        return tags if tags and read and tag_is_legal(declaration, name) else []


class Fault(NamedTuple):
    message: str
    offset: int | None = None
    """Where to point, if not at the declaration's name."""
    parameter: str = ""
    breaks_build: bool = False


class Rule(NamedTuple):
    """`why`, `wrong` and `right` are its entry in the manual; the examples are its tests too."""

    id: str
    severity: str
    title: str
    why: str
    wrong: list[str]
    right: list[str]
    check: Callable[[Subject], Iterable[Fault]] | None = None
    needs_tag: str | None = None
    """If given, `check` is only run on comments that have this tag."""
    check_file: Callable[[SourceFile], Iterable[Fault]] | None = None
    is_deep: bool = False
    """Whether it needs facts, and so `--deep`."""
