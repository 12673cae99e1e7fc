"""Holds our NatSpec reader against solc's verdict, devdoc and userdoc.

python -m benchmarks.agreement
"""

import json
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from benchmarks.generated import Generator
from benchmarks.packages import MODULES, PACKAGES, all_compilers, copy_package
from solsum_ci.analysis.compilation import Builder, Failures, Toolchain
from solsum_ci.analysis.compilers import Compiler
from solsum_ci.checking.engine import check
from solsum_ci.checking.workspace import Target, Workspace
from solsum_ci.config import Config
from solsum_ci.source.declarations import CONTRACT_KINDS, Declaration

_DOCS = {"*": {"*": ["devdoc", "userdoc"], "": ["ast"]}}
_COMPILE_EACH = """
const solc = require(process.argv[1]), compile = solc.compileStandardWrapper || solc.compile;
const requests = JSON.parse(require("fs").readFileSync(0, "utf8"));
const attempt = (request) => {
  try { return JSON.parse(compile(JSON.stringify(request))); } catch { return null; }
};
process.stdout.write(JSON.stringify(requests.map(attempt)));
"""
_SECTIONS = {"function": "methods", "constructor": "methods", "event": "events", "error": "errors"}


def generated_disagreements(compiler: Compiler, seeds: range, folder: Path) -> Iterator[str]:
    paths = [folder / f"Case{seed}.sol" for seed in seeds]
    requests = []
    for seed, path in zip(seeds, paths, strict=True):
        text = Generator(seed, compiler.version).contract()
        path.write_bytes(text.encode())
        sources, settings = {str(path): {"content": text}}, {"outputSelection": _DOCS}
        requests.append({"language": "Solidity", "sources": sources, "settings": settings})
    # One process for all of them: each start costs over a second.
    command = ["node", "-e", _COMPILE_EACH, str(Path(compiler.command[-1]).parent)]
    result = subprocess.run(command, input=json.dumps(requests).encode(), stdout=-1, check=True)
    workspace = Workspace(Config(folder))
    for path, output in zip(paths, json.loads(result.stdout), strict=True):
        errors = [e for e in (output or {}).get("errors", []) if e["severity"] == "error"]
        if not output or any("Internal" in e["type"] or "Exception" in e["type"] for e in errors):
            continue
        (target,) = workspace.targets([path])
        ours = [f.fault.message for f in check([target]).findings if f.fault.breaks_build]
        if bool(ours) != bool(errors):
            yield f"{path}: we reject {ours}, solc rejects {[e['message'] for e in errors]}"
        elif not errors:
            yield from _differences(target, output["contracts"][str(path)])


def _differences(target: Target, contracts: dict[str, Any]) -> Iterator[str]:
    for contract in target.file.declarations:
        if contract.kind not in CONTRACT_KINDS:
            continue
        documents = contracts[contract.name]["userdoc"], contracts[contract.name]["devdoc"]
        for declaration in (contract, *contract.members):
            entries = _entries(declaration, documents, target)
            ours = _as_solc_writes(declaration, target) if entries else {}
            theirs = [{key: entry.get(key) or None for key in ours} for entry in entries]
            if entries and ours not in theirs:
                yield f"{target.path}: {declaration.signature}: we read {ours}, solc {theirs}"


def _entries(declaration: Declaration, documents: tuple[Any, Any], target: Target) -> list[Any]:
    """solc's docs for the declaration; for each overload of its arity, if it has several."""
    kind, version = declaration.kind, declaration.file.version
    user, dev = documents
    if kind in CONTRACT_KINDS:
        return [user | dev]
    if kind == "variable" and declaration.is_public and version >= (0, 6, 9):
        notices = [v for k, v in user["methods"].items() if k.startswith(f"{declaration.name}(")]
        return [dict(*notices) | dev.get("stateVariables", {}).get(declaration.name, {})]
    unlisted = (kind == "function" and not declaration.is_public) or kind not in _SECTIONS
    if unlisted or (kind != "function" and version < (0, 8, 20)):
        return []
    found: dict[str, dict[str, Any]] = {}
    for document in documents:
        for signature, entry in document.get(_SECTIONS[kind], {}).items():
            if re.split("[(]", signature)[0] == declaration.name:
                for index, one in enumerate(entry if kind == "error" else [entry]):
                    found.setdefault(f"{signature}{index}", {}).update(one)
    siblings = target.inheritance.hierarchy.ancestors(declaration.parent or declaration)
    arities = {
        m.signature.partition("(")[2]
        for c in siblings
        for m in c.members
        if m.name == declaration.name
    }
    # An overload without docs is not listed at all.
    return [*found.values(), *[{}] * (len(found) < len(arities))]


def _as_solc_writes(declaration: Declaration, target: Target) -> dict[str, Any]:
    docs, version = target.inheritance.docs(declaration), declaration.file.version

    def joined(name: str) -> str:
        return "".join(tag.text for tag in docs.tags if tag.name == name)

    entry: dict[str, Any] = {"notice": joined("notice"), "details": joined("dev")}
    if declaration.kind in CONTRACT_KINDS:
        entry |= {"title": joined("title"), "author": joined("author")}
    entry["params"] = {tag.param: tag.text for tag in docs.tags if tag.name == "param"}
    if version >= ((0, 7, 6) if declaration.kind == "function" else (0, 8, 5)):
        tags = [tag for tag in docs.tags if tag.name == "return"]
        entry["returns"] = {
            value.name or f"_{index}": _after_name(tag.text) if value.name else tag.text
            for index, (tag, value) in enumerate(zip(tags, docs.returns or [], strict=False))
        }
    if version < (0, 6, 11):
        # Older scanners space the lines of a comment differently.
        return {"params": None} if not entry["params"] else {}
    return {key: value or None for key, value in entry.items()}


def _after_name(text: str) -> str:
    return re.split("[ \t]", text, maxsplit=1)[-1]


def package_disagreements(folder: Path) -> Iterator[str]:
    workspace = Workspace.around([folder])
    targets = workspace.targets(workspace.find([folder]))
    builder = Builder(targets[0].project, Toolchain(all_compilers()))
    failures: Failures = {}
    by_file = {target.file: target for target in targets}
    for compiler, files in builder.group(by_file, failures).items():
        output = builder.compile(compiler, files, lambda file: file.data, _DOCS, failures)
        for file in (file for file in files if file not in failures):
            yield from _differences(by_file[file], output["contracts"].get(str(file.path), {}))
    yield from (f"{file.path} did not compile: {cause}" for file, cause in failures.items())
    breaking = [finding for finding in check(targets).findings if finding.fault.breaks_build]
    yield from (f"{finding.target.path}: {finding.fault.message}" for finding in breaking)


def main() -> int:
    total = 0
    with tempfile.TemporaryDirectory() as scratch:
        runs = {
            f"{compiler}, 300 generated": generated_disagreements(
                compiler, range(300), Path(scratch)
            )
            for compiler in all_compilers()
        }
        for name in PACKAGES:
            runs[name] = package_disagreements(copy_package(MODULES / name, Path(scratch)))
        for title, run in runs.items():
            found = list(run)
            total += len(found)
            print(f"{title}: {len(found)} disagreements", *found[:5], sep="\n  ", flush=True)
    return int(total > 0)


if __name__ == "__main__":
    sys.exit(main())
