#!/usr/bin/env bash
# Decides which Python and which torch to use, and names the cache for that choice.
set -euo pipefail
# Outside the checkout, so that none of its files can be imported or run.
cd "$GITHUB_ACTION_PATH"

has_torch='import sys, importlib.metadata as m
assert sys.version_info >= (3, 11) and tuple(map(int, m.version("torch").split(".")[:2])) >= (2, 4)'
python=$FALLBACK_PYTHON
if python3 -I -c "$has_torch" 2>/dev/null; then
  python=$(python3 -I -c 'import sys; print(sys.executable)')
  torch=present
elif [[ $MODE == check || $MODE == publish || $WRITER == template ]]; then
  torch=none
elif [[ $DEVICE == cuda ]] || { [[ $DEVICE == auto ]] && nvidia-smi >/dev/null 2>&1; }; then
  torch=auto
else
  torch=cpu
fi

sources=$(find pyproject.toml solsum_ci templates model/weights action -type f ! -name '*.pyc' | sort)
key=$({ uname -sm; echo "$python $torch"; "$python" -V; git hash-object --stdin-paths <<<"$sources"; } |
  git hash-object --stdin)
printf '%s\n' "python=$python" "torch=$torch" "key=$key" >>"$GITHUB_OUTPUT"
