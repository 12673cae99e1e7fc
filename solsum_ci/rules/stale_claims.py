"""The work of `stale-doc`. It stands apart from the rule, so that only `--deep` loads it."""

import re
from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

from solsum_ci.english.claims import Claim, claims_in, coined_terms, split_sentences
from solsum_ci.english.words import FUNCTION_WORDS, lower_words, stem
from solsum_ci.facts import Facts
from solsum_ci.rules.rule import Fault, Subject
from solsum_ci.source.declarations import Declaration
from solsum_ci.source.natspec import prose, summary_of

_SHOWN = 160
_MAX_TWINS = 20
_LANGUAGE_WORDS = frozenset(
    """true false null address bool string payable view pure internal external public private
    virtual override memory calldata storage immutable constant constructor receive fallback revert
    require assert call delegatecall staticcall create create2 selfdestruct ecrecover keccak256
    sha256 extcodesize sstore sload tstore tload mstore mload super this unchecked delete wei ether
    gas msg block tx abi""".split()
)
_SOLIDITY_AND_RPC = re.compile(r"Error|Panic|(?:eth|personal|wallet)_\w+|u?int\w*|bytes\w*")


class Knowledge(NamedTuple):
    """What `check --deep` knows beyond the declaration and its docs."""

    behaviours: list[Facts] | None
    """Its own facts, then those of each override of its hooks. None if any is unknown."""
    family: list[Declaration]
    """Its contract and that contract's bases."""
    names: Collection[str]
    """Every identifier in the project's code, imports included."""
    declared: Collection[str]
    """Those of them that name a function or a struct's member."""
    by_summary: Mapping[tuple[Declaration | None, str, str], list[str]]
    """The names in its file, by contract, kind and summary."""


def check_deep(subject: Subject, knowledge: Knowledge) -> Iterator[Fault]:
    declaration, base = subject.declaration, subject.docs.base
    seen = set()
    for tag in subject.docs.tags:
        is_own = any(tag is own for own in declaration.tags)
        for claim in (
            claims_in(tag.text) if tag.name in ("notice", "dev", "param", "return") else ()
        ):
            evidence = _against_facts(claim, subject, knowledge)
            evidence = evidence or (_against_names(claim, subject, knowledge) if is_own else "")
            if evidence and claim.name not in seen:
                seen.add(claim.name)
                source = (
                    "The docs say"
                    if is_own or not base
                    else f"The docs from `{base.qualified_name}` say"
                )
                quoted = f'{source} "{_shortened(claim.sentence)}"'
                message = f"{quoted}, but {evidence}. Correct the docs or the code."
                yield Fault(message, tag.start if is_own else None, claim.name or "caller")
    if sibling := _copied_from(subject, knowledge):
        said = _shortened(summary_of(declaration.tags))
        yield Fault(
            f'"{said}" is also the summary of `{sibling}`, and describes that. Rewrite it.',
            parameter="copy",
        )


def _against_facts(claim: Claim, subject: Subject, knowledge: Knowledge) -> str:
    declaration, behaviours = subject.declaration, knowledge.behaviours
    if not behaviours or behaviours[0].always_reverts or not declaration.body.strip(b"{} \t\r\n"):
        return ""
    if claim.kind == "restriction":
        # On an internal function such a sentence tells how to use it.
        is_gate = declaration.is_public or declaration.kind == "modifier"
        if is_gate and all(facts.restricted == "no" for facts in behaviours):
            return "nothing that it runs checks the caller"
    elif claim.kind == "event" and all(_cannot_emit(claim.name, f, knowledge) for f in behaviours):
        return f"it never emits `{claim.name}`{_instead('emits', list(behaviours[0].events))}"
    elif claim.kind == "error" and all(_cannot_raise(claim.name, f, knowledge) for f in behaviours):
        errors = [revert.error for revert in behaviours[0].reverts if revert.error.isidentifier()]
        return f"it never raises `{claim.name}`{_instead('raises', errors)}"
    return ""


def _cannot_emit(name: str, facts: Facts, knowledge: Knowledge) -> bool:
    return facts.events_complete and name not in facts.events and _is_ours(name, facts, knowledge)


def _cannot_raise(name: str, facts: Facts, knowledge: Knowledge) -> bool:
    raised = any(name in re.findall(r"[\w$]+", revert.error) for revert in facts.reverts)
    is_custom = not _SOLIDITY_AND_RPC.fullmatch(name)
    return facts.reverts_complete and is_custom and not raised and _is_ours(name, facts, knowledge)


def _is_ours(name: str, facts: Facts, knowledge: Knowledge) -> bool:
    """Whether no contract that it calls can be what the comment means."""
    ours = any(member.name == name for contract in knowledge.family for member in contract.members)
    return not facts.external_calls or (ours and name not in facts.callee_signals)


def _instead(verb: str, names: list[str]) -> str:
    listed = ", ".join(f"`{name}`" for name in list(dict.fromkeys(names))[:4])
    return f" (it {verb} {listed})" if names else ""


def _against_names(claim: Claim, subject: Subject, knowledge: Knowledge) -> str:
    declaration, name = subject.declaration, claim.name
    if any(name == param.name for param in declaration.params):
        return ""
    if not name or _SOLIDITY_AND_RPC.fullmatch(name) or name.isupper():
        return ""
    if claim.kind == "code" and _is_former_parameter(name, subject, knowledge):
        return f"it has no parameter `{name}`"
    if name in knowledge.names:
        return ""
    if claim.kind == "code":
        # In backticks people also put other things than our names, and our names cut short.
        looks_like_ours = declaration.parent and re.match("_|[a-z].*[A-Z]", name)
        docs = (d.doc for d in declaration.file.declarations)
        comments = (declaration.file.data[doc.start : doc.end].decode() for doc in docs if doc)
        if (
            not looks_like_ours
            or any(name.lower() in other.lower() for other in knowledge.names)
            or any(name in coined_terms(comment) for comment in comments if name in comment)
        ):
            return ""
    return f"no `{name}` exists in the project"


def _is_former_parameter(name: str, subject: Subject, knowledge: Knowledge) -> bool:
    """The first sentence quotes a name that is not in scope, and passes over a parameter."""
    declaration = subject.declaration
    opening = split_sentences(summary_of(declaration.tags))[0]
    if declaration.kind not in ("function", "event"):
        return False
    # A link brings another function's parameters into the sentence, and brackets bring asides.
    if "{" in opening or f"`{name}`" not in re.sub(r"\([^()]*\)", "", opening):
        return False
    members = [m for contract in knowledge.family for m in contract.members]
    code = declaration.file.code[declaration.start : declaration.end].decode()
    in_scope = {*re.findall(r"[\w$]+", code), *(member.name for member in members)}
    in_scope |= {field.name for m in members if m.kind == "struct" for field in m.params}
    return (
        _could_be_a_parameter(name)
        and name.strip("_").lower() not in {known.strip("_").lower() for known in in_scope}
        and not (name in knowledge.declared and re.search("[A-Z_]", name))
        and all(param.name for param in declaration.params)
        and any(param.name not in re.findall(r"[\w$]+", opening) for param in declaration.params)
    )


def _could_be_a_parameter(name: str) -> bool:
    return len(name) > 1 and name.lstrip("_")[:1].islower() and name not in _LANGUAGE_WORDS


def _copied_from(subject: Subject, knowledge: Knowledge) -> str:
    """A sibling with the same summary, which has more of that sibling's name in it than of ours."""
    declaration = subject.declaration
    summary = summary_of(declaration.tags)
    twins = knowledge.by_summary.get((declaration.parent, declaration.kind, summary), [])
    if len(twins) < 2 or len(summary.split()) < 3:
        return ""
    said, ours = set(map(stem, lower_words(summary))), _stems(declaration.name)
    rest = " ".join(prose(tag.text) for tag in declaration.tags).replace(summary, "", 1)
    for name in twins[:_MAX_TWINS]:
        theirs = _stems(name)
        fits_them = (theirs - ours) & said and len(theirs & said) > len(ours & said)
        # An alias says so: "Deprecated: use `supply`".
        is_alias = any(f"{mark}{name}" in rest for mark in "`{")
        if fits_them and not ours <= said and not is_alias:
            return name
    return ""


def _stems(name: str) -> set[str]:
    return {stem(word) for word in lower_words(name) if word not in FUNCTION_WORDS} - {"get"}


def _shortened(text: str) -> str:
    text = prose(text).rstrip(".")
    return text if len(text) <= _SHOWN else text[:_SHOWN] + "…"
