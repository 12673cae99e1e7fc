"""Call graphs as Mermaid, DOT, or pictures through Graphviz."""

import re
import subprocess
from collections.abc import Sequence

from solsum_ci.analysis.call_graph import Edge
from solsum_ci.errors import SolsumError

SUFFIXES = (".mmd", ".md", ".dot", ".gv", ".svg", ".png")


def graph_file(edges: Sequence[Edge], roots: Sequence[str], suffix: str) -> bytes:
    if suffix in (".svg", ".png"):
        return picture(edges, roots, suffix[1:])
    if suffix in (".dot", ".gv"):
        return dot(edges, roots).encode()
    text = mermaid(edges, roots)
    return (f"```mermaid\n{text}```\n" if suffix == ".md" else text).encode()


def mermaid(edges: Sequence[Edge], roots: Sequence[str] = ()) -> str:
    ids = _node_ids(edges, roots)
    lines = [f'{node}["{_safe(name)}"]' for name, node in ids.items()]
    for edge in edges:
        arrow = "-.->" if edge.kind == "external" else "-->"
        label = f'|"{_label(edge)}"|' if _label(edge) else ""
        lines.append(f"{ids[edge.caller]} {arrow}{label} {ids[edge.callee]}")
    return "flowchart LR\n" + "".join(f"  {line}\n" for line in lines)


def dot(edges: Sequence[Edge], roots: Sequence[str]) -> str:
    ids = _node_ids(edges, roots)
    lines = ["rankdir=LR", 'node [shape=box, style=rounded, fontname="Helvetica"]']
    lines += [
        f'{node} [label="{_safe(name)}", penwidth={1 + (name in roots)}]'
        for name, node in ids.items()
    ]
    for edge in edges:
        style = "dashed" if edge.kind == "external" else "solid"
        lines.append(
            f'{ids[edge.caller]} -> {ids[edge.callee]} [label="{_label(edge)}", style={style}]'
        )
    return "digraph calls {\n" + "".join(f"  {line};\n" for line in lines) + "}\n"


def picture(edges: Sequence[Edge], roots: Sequence[str], image_format: str) -> bytes:
    command, source = ["dot", f"-T{image_format}"], dot(edges, roots).encode()
    try:
        return subprocess.run(command, input=source, capture_output=True, check=True).stdout
    except FileNotFoundError as error:
        raise SolsumError("A picture needs Graphviz's `dot`. Install graphviz.") from error
    except subprocess.CalledProcessError as error:
        raise SolsumError(f"Graphviz failed: {error.stderr.decode(errors='replace')}") from error


def _node_ids(edges: Sequence[Edge], roots: Sequence[str]) -> dict[str, str]:
    names = dict.fromkeys([*roots, *(name for edge in edges for name in edge[:2])])
    return {name: f"n{index}" for index, name in enumerate(names)}


def _label(edge: Edge) -> str:
    notes = ["modifier"] * (edge.kind == "modifier") + [f"{edge.times} times"] * (edge.times > 1)
    return ", ".join(notes)


def _safe(name: str) -> str:
    return re.sub(r"[^\w$.,()\[\] ]", "_", name)
