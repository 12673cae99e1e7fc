"""Turns a file's bytes into declarations, each with the comments above it."""

import re
from collections.abc import Sequence
from pathlib import Path

from tree_sitter import Node

from solsum_ci.source.declarations import (
    CONTRACT_KINDS,
    Declaration,
    Import,
    Param,
    SourceFile,
)
from solsum_ci.source.lexer import COMMENT_OR_STRING, code_tokens
from solsum_ci.source.natspec import read_comments
from solsum_ci.source.syntax import Syntax, parse_syntax, read_syntaxes
from solsum_ci.source.versions import Version, newest_allowed

_KINDS = {
    "contract_declaration": "contract",
    "interface_declaration": "interface",
    "library_declaration": "library",
    "function_definition": "function",
    "constructor_definition": "constructor",
    "fallback_receive_definition": "fallback",
    "modifier_definition": "modifier",
    "event_definition": "event",
    "error_declaration": "error",
    "state_variable_declaration": "variable",
    "constant_variable_declaration": "variable",
    "struct_declaration": "struct",
    "enum_declaration": "enum",
    "user_defined_type_definition": "type",
}
_PARAMETERS = ("parameter", "event_parameter", "error_parameter", "struct_member")
_MUTABILITY = ("state_mutability", "payable", "constant", "immutable")
_DOC_BEFORE_CODE = (
    rb"(?s)(?P<doc>///(?!/)[^\r\n]*|/\*\*(?![*/]).*?\*/)(?:\s|//[^\r\n]*|/\*.*?\*/)*+|"
    + COMMENT_OR_STRING
)
_SPACE_BESIDE_SYMBOL = r" (?![\w$])|(?<![\w$]) "
_MAX_REMEMBERED_PARAMS = 50_000
# Most parameters, such as `uint256 amount`, have been seen before.
_params_by_text: dict[bytes, Param] = {}


def read_files(paths: Sequence[Path], pinned: Sequence[Version] = ()) -> list[SourceFile]:
    """Never raises: what is wrong with a file is in its `problem`."""
    pairs = zip(paths, read_syntaxes(paths), strict=True)
    return [_from_syntax(path, syntax, pinned) for path, syntax in pairs]


def parse(path: Path, data: bytes, pinned: Sequence[Version] = ()) -> SourceFile:
    """`pinned` are the project's compilers. If none fits, the pragma's newest rules."""
    return _from_syntax(path, parse_syntax(data), pinned)


def _from_syntax(path: Path, syntax: Syntax, pinned: Sequence[Version]) -> SourceFile:
    data, root, problem = syntax
    file = SourceFile(path, data, problem)
    if root is None:
        return file
    nodes = root.children
    for node in nodes:
        if node.type == "import_directive":
            file.imports.append(_read_import(node, data))
        elif node.type == "pragma_directive":
            words = _text(node, data).removeprefix("pragma").strip(" ;")
            if words.startswith("solidity"):
                file.pragmas.append(words.removeprefix("solidity"))
    file.version = newest_allowed(file.pragmas, pinned)
    _read_declarations(nodes, file, None)
    if (0, 7, 0) <= file.version <= (0, 8, 3):
        file.misplaced_docs = _docs_on_local_variables(root, data)
    return file


def _docs_on_local_variables(root: Node, data: bytes) -> list[int]:
    offsets = []
    for match in re.finditer(_DOC_BEFORE_CODE, data):
        node = (
            root.descendant_for_byte_range(match.end(), match.end() + 1) if match["doc"] else None
        )
        while node and node.start_byte == match.end():
            if node.type in (*_PARAMETERS, "variable_declaration"):
                offsets.append(match.start())
                break
            node = node.parent
    return offsets


def _text(node: Node, data: bytes) -> str:
    """The node's code on one line."""
    raw = data[node.start_byte : node.end_byte]
    if b"/" in raw:
        raw = b" ".join(code_tokens(raw))
    return " ".join(raw.decode(errors="replace").split())


def _compact(node: Node, data: bytes) -> str:
    text = _text(node, data)
    return re.sub(_SPACE_BESIDE_SYMBOL, "", text) if " " in text else text


def _read_import(node: Node, data: bytes) -> Import:
    path = alias = original = ""
    symbols: dict[str, str] = {}
    for index, child in enumerate(node.children):
        role = node.field_name_for_child(index)
        text = data[child.start_byte : child.end_byte].decode(errors="replace")
        if role == "source":
            path = text[1:-1]
        elif role == "import_name":
            if original:
                symbols[original] = original
            original = text
        elif role == "alias" and original:
            symbols[text], original = original, ""
        elif role == "alias":
            alias = text
    if original:
        symbols[original] = original
    return Import(path, alias, symbols)


def _read_declarations(nodes: list[Node], file: SourceFile, parent: Declaration | None) -> None:
    code_end = 0
    for node in nodes:
        node_type = node.type
        if node_type == "comment":
            continue
        if kind := _KINDS.get(node_type):
            declaration = Declaration(kind, file, parent, code_end, node.start_byte, node.end_byte)
            file.declarations.append(declaration)
            if parent:
                parent.members.append(declaration)
            _read_parts(node, declaration)
            _apply_defaults(declaration)
        elif node_type in ("pragma_directive", "import_directive"):
            file.header_comments += read_comments(file.data, code_end, node.start_byte)
        code_end = node.end_byte


def _read_parts(node: Node, declaration: Declaration) -> None:
    data = declaration.file.data
    listed = declaration.params
    # These kinds have no keyword of interest that is not a named node.
    is_plain = declaration.kind in ("function", "event", "error")
    for child in node.named_children if is_plain else node.children:
        part = child.type
        if part in _PARAMETERS:
            listed.append(_read_param(child, data))
        elif part == "identifier":
            declaration.name_start = start = child.start_byte
            declaration.name = data[start : child.end_byte].decode()
        elif part in ("visibility", "public", "internal"):
            declaration.visibility = data[child.start_byte : child.end_byte].decode()
        elif part in _MUTABILITY:
            declaration.mutability = data[child.start_byte : child.end_byte].decode()
        elif part in ("function_body", "expression"):
            declaration.body_start = child.start_byte
        elif part == "return_type_definition":
            declaration.returns = _read_params(child, data)
        elif part in ("virtual", "abstract"):
            declaration.virtual = True
        elif part == "override_specifier":
            declaration.overrides = True
        elif part == "modifier_invocation":
            declaration.modifiers.append(_compact(child, data).partition("(")[0])
        elif part == "returns":
            listed = declaration.returns
        elif part == "receive":
            declaration.kind = declaration.name = "receive"
        elif part == "type_name":
            _read_getter(child, declaration)
        elif part == "inheritance_specifier":
            declaration.bases.append(_compact(child, data).partition("(")[0])
        elif part == "contract_body":
            declaration.body_start = child.start_byte
            _read_declarations(child.children, declaration.file, declaration)
        elif part == "struct_body":
            declaration.params = _read_params(child, data)
        elif part == "enum_body":
            values = [value for value in child.children if value.type == "enum_value"]
            declaration.params = [Param(_text(value, data), "") for value in values]


def _apply_defaults(declaration: Declaration) -> None:
    parent = declaration.parent
    if declaration.kind == "function":
        if "constant" in declaration.modifiers:
            declaration.modifiers.remove("constant")
            declaration.mutability = "view"
        if parent and parent.kind in CONTRACT_KINDS and declaration.name == parent.name:
            declaration.kind = declaration.name = "constructor"
        declaration.visibility = declaration.visibility or ("public" if parent else "internal")
    elif declaration.kind == "variable":
        declaration.visibility = declaration.visibility or "internal"


def _read_params(node: Node, data: bytes) -> list[Param]:
    return [_read_param(child, data) for child in node.named_children if child.type in _PARAMETERS]


def _read_param(node: Node, data: bytes) -> Param:
    text = data[node.start_byte : node.end_byte]
    if (param := _params_by_text.get(text)) is None:
        if len(_params_by_text) > _MAX_REMEMBERED_PARAMS:
            _params_by_text.clear()
        _params_by_text[text] = param = _read_fields(node, data, "name", "type")
    return param


def _read_fields(node: Node, data: bytes, name: str, type_: str) -> Param:
    name_node, type_node = node.child_by_field_name(name), node.child_by_field_name(type_)
    return Param(
        _text(name_node, data) if name_node else "", _compact(type_node, data) if type_node else ""
    )


def _read_getter(type_node: Node, variable: Declaration) -> None:
    data, value_name = variable.file.data, ""
    while True:
        if value := type_node.child_by_field_name("value_type"):
            variable.params.append(_read_fields(type_node, data, "key_identifier", "key_type"))
            value_name = _read_fields(type_node, data, "value_identifier", "value_type").name
        elif (value := type_node.child(0)) and value.type == "type_name":
            variable.params.append(Param("", "uint256"))
        else:
            break
        type_node = value
    variable.returns = [Param(value_name, _compact(type_node, data))]
