PYTHON ?= python3
BIN := $(CURDIR)/.venv/bin
NPM_INSTALL := npm install --ignore-scripts --no-package-lock --no-audit --no-fund

.PHONY: test lint demo docs benchmarks

test: .venv/installed tests/node_modules/installed
	PATH="$(BIN):$$PATH" pytest

lint: .venv/installed
	"$(BIN)/ruff" check .
	"$(BIN)/ruff" format --check .
	"$(BIN)/mypy"
	"$(BIN)/lint-imports"

demo: .venv/installed tests/node_modules/installed
	rm -rf build/demo && mkdir -p build && cp -R examples build/demo
	cd build/demo && SOLSUM_SOLC="$(CURDIR)/tests/node_modules/solc" "$(BIN)/solsum-ci" fix
	git --no-pager diff --no-index examples build/demo || true
	cd build/demo && "$(BIN)/solsum-ci" check

docs: .venv/installed
	"$(BIN)/python" docs/generate.py

benchmarks: .venv/installed benchmarks/node_modules/installed
	PATH="$(BIN):$$PATH" python -m benchmarks

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	"$(BIN)/pip" install --quiet --editable ".[all,dev]"
	touch $@

%/node_modules/installed: %/package.json
	$(NPM_INSTALL) --prefix $*
	touch $@
