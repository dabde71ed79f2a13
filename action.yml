name: truegreen
description: Catch skipped, weakened and bypassed tests in a pull request or a merge group.
branding:
  icon: check-circle
  color: green

inputs:
  token:
    description: Fetches the history, and reads the present description and the /waive comments. It never writes.
    default: ${{ github.token }}
  path:
    description: Where actions/checkout put the repository.
    default: .
  results:
    description: JUnit XML of this change's test run, as a file or a folder.
    default: ""
  base-results:
    description: JUnit XML of a test run on the base, to compare with.
    default: ""

outputs:
  conclusion:
    description: success, failure, or action_required while it waits for sign-off.
    value: ${{ steps.gate.outputs.conclusion }}
  sarif-file:
    description: The path of the findings that are not waived, as SARIF, for upload to code scanning.
    value: ${{ steps.gate.outputs.sarif-file }}

# The working directory holds the pull request's files. Python runs with -I, so that it imports none of them.
# setup-python leaves the job's environment alone, so each step names Python's shared library itself. Without that it is
# found only where GitHub's own runners keep it, and not in a container or on a self-hosted runner.
runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@e797f83bcb11b83ae66e0230d6156d7c80228e7c # v6.0.0
      with:
        python-version: "3.11"
        update-environment: false

    - name: Install truegreen
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        [ -z "${PYTHON:-}" ] || export LD_LIBRARY_PATH="${PYTHON%/bin/*}/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
        cd "$RUNNER_TEMP"
        "${PYTHON:-python3}" -I -m venv truegreen-venv
        truegreen-venv/bin/python -I -m pip install --quiet --no-compile --disable-pip-version-check "$GITHUB_ACTION_PATH"

    - id: gate
      name: Gate the change
      shell: bash
      env:
        GITHUB_TOKEN: ${{ inputs.token }}
        CHECKOUT: ${{ inputs.path }}
        RESULTS: ${{ inputs.results }}
        BASE_RESULTS: ${{ inputs.base-results }}
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        [ -z "${PYTHON:-}" ] || export LD_LIBRARY_PATH="${PYTHON%/bin/*}/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
        "$RUNNER_TEMP/truegreen-venv/bin/python" -I -m bot action --repo="${CHECKOUT:-.}" \
          --results="${RESULTS:-}" --base-results="${BASE_RESULTS:-}"
