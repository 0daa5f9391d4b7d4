name: mutagrade
description: Mark the work in this repository, with a summary and annotated compile errors.

inputs:
  source:
    description: A URL or path that pip installs mutagrade from. By default, the copy that `uses` names.
    default: ""
  assignment:
    description: The assignment's name. Leave it out in a student kit.
    default: ""
  path:
    description: The folder that holds the work.
    default: "."
  course:
    description: The folder of a course of your own.
    default: ""
  parts:
    description: The ids of the parts to mark, with spaces between them. By default, all but the optional ones.
    default: ""
  min-score:
    description: The percentage from which the step passes.
    default: "100"
  reports:
    description: Reports to write, as one FORMAT=FILE on each line.
    default: ""
  packages:
    description: Ubuntu packages to install first, such as graphviz.
    default: ""
  libraries:
    description: Python libraries that the assignment allows.
    default: ""

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v7
      with:
        python-version: "3.12"
        update-environment: false
    - name: Install mutagrade
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
        SOURCE: ${{ inputs.source }}
        PACKAGES: ${{ inputs.packages }}
        LIBRARIES: ${{ inputs.libraries }}
      run: |
        read -ra packages <<< "libseccomp2 ${PACKAGES//$'\n'/ }"
        read -ra libraries <<< "${LIBRARIES//$'\n'/ }"
        if ! dpkg --status "${packages[@]}" > /dev/null 2>&1; then
          sudo apt-get update -qq
          sudo apt-get install -qq --no-install-recommends "${packages[@]}" > /dev/null
        fi
        "$PYTHON" -P -m venv "$RUNNER_TEMP/mutagrade"
        "$RUNNER_TEMP/mutagrade/bin/pip" install --quiet "${SOURCE:-$GITHUB_ACTION_PATH}" "${libraries[@]}"
    - name: Check the work
      shell: bash
      env:
        ASSIGNMENT: ${{ inputs.assignment }}
        WORK: ${{ inputs.path }}
        COURSE: ${{ inputs.course }}
        PARTS: ${{ inputs.parts }}
        MIN_SCORE: ${{ inputs.min-score }}
        REPORTS: ${{ inputs.reports }}
      run: |
        arguments=("--min-score=$MIN_SCORE")
        read -ra parts <<< "${PARTS//$'\n'/ }"
        for part in "${parts[@]}"; do arguments+=("--part=$part"); done
        while read -r report; do
          [ -z "$report" ] || arguments+=("--also=$report")
        done <<< "$REPORTS"
        [ -z "$COURSE" ] || arguments+=("--course=$COURSE")
        if [ -n "$ASSIGNMENT" ]; then
          arguments+=(-- "$ASSIGNMENT" "$WORK")
        else
          cd -- "$WORK"
        fi
        "$RUNNER_TEMP/mutagrade/bin/mutagrade" check "${arguments[@]}"
