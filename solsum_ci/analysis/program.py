"""One compilation in Slither, with each function's IR built only when it is first needed.

Left to itself Slither builds the IR, SSA form and data dependencies of every function once for
each contract that inherits it, which is most of its time and none of our need.
"""

import logging
from collections.abc import Iterator
from contextlib import ExitStack
from typing import Any
from unittest.mock import patch

from crytic_compile import CompilationUnit, CryticCompile
from crytic_compile.compiler.compiler import CompilerVersion
from crytic_compile.platform.abstract_platform import AbstractPlatform
from crytic_compile.platform.solc_standard_json import parse_standard_json_output
from crytic_compile.platform.types import Type
from slither import Slither
from slither.solc_parsing.declarations.contract import ContractSolc
from slither.solc_parsing.slither_compilation_unit_solc import SlitherCompilationUnitSolc

from solsum_ci.facts import Key
from solsum_ci.source.declarations import SourceFile
from solsum_ci.source.lexer import code_tokens
from solsum_ci.source.versions import Version, format_version

_copy_into_heir = ContractSolc._analyze_params_element


def _copy_once(heir: Any, kind: Any, parser: Any, inherited: Any, done: Any, *rest: Any) -> None:
    """Slither would build a copy for each base that has one, and compare it with all the others."""
    function = inherited.underlying_function
    if function.id not in done:
        _copy_into_heir(heir, kind, parser, inherited, done, *rest)
        del heir.slither_parser.functions_by_id[function.id][1:]


def _build_no_bodies(_: Any) -> None:
    """`Program.build` builds those that are needed."""


_REPLACED = (
    (ContractSolc, "_analyze_params_element", _copy_once),
    (ContractSolc, "analyze_content_functions", _build_no_bodies),
    (ContractSolc, "analyze_content_modifiers", _build_no_bodies),
    (SlitherCompilationUnitSolc, "_analyze_content_top_level_function", _build_no_bodies),
)


class _CompiledAsts(AbstractPlatform):  # type: ignore[misc]
    """Hands crytic-compile the ASTs that solc has already produced."""

    NAME = "solsum-ci"
    PROJECT_URL = "https://docs.soliditylang.org/en/latest/using-the-compiler.html"
    TYPE = Type.SOLC_STANDARD_JSON

    def __init__(self, sources: dict[str, Any], version: Version) -> None:
        super().__init__(next(iter(sources)))
        self._sources, self._version = sources, version

    def compile(self, crytic_compile: Any, **_: str) -> None:
        unit = CompilationUnit(crytic_compile, self.NAME)
        unit.compiler_version = CompilerVersion("solc", format_version(self._version), False)
        parse_standard_json_output({"sources": self._sources}, unit)

    def clean(self, **_: str) -> None:
        """Nothing is ever written."""

    @staticmethod
    def is_supported(target: str, **_: str) -> bool:
        return False

    def is_dependency(self, path: str) -> bool:
        return False

    def _guessed_tests(self) -> list[str]:
        return []


class _WithoutLines(CryticCompile):  # type: ignore[misc]
    """Line numbers would cost a table entry for each byte, read from a file that may differ."""

    def get_line_from_offset(self, filename: Any, offset: int) -> tuple[int, int]:
        return 1, 1


class Program:
    def __init__(self, sources: dict[str, Any], version: Version, files: list[SourceFile]) -> None:
        """`sources` is that part of solc's output, under the files' absolute paths."""
        self.version = version
        self._files = {file.path.as_posix(): file for file in files}
        self._selectors = {path: dict(_selectors(unit["ast"])) for path, unit in sources.items()}
        self._keys = {
            (path, declaration.start): Key(path, position)
            for path, file in self._files.items()
            for position, declaration in enumerate(file.declarations)
        }
        for name in ("Slither", "CryticCompile", "SlitherSolcParsing", "ContractSolcParsing"):
            logging.getLogger(name).disabled = True
        with ExitStack() as patches:
            for replacement in _REPLACED:
                patches.enter_context(patch.object(*replacement))
            compiled = _WithoutLines(_CompiledAsts(sources, version))
            slither = Slither(compiled, skip_analyze=True, skip_assembly=True)
        (unit,) = slither._parsers
        self._unbuilt = {
            parser.underlying_function: parser
            for contract in unit._underlying_contract_to_parser.values()
            for parser in (*contract.functions_parser, *contract.modifiers_parser)
        } | {parser.underlying_function: parser for parser in unit._functions_top_level_parser}
        self.contracts = {self.key(contract): contract for contract in slither.contracts}
        self.declared = {
            self.key(function): function
            for function in self._unbuilt
            if getattr(function, "contract", None) is getattr(function, "contract_declarer", None)
        }

    def build(self, function: Any) -> None:
        """Gives the function its control flow graph and its IR. Raises what Slither raises."""
        if parser := self._unbuilt.pop(function, None):
            parser.analyze_content()
            for node in function.nodes:
                node.slithir_generation()

    def key(self, item: Any) -> Key | None:
        """Joins one of Slither's declarations to ours, by file and byte offset."""
        place = item.source_mapping
        return self._keys.get((place.filename.absolute, place.start)) if place else None

    def tokens(self, item: Any) -> list[str]:
        place = item.source_mapping
        code = self._files[place.filename.absolute].data[place.start : place.start + place.length]
        return [token.decode(errors="replace") for token in code_tokens(code)]

    def selectors(self, function: Any) -> dict[str, str]:
        """The events and errors of the function's file and of its contract's bases, by hash."""
        contract = getattr(function, "contract_declarer", None)
        scopes = [function, *(contract.inheritance if contract else [])]
        paths = [scope.source_mapping.filename.absolute for scope in scopes]
        return {code: name for path in paths for code, name in self._selectors[path].items()}


def _selectors(node: dict[str, Any]) -> Iterator[tuple[str, str]]:
    for child in node.get("nodes", []):
        if code := child.get("eventSelector") or child.get("errorSelector"):
            yield code, child["name"]
        yield from _selectors(child)
