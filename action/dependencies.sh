#!/usr/bin/env bash
# Gets submodules and locked packages. No script, hook or tool that the repo names is run.
# A failure only warns: solsum-ci then names the imports that it cannot find.
set -uo pipefail

warn() { echo "::warning title=solsum-ci::$1 failed, so some imports may be missing."; }

# What these commands print comes from the repo, and must not pass for a runner's command.
quietly() {
  local marker="solsum-$RANDOM$RANDOM$RANDOM$RANDOM" status
  echo "::stop-commands::$marker"
  "$@"
  status=$?
  printf '\n::%s::\n' "$marker"
  return $status
}

tools=$RUNNER_TEMP/solsum-ci/tools
fetch_tool() { mkdir -p "$tools" && (cd "$tools" && npm install --silent --ignore-scripts --prefix . "$1"); }

install_locked() {
  # A config file in the repo could name another program as git, or scripts for Node to load.
  export npm_config_git=git npm_config_ignore_scripts=true
  if [[ -f package-lock.json || -f npm-shrinkwrap.json ]]; then
    npm ci --ignore-scripts --git=git --no-audit --no-fund
  elif [[ -f pnpm-lock.yaml ]]; then
    fetch_tool pnpm@10 && "$tools/node_modules/.bin/pnpm" install --frozen-lockfile --ignore-scripts \
      --ignore-pnpmfile --config.manage-package-manager-versions=false
  else
    fetch_tool yarn@1 && YARN_IGNORE_PATH=1 SKIP_YARN_COREPACK_CHECK=1 \
      "$tools/node_modules/.bin/yarn" install --frozen-lockfile --ignore-scripts --no-default-rc
  fi
}

top=$(git rev-parse --show-toplevel 2>/dev/null) || top=$(pwd -P)
if [[ -f $top/.gitmodules ]]; then
  quietly git -C "$top" submodule update --init --recursive --depth 1 || warn "Fetching the submodules"
fi

cd -P . || exit 0
until compgen -G 'package-lock.json' || compgen -G 'npm-shrinkwrap.json' ||
  compgen -G 'pnpm-lock.yaml' || compgen -G 'yarn.lock'; do
  [[ $PWD == "$top" || $PWD == / ]] && exit 0
  cd ..
done >/dev/null
[[ -d node_modules ]] && exit 0
# Package managers build a dependency from git by running its scripts, whatever they are told.
if grep -qsE '"?(resolved|tarball|repo)"?:? +"?(git[+:@]|.*codeload\.github\.com)|type: git' \
  package-lock.json npm-shrinkwrap.json pnpm-lock.yaml yarn.lock ||
  grep -qsE ': *"(git[+:@]|github:|gitlab:|bitbucket:|gist:)' <(node -p \
    'const p = JSON.parse(fs.readFileSync("package.json")); JSON.stringify([p.dependencies, p.devDependencies, p.optionalDependencies])'); then
  echo "::warning title=solsum-ci::The lockfile has a dependency from git, which cannot be installed without running its code. Install the packages in an earlier step."
  exit 0
fi
quietly install_locked || warn "Installing the locked packages"
