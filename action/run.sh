#!/usr/bin/env bash
# Turns the Action's inputs into one command.
set -euo pipefail

# solc-select keeps its compilers under VIRTUAL_ENV, which puts them in the cached folder.
export SOLSUM_CACHE_DIR=$RUNNER_TEMP/solsum-ci/cache VIRTUAL_ENV=$RUNNER_TEMP/solsum-ci/cache
solsum=$RUNNER_TEMP/solsum-ci/venv/bin/solsum-ci
[[ $MODE == publish ]] && exec "$solsum" github publish -- "$PLAN"

default_failure=errors
[[ $MODE == check ]] && default_failure=findings
options=(--install-solc "--solc-source=$COMPILERS" "--writer=$WRITER" "--device=$DEVICE")
options+=("--fail-on=${FAIL_ON:-$default_failure}" ${PRESET:+"--preset=$PRESET"})
[[ $MODE == pr ]] && options+=("--max-comments=$MAX_COMMENTS")
[[ $DEEP == true ]] && options+=(--deep)
[[ $DEEP == false ]] && options+=(--no-deep)
options+=(--)
while IFS= read -r path; do
  [[ -n $path ]] && options+=("$path")
done <<<"$PATHS"
exec "$solsum" github "$MODE" "${options[@]}"
