import re
from collections.abc import Iterator

from solsum_ci.english.claims import Claim, claims_in, coined_terms
from solsum_ci.english.words import FUNCTION_WORDS, lower_words, stem
from solsum_ci.facts import Facts
from solsum_ci.rules.rule import Fault, Knowledge, Rule, Subject
from solsum_ci.source.natspec import prose, summary_of

_SHOWN = 160
_SOLIDITY_AND_RPC = re.compile(r"Error|Panic|(?:eth|personal|wallet)_\w+|u?int\w*|bytes\w*")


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
    if sibling := _copied_from(subject):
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
    elif claim.kind == "event" and all(_cannot_emit(claim, f, knowledge) for f in behaviours):
        return f"it never emits `{claim.name}`{_instead('emits', list(behaviours[0].events))}"
    elif claim.kind == "error" and all(_cannot_raise(claim.name, f) for f in behaviours):
        errors = [revert.error for revert in behaviours[0].reverts if revert.error.isidentifier()]
        return f"it never raises `{claim.name}`{_instead('raises', errors)}"
    return ""


def _cannot_emit(claim: Claim, facts: Facts, knowledge: Knowledge) -> bool:
    if not facts.events_complete or claim.name in (*facts.events, *facts.callee_events):
        return False
    # Another contract may emit any event, unless it is one of this contract's own.
    ours = {m.name for contract in knowledge.family for m in contract.members if m.kind == "event"}
    return not facts.external_calls or claim.name in ours


def _cannot_raise(name: str, facts: Facts) -> bool:
    raised = any(name in re.findall(r"[\w$]+", revert.error) for revert in facts.reverts)
    return facts.reverts_complete and not raised and not _SOLIDITY_AND_RPC.fullmatch(name)


def _instead(verb: str, names: list[str]) -> str:
    listed = ", ".join(f"`{name}`" for name in list(dict.fromkeys(names))[:4])
    return f" (it {verb} {listed})" if names else ""


def _against_names(claim: Claim, subject: Subject, knowledge: Knowledge) -> str:
    declaration, name = subject.declaration, claim.name
    if not name or _SOLIDITY_AND_RPC.fullmatch(name) or name.isupper():
        return ""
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


def _copied_from(subject: Subject) -> str:
    """A sibling with the same summary, which has that sibling's name in it and not ours."""
    declaration = subject.declaration
    summary = summary_of(declaration.tags)
    if len(summary.split()) < 3 or declaration.parent is None:
        return ""
    words = lower_words(summary)
    said, ours = set(map(stem, words)), _stems(declaration.name)
    whole = " ".join(tag.text for tag in declaration.tags)
    for sibling in declaration.parent.members:
        # An alias says so: "Deprecated: use `supply`".
        is_alias = re.search(
            rf"[`{{]{re.escape(sibling.name)}[`}}(]", whole.replace(summary, "", 1)
        )
        if (
            sibling.kind == declaration.kind
            and summary_of(sibling.tags) == summary
            and not is_alias
        ):
            theirs = _stems(sibling.name)
            if (
                (theirs - ours) & said
                and ours - theirs
                and len(ours & said) < len(theirs & said) + (ours - theirs).isdisjoint(said)
            ):
                return sibling.name
    return ""


def _stems(name: str) -> set[str]:
    return {stem(word) for word in lower_words(name) if word not in FUNCTION_WORDS} - {"get"}


def _shortened(text: str) -> str:
    text = prose(text).rstrip(".")
    return text if len(text) <= _SHOWN else text[:_SHOWN] + "…"


_EVENT = "/// @notice Emitted when the vent opens.\nevent Opened();\n\n"
_DOCS = "/// @notice Opens the vent.\n/// @dev Emits {Opened}.\n"

RULE = Rule(
    "stale-doc",
    "warning",
    "A comment says what the code does not do",
    "With `--deep`: a comment, own or inherited, claims an event that is never emitted, an error "
    "that is never raised or a restriction on the caller that is not there; names an identifier "
    "that exists nowhere; or was copied from a sibling and still describes it. Negated sentences "
    "are no claims, and what the analysis cannot tell is never held against a comment.",
    wrong=[
        _EVENT + _DOCS + "function vent() external {\n    uint256 width = 1;\n}",
        "/// @notice Opens the vent. Only the owner can call this.\n"
        "function vent() external {\n    uint256 width = 1;\n}",
    ],
    right=[_EVENT + _DOCS + "function vent() external {\n    emit Opened();\n}"],
    check_deep=check_deep,
)
