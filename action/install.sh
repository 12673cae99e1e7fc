#!/usr/bin/env bash
# Installs solsum-ci in an environment of its own, unless the cache has brought one.
set -euo pipefail
cd "$GITHUB_ACTION_PATH"

venv=$RUNNER_TEMP/solsum-ci/venv
[[ -f $venv/installed-$KEY ]] && exit 0
"$PYTHON" -I -m venv --clear "$venv"
extra=all
case $TORCH in
  present)
    site='import sysconfig; print(sysconfig.get_path("purelib"))'
    theirs='import importlib.metadata as m; print(m.distribution("torch").locate_file(""))'
    "$PYTHON" -I -c "$theirs" >"$("$venv/bin/python" -I -c "$site")/torch.pth"
    ;;
  none) extra=analysis,github ;;
  *)
    # PyPI's torch for Linux is the CUDA build, of several GB. uv knows where the others are.
    "$venv/bin/pip" install --quiet uv
    "$venv/bin/uv" pip install --quiet --no-config --python "$venv" --torch-backend "$TORCH" 'torch>=2.4,<3'
    ;;
esac
"$venv/bin/pip" install --quiet ".[$extra]"
touch "$venv/installed-$KEY"
