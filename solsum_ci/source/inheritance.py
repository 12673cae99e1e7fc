"""The docs that a declaration ends up with, once solc has copied the inherited ones."""

from collections.abc import Mapping, Sequence

from solsum_ci.source.declarations import CONTRACT_KINDS, Declaration, Param
from solsum_ci.source.hierarchy import Hierarchy, may_override
from solsum_ci.source.natspec import Tag
from solsum_ci.source.tags import is_checked, tag_is_legal

AUTOMATIC_INHERITANCE = (0, 6, 11)


class Docs:
    base: Declaration | None = None
    """Where the inherited tags come from."""
    inheritdoc_fault = ""
    """Why solc rejects the `@inheritdoc`."""
    unresolved: Sequence[str] = ()
    """Imports that cannot be found and may hold docs for it."""

    def __init__(self, tags: list[Tag], params: list[Param], returns: list[Param] | None) -> None:
        self.tags = tags
        """Its own tags, then the inherited ones. An inherited `@param` keeps the base's name."""
        self.params = params
        """The parameters under the names by which `tags` know them."""
        self.returns = returns
        """None where a getter's type cannot be found."""

    @property
    def param_names(self) -> list[str]:
        return [param.name for param in self.params]


class Inheritance:
    def __init__(
        self, hierarchy: Hierarchy, planned: Mapping[Declaration, list[Tag]] | None = None
    ) -> None:
        """`planned` are tags that declarations do not have yet, but are to be read as having."""
        self._planned = planned or {}
        self.hierarchy = hierarchy
        self._docs: dict[Declaration, Docs] = {}

    def docs(self, declaration: Declaration) -> Docs:
        if declaration in self._docs:
            return self._docs[declaration]
        self._docs[declaration] = docs = self._own_docs(declaration)
        if docs.base is None:
            return docs
        # A loop, since a chain of overrides can be deeper than Python's stack.
        chain = [declaration]
        link: Declaration | None = docs.base
        while link and link not in self._docs:
            self._docs[link] = self._own_docs(link)
            chain.append(link)
            link = self._docs[link].base
        for heir in reversed(chain):
            if base := self._docs[heir].base:
                _copy_missing(self._docs[base], self._docs[heir])
        return docs

    def _own_docs(self, declaration: Declaration) -> Docs:
        own, hierarchy = declaration.tags + self._planned.get(declaration, []), self.hierarchy
        docs = Docs(own, declaration.params, hierarchy.returns(declaration))
        references = [tag.text for tag in own if tag.name == "inheritdoc"]
        if references and is_checked(declaration) and tag_is_legal(declaration, "inheritdoc"):
            self._follow(references, declaration, docs)
        elif (
            not own
            and declaration.parent
            and declaration.parent.bases
            and may_override(declaration)
        ):
            bases = hierarchy.overridden(declaration)
            if declaration.overrides or (declaration.is_public and declaration.kind != "modifier"):
                docs.unresolved = hierarchy.unresolved(declaration.parent)
            if len(bases) == 1 and inherits_automatically(declaration, bases[0]):
                docs.base, docs.unresolved = bases[0], []
        return docs

    def _follow(self, references: list[str], declaration: Declaration, docs: Docs) -> None:
        name, hierarchy = references[0], self.hierarchy
        contract, missing = hierarchy.project.lookup(declaration.file, name)
        if len(references) > 1:
            docs.inheritdoc_fault = "`@inheritdoc` is given twice. Keep one."
        elif not name.strip():
            docs.inheritdoc_fault = "`@inheritdoc` names no contract. Name the base."
        elif name.split() != [name]:
            docs.inheritdoc_fault = (
                f"solc reads all of `{name}` as the contract's name. End the line right after the "
                "name, and start the next line with a tag."
            )
        elif contract is None and missing:
            docs.unresolved = missing
        elif not isinstance(contract, Declaration) or contract.kind not in CONTRACT_KINDS:
            docs.inheritdoc_fault = f"No contract `{name}` is visible in this file. Import it."
        else:
            bases = hierarchy.all_overridden(declaration)
            docs.base = next((base for base in bases if base.parent is contract), None)
            if docs.base is None and declaration.parent:
                docs.unresolved = hierarchy.unresolved(declaration.parent)
            if docs.base is None and not docs.unresolved:
                owners = " or ".join(f"`{base.parent.name}`" for base in bases if base.parent)
                remedy = f"Name {owners}." if owners else "Write its own docs instead."
                docs.inheritdoc_fault = f"This overrides nothing that `{name}` declares. {remedy}"


def inherits_automatically(heir: Declaration, base: Declaration) -> bool:
    same_names = [p.name for p in heir.params] == [p.name for p in base.params]
    return heir.file.version >= AUTOMATIC_INHERITANCE and (same_names or heir.kind == "variable")


def _copy_missing(base: Docs, heir: Docs) -> None:
    """solc copies by kind of tag: one `@param` of its own keeps out all the inherited ones."""
    present = {tag.name for tag in heir.tags} | {"inheritdoc"}
    copied = [t for t in base.tags if t.name not in present and not t.name.startswith("custom")]
    if "param" not in present:
        heir.params = base.params
    names = zip(base.returns or [], heir.returns or [], strict=False)
    for tag in copied:
        if tag.name == "return" and (pair := next(names, None)):
            heir.tags.append(_renamed(tag, pair[0].name, pair[1].name))
        else:
            heir.tags.append(tag)
    heir.unresolved = base.unresolved


def _renamed(tag: Tag, old: str, new: str) -> Tag:
    if tag.first_word == new:
        return tag
    text = tag.text[len(tag.first_word) + 1 :] if old and tag.text != tag.first_word else tag.text
    return tag._replace(text=f"{new} {text}" if new else text)
