"""The last resort: sentences that quote a name, and so hold however it is to be read."""

import re

from solsum_ci.english.phrases import listed
from solsum_ci.source.declarations import CONTRACT_KINDS, Declaration, Param
from solsum_ci.source.lexer import without_comments
from solsum_ci.transformer.code_index import CodeIndex
from solsum_ci.writing.plain.functions import is_getter, leading_verb
from solsum_ci.writing.plain.others import MOST_NAMES, own_words, quoted
from solsum_ci.writing.plain.values import ORDINALS, type_noun
from solsum_ci.writing.scope import stems_of

_FIXED = {
    "constructor": "initializes the contract",
    "receive": "handles calls with empty calldata",
    "fallback": "handles calls that match no other function",
}
_EXPRESSION = r"[\w$.,()\[\] <>=!&|+*/%-]{1,60}?"
_ONE_RETURN = re.compile(rf"\{{ ?return ({_EXPRESSION}) ?; ?\}}")
_ONE_ASSIGNMENT = re.compile(rf"\{{ ?([\w$.\[\]]+) ?= ?({_EXPRESSION}) ?;(?: ?emit [^;]*;)? ?\}}")


def literal_summary(declaration: Declaration, code: CodeIndex) -> str:
    kind, name = declaration.kind, declaration.name
    if kind in _FIXED:
        return _FIXED[kind]
    if kind == "function":
        return _function(declaration, code)
    if kind in ("event", "error"):
        # An interface's may have other implementations, with other functions.
        is_shared = not declaration.parent or declaration.parent.kind == "interface"
        users = [] if is_shared else code.users_in_family(declaration)
        names = [user.name for user in users if user.kind == "function"]
        by = f" by {quoted(names)}" if 0 < len(set(names)) <= MOST_NAMES else ""
        text = " ".join(own_words(declaration)) or name
        if kind == "event":
            return f"emitted{by}" if by else f'emitted to signal "{text}"'
        return f'thrown{by} to signal "{text}"'
    if kind == "modifier":
        return f"applies `{name}` to a function"
    return f"the {name} {kind}" if kind in CONTRACT_KINDS else f"the `{name}` {kind}"


def _function(function: Declaration, code: CodeIndex) -> str:
    # An override would inherit the comment, but not the code.
    source = b"" if function.virtual else without_comments(function.body)
    body = " ".join(source.decode(errors="replace").split())
    if not is_getter(function):
        if not function.returns and (match := _ONE_ASSIGNMENT.fullmatch(body)):
            return f"sets `{match[1]}` to `{match[2]}`"
        written = [name for name, role in code.mentions(function) if role == "written"]
        is_setter = body and len(written) == 1 and leading_verb(function) in ("set", "update")
        # Unless the name has its words, a write may be a mere side effect, such as a timestamp.
        if is_setter and stems_of(written[0]) <= stems_of(function.name):
            return f"updates `{written[0]}`"
        return f"performs the `{function.name}` operation"
    is_predicate = [value.type for value in function.returns] == ["bool"]
    if match := _ONE_RETURN.fullmatch(body):
        return f"returns {'whether ' * is_predicate}`{match[1]}`{' holds' * is_predicate}"
    names = [f"`{param.name}`" for param in function.params if param.name]
    given = f" for {listed(names)}" if 0 < len(names) == len(function.params) < 4 else ""
    if is_predicate:
        return f"returns whether `{function.name}` holds{given}"
    return f"returns the result of `{function.name}`{given}"


def literal_value(value: Param, position: int, is_alone: bool) -> str:
    if value.name:
        return f"the `{value.name}` {type_noun(value.type, quoting=False)}"
    if is_alone or position >= len(ORDINALS):
        return f"the resulting {type_noun(value.type)}"
    return f"the {ORDINALS[position]} return value"
