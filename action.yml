name: ptoverify
description: Proves the contracts of an ASL1 specification, or shows what a change does to them.

inputs:
  spec:
    description: The specification, from the workspace. A pto-spec checkout, a directory or a file.
    required: true
  base:
    description: A commit to compare with, by `ptoverify diff`. Without one, `ptoverify prove all` runs.
    default: ""
  proofs:
    description: Files or directories of your own proofs, one on each line.
    default: ""
  generate:
    description: With `true`, the checkout's own decoder generator is run.
    default: "false"
  arguments:
    description: More arguments for the command, separated by white space.
    default: ""
  output:
    description: The directory for the reports and the emitted tests.
    default: ptoverify-report

outputs:
  status:
    description: The exit status of ptoverify.
    value: ${{ steps.verify.outputs.status }}

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v5
      with:
        python-version: "3.12"
        update-environment: false
    - name: Install ptoverify
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      # -I keeps the modules of the tree under verification off the path.
      run: |
        "$PYTHON" -I -m venv "$RUNNER_TEMP/ptoverify"
        "$RUNNER_TEMP/ptoverify/bin/pip" install --quiet "$GITHUB_ACTION_PATH"
    - id: verify
      name: Run ptoverify
      shell: bash
      env:
        SPEC: ${{ inputs.spec }}
        BASE: ${{ inputs.base }}
        PROOFS: ${{ inputs.proofs }}
        GENERATE: ${{ inputs.generate }}
        ARGUMENTS: ${{ inputs.arguments }}
        OUTPUT: ${{ inputs.output }}
      run: |
        if [ -z "$SPEC" ]; then
          echo "error: the input 'spec' must name the specification" >&2
          exit 2
        fi
        options=("--spec=$SPEC" "--emit-tests=$OUTPUT/tests")
        for format in json:json html:html junit:xml sarif:sarif markdown:md; do
          options+=("--${format%:*}=$OUTPUT/report.${format#*:}")
          rm -f -- "$OUTPUT/report.${format#*:}"
        done
        while IFS= read -r path; do
          if [ -n "$path" ]; then options+=("--proofs=$path"); fi
        done <<< "$PROOFS"
        if [ "$GENERATE" = true ]; then options+=(--generate); fi
        read -r -d '' -a more <<< "$ARGUMENTS" || true
        command=(prove "${options[@]}" "${more[@]}" all)
        if [ -n "$BASE" ]; then
          folder=$SPEC
          if [ -f "$SPEC" ]; then folder=$(dirname -- "$SPEC"); fi
          if ! git -C "$folder" rev-parse --quiet --verify --end-of-options "$BASE^{commit}" > /dev/null; then
            git -C "$folder" fetch --quiet --no-tags --depth=1 -- origin "$BASE"
            BASE=$(git -C "$folder" rev-parse FETCH_HEAD)
          fi
          command=(diff "${options[@]}" "${more[@]}" -- "$BASE")
        fi
        status=0
        "$RUNNER_TEMP/ptoverify/bin/ptoverify" "${command[@]}" || status=$?
        echo "status=$status" >> "$GITHUB_OUTPUT"
        if [ -f "$OUTPUT/report.md" ]; then cat -- "$OUTPUT/report.md" >> "$GITHUB_STEP_SUMMARY"; fi
        exit "$status"
