name: solsum-ci
description: Checks a Solidity repo's NatSpec, and suggests or opens the missing comments.
branding:
  icon: edit-3
  color: purple

inputs:
  mode:
    description: "`review`, `check`, `pr`, or `publish` for a fork's plan."
    default: review
  paths:
    description: Files or folders, one on each line. By default the project's own sources.
    default: ""
  working-directory:
    description: The project's folder.
    default: .
  preset:
    description: "`default` or `strict`. By default the one in solsum.toml."
    default: ""
  writer:
    description: "`model`, `template` or `llm`."
    default: model
  device:
    description: "`auto`, `cpu` or `cuda`."
    default: auto
  fail-on:
    description: "`findings`, `errors` or `never`. By default `findings` for `check`, else `errors`."
    default: ""
  deep:
    description: "`true` or `false`: whether to look for stale docs. By default only `review` does."
    default: ""
  compilers:
    description: Where missing compilers come from, `native` or `npm`.
    default: native
  dependencies:
    description: "`false` skips the submodules and the lockfile install."
    default: "true"
  max-comments:
    description: For `pr`, the most comments in one pull request. 0 is no cap.
    default: "0"
  plan:
    description: For `publish`, the plan that the fork's job wrote.
    default: ""
  llm-url:
    description: For the `llm` writer, an OpenAI-compatible base URL.
    default: ""
  llm-model:
    description: For the `llm` writer, the model's name.
    default: ""
  llm-key:
    description: For the `llm` writer, the key.
    default: ""
  token:
    description: The token for GitHub's API.
    default: ${{ github.token }}

outputs:
  findings:
    description: How many findings there are.
    value: ${{ steps.run.outputs.findings }}
  errors:
    description: How many of them are errors.
    value: ${{ steps.run.outputs.errors }}
  comments:
    description: How many comments were written.
    value: ${{ steps.run.outputs.comments }}
  coverage:
    description: The coverage in percent, before the edits.
    value: ${{ steps.run.outputs.coverage }}
  pr-url:
    description: For `pr`, the pull request's URL.
    value: ${{ steps.run.outputs.pr-url }}
  patch:
    description: The path of the patch, if there are edits.
    value: ${{ steps.run.outputs.patch }}
  sarif:
    description: The path of the SARIF file.
    value: ${{ steps.run.outputs.sarif }}
  plan:
    description: For `review`, the path of the plan.
    value: ${{ steps.run.outputs.plan }}

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@5fda3b95a4ea91299a34e894583c3862153e4b97 # v7.0.0
      with:
        python-version: "3.12"
        update-environment: false

    - id: survey
      name: Choose Python and torch
      shell: bash
      env:
        FALLBACK_PYTHON: ${{ steps.python.outputs.python-path }}
        MODE: ${{ inputs.mode }}
        WRITER: ${{ inputs.writer }}
        DEVICE: ${{ inputs.device }}
      run: bash "$GITHUB_ACTION_PATH/action/survey.sh"

    - uses: actions/cache@55cc8345863c7cc4c66a329aec7e433d2d1c52a9 # v6.1.0
      with:
        path: ${{ runner.temp }}/solsum-ci/venv
        key: solsum-ci-tool-${{ steps.survey.outputs.key }}

    - if: inputs.mode != 'publish'
      uses: actions/cache@55cc8345863c7cc4c66a329aec7e433d2d1c52a9 # v6.1.0
      with:
        path: ${{ runner.temp }}/solsum-ci/cache
        key: solsum-ci-facts-${{ steps.survey.outputs.key }}-${{ github.sha }}
        restore-keys: solsum-ci-facts-${{ steps.survey.outputs.key }}-

    - name: Install solsum-ci
      shell: bash
      env:
        PYTHON: ${{ steps.survey.outputs.python }}
        TORCH: ${{ steps.survey.outputs.torch }}
        KEY: ${{ steps.survey.outputs.key }}
      run: bash "$GITHUB_ACTION_PATH/action/install.sh"

    - if: inputs.mode != 'publish' && inputs.dependencies != 'false'
      name: Get the dependencies, without running their code
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      run: bash "$GITHUB_ACTION_PATH/action/dependencies.sh"

    - id: run
      name: Run solsum-ci
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        MODE: ${{ inputs.mode }}
        PATHS: ${{ inputs.paths }}
        PRESET: ${{ inputs.preset }}
        WRITER: ${{ inputs.writer }}
        DEVICE: ${{ inputs.device }}
        FAIL_ON: ${{ inputs.fail-on }}
        DEEP: ${{ inputs.deep }}
        COMPILERS: ${{ inputs.compilers }}
        MAX_COMMENTS: ${{ inputs.max-comments }}
        PLAN: ${{ inputs.plan }}
        SOLSUM_LLM_URL: ${{ inputs.llm-url }}
        SOLSUM_LLM_MODEL: ${{ inputs.llm-model }}
        SOLSUM_LLM_KEY: ${{ inputs.llm-key }}
        GITHUB_TOKEN: ${{ inputs.token }}
      run: bash "$GITHUB_ACTION_PATH/action/run.sh"
