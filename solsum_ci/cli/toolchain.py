"""The arguments that choose compilers."""

from __future__ import annotations

import argparse
from functools import partial
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from solsum_ci.analysis.compilation import Toolchain


def add_toolchain_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("compilers").add_argument
    text = "a solc binary, or the folder of the npm package; repeatable (default: $SOLSUM_SOLC)"
    add("--solc", action="append", default=[], metavar="PATH", help=text)
    add("--install-solc", action="store_true", help="download the compilers that are missing")
    text = "where --install-solc gets them: through solc-select (default) or from npm"
    add("--solc-source", choices=("native", "npm"), default="native", help=text)
    text = "`framework` builds with Foundry or Hardhat, which runs the repo's own code"
    add("--build", choices=("ast", "framework"), default="ast", help=text)


def toolchain(arguments: argparse.Namespace, in_ci: bool = False) -> Toolchain:
    from solsum_ci.analysis.compilation import Toolchain
    from solsum_ci.analysis.compilers import named_compilers
    from solsum_ci.analysis.installation import install

    installer = partial(install, arguments.solc_source) if arguments.install_solc else None
    return Toolchain(
        named_compilers(arguments.solc), installer, not in_ci, arguments.build == "framework"
    )
