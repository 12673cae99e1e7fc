"""Decides what each declaration's comment must gain, counting what it will inherit."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from solsum_ci.checking.findings import Finding
from solsum_ci.checking.workspace import Target
from solsum_ci.rules import missing_doc, missing_param, missing_return
from solsum_ci.rules.dropped_doc import tagged_plain_comments
from solsum_ci.rules.rule import Subject
from solsum_ci.source.declarations import Declaration
from solsum_ci.source.hierarchy import Hierarchy
from solsum_ci.source.inheritance import Docs, Inheritance
from solsum_ci.source.natspec import Tag, prose
from solsum_ci.source.versions import allowed_releases
from solsum_ci.transformer.wording import SUMMARY, Slot
from solsum_ci.writing.questions import Question
from solsum_ci.writing.style import Style

_WANTING = ("missing-doc", "missing-param", "missing-return")
_TEXT_IS_MISPLACED = {"param": ("unknown-param",), "return": ("return-name", "extra-return")}


@dataclass
class Plan:
    target: Target
    declaration: Declaration
    style: Style
    inheritdoc: str = ""
    """The contract to inherit from, where the tag is to be added."""
    summary_tag: str = ""
    """Where a summary is to be added: `notice`, `dev` or `none`."""
    title: bool = False
    questions: list[Question] = field(default_factory=list)
    copied: dict[Slot, str] = field(default_factory=dict)
    """People's text from a base, which takes the place of a written sentence."""
    takes_facts: bool = False

    @property
    def is_empty(self) -> bool:
        return not (self.inheritdoc or self.title or self.questions)


class Planner:
    """Works from bases to heirs, so that each sees the tags that its bases are going to have."""

    def __init__(self, style_of: Callable[[Target, Declaration], Style]) -> None:
        self._style_of = style_of
        self._planned: dict[Declaration, list[Tag]] = {}

    def plan(self, findings: Sequence[Finding]) -> list[Plan]:
        found: dict[Declaration, list[Finding]] = {}
        for finding in findings:
            if finding.declaration:
                found.setdefault(finding.declaration, []).append(finding)

        def depth(declaration: Declaration) -> int:
            hierarchy = found[declaration][0].target.inheritance.hierarchy
            return len(hierarchy.ancestors(declaration.parent)) if declaration.parent else 0

        plans = []
        for declaration in sorted(found, key=depth):
            own = found[declaration]
            # Beside text that solc rejects or ignores, more text would only add to the muddle.
            if any(f.fault.breaks_build for f in own) or (
                not declaration.doc and tagged_plain_comments(declaration)
            ):
                continue
            if any(f.rule.id in _WANTING for f in own):
                plan = self._plan(own[0].target, declaration, {f.rule.id for f in own})
                if plan and not plan.is_empty:
                    plans.append(plan)
        return plans

    def _subject(self, target: Target, declaration: Declaration) -> Subject:
        inheritance = Inheritance(target.inheritance.hierarchy, self._planned)
        return target.subject(declaration)._replace(docs=inheritance.docs(declaration))

    def _plan(self, target: Target, declaration: Declaration, rules: set[str]) -> Plan | None:
        plan = Plan(target, declaration, self._style_of(target, declaration))
        subject = self._subject(target, declaration)
        inherits = not declaration.tags and bool(subject.docs.tags)
        if not declaration.tags:
            plan.inheritdoc = self._base_to_name(target, subject, plan.style)
        if plan.inheritdoc:
            self._planned[declaration] = [Tag("inheritdoc", plan.inheritdoc, 0, 0)]
            subject = self._subject(target, declaration)
        self._ask(plan, subject, rules)
        if inherits and not plan.inheritdoc:
            return None
        if inherits and plan.inheritdoc and not plan.questions and not plan.style.inheritdoc:
            del self._planned[declaration]
            return None
        inherited = {tag.name for tag in subject.docs.tags}
        # Beside `@inheritdoc`, a `@dev` of its own would displace the inherited one.
        plan.takes_facts = plan.style.facts and not declaration.tags and "dev" not in inherited
        plan.takes_facts &= subject.levels["dev"] != "forbidden" or plan.summary_tag == "notice"
        self._planned[declaration] = [
            *self._planned.get(declaration, []),
            *(_placeholder(plan, question) for question in plan.questions),
        ]
        return plan

    def _base_to_name(self, target: Target, subject: Subject, style: Style) -> str:
        declaration, hierarchy = subject.declaration, target.inheritance.hierarchy
        if allowed_releases(declaration.file.pragmas)[0] < (0, 6, 12) and not _pinned_past(target):
            return ""
        if subject.docs.tags and subject.docs.base:
            bases = [subject.docs.base, *hierarchy.all_overridden(subject.docs.base)]
            texts = _texts(subject)
            bases = [base for base in bases if _texts(self._subject(target, base)) == texts]
        elif style.inheritdoc:
            bases = hierarchy.all_overridden(declaration)
            bases = [base for base in bases if self._subject(target, base).has_summary]
        else:
            return ""
        # An interface says what holds for every implementation; another implementation does not.
        bases.sort(key=lambda base: base.has_code)
        return next(filter(None, (_visible_name(b, declaration, hierarchy) for b in bases)), "")

    def _ask(self, plan: Plan, subject: Subject, rules: set[str]) -> None:
        declaration, style, levels = plan.declaration, plan.style, subject.levels
        is_new = not any(prose(tag.text) for tag in subject.docs.tags if tag.name != "inheritdoc")
        required = missing_doc.missing_tags(subject) if "missing-doc" in rules else []
        wants_summary = subject.needs_summary and not subject.has_summary
        if "missing-doc" in rules and (wants_summary or {"notice", "dev"} & set(required)):
            plan.summary_tag = _summary_tag(plan, subject, required)
            plan.questions.append(Question(declaration, SUMMARY))
        plan.title = "title" in required or (
            is_new and style.title and levels["title"] != "forbidden"
        )
        plan.title &= declaration.parent is None and declaration.kind in (
            "contract",
            "interface",
            "library",
        )
        for tag, rule, values, habit in (
            ("param", missing_param, declaration.params, style.params),
            ("return", missing_return, subject.docs.returns or [], style.returns),
        ):
            by_habit = is_new and habit and levels[tag] == "all-or-none"
            wanted = subject.wants_all(tag) and (is_new or rules & {rule.RULE.id, "missing-doc"})
            if not (by_habit or wanted) or rules & set(_TEXT_IS_MISPLACED[tag]):
                continue
            if rule.RULE.id in plan.target.disabled or not _may_carry(
                declaration, tag, len(values)
            ):
                continue
            positions = rule.missing_positions(subject)
            if tag == "param" and not subject.own_tags(tag):
                positions = [p for p in positions if is_new or subject.docs.param_names[p]]
            if positions and not subject.own_tags(tag):
                # One tag of its own drops all the inherited ones, so they are written out.
                plan.copied |= texts_by_slot(subject.docs, tag)
                positions = [p for p, value in enumerate(values) if value.name or tag == "return"]
            plan.questions += [Question(declaration, Slot(tag, p), values[p]) for p in positions]


def _texts(subject: Subject) -> list[tuple[str, str]]:
    return sorted((tag.name, tag.text) for tag in subject.docs.tags if tag.name != "inheritdoc")


def _pinned_past(target: Target) -> bool:
    """Whether the file's imports rule out the compilers that do not know `@inheritdoc`."""
    pragmas = [p for file in target.project.with_imports([target.file]) for p in file.pragmas]
    return allowed_releases(pragmas)[0] >= (0, 6, 12)


def _visible_name(base: Declaration, heir: Declaration, hierarchy: Hierarchy) -> str:
    if base.parent is None:
        return ""
    names = [base.parent.name]
    for statement in heir.file.imports:
        names += [*statement.symbols, *[f"{statement.alias}.{names[0]}"] * bool(statement.alias)]
    return next((n for n in names if hierarchy.project.lookup(heir.file, n)[0] is base.parent), "")


def _summary_tag(plan: Plan, subject: Subject, required: list[str]) -> str:
    declaration, levels, tag = plan.declaration, subject.levels, plan.style.summary_tag
    if declaration.kind == "variable" and not declaration.is_public:
        return "dev"
    if wanted := [name for name in ("notice", "dev") if name in required]:
        return wanted[0]
    if levels["dev" if tag == "dev" else "notice"] == "forbidden":
        return "notice" if tag == "dev" else "dev"
    # Untagged text counts only at the very start of a comment.
    return (
        "notice"
        if tag == "none" and (declaration.doc or plan.inheritdoc or plan.style.title)
        else tag
    )


def _may_carry(declaration: Declaration, tag: str, count: int) -> bool:
    if declaration.kind != "variable":
        return True
    lowest = allowed_releases(declaration.file.pragmas)[0]
    return tag == "return" and declaration.is_public and (count == 1 or lowest > (0, 8, 4))


def texts_by_slot(docs: Docs, name: str) -> dict[Slot, str]:
    """The whole text of each `param` or `return` tag."""
    tags = [tag for tag in docs.tags if tag.name == name]
    if name == "param":
        return {
            Slot(name, docs.param_names.index(tag.param)): prose(tag.text)
            for tag in tags
            if tag.param in docs.param_names
        }
    return {
        Slot(name, position): prose(tag.text).removeprefix(f"{value.name} ")
        for position, (tag, value) in enumerate(zip(tags, docs.returns or [], strict=False))
    }


def _placeholder(plan: Plan, question: Question) -> Tag:
    _, slot, value = question
    text = f"\0{id(plan)} {slot.position}"
    if slot == SUMMARY:
        return Tag("dev" if plan.summary_tag == "dev" else "notice", text, 0, 0)
    if slot.tag == "param":
        return Tag("param", text, 0, 0, value.name)
    return Tag("return", f"{value.name} {text}".lstrip(), 0, 0)
