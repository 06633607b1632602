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
    description: With `true`, the checkout's own decoder generator is run; with `base`, only the base's.
    default: "false"
  baseline:
    description: A file of the failures that `prove all` accepts.
    default: ""
  shard:
    description: K/N, for one part of `prove all`.
    default: ""
  merge:
    description: A directory with the `output` of each shard in it. They are joined, and nothing is proved.
    default: ""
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
      uses: actions/setup-python@v6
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
        BASELINE: ${{ inputs.baseline }}
        SHARD: ${{ inputs.shard }}
        MERGE: ${{ inputs.merge }}
        ARGUMENTS: ${{ inputs.arguments }}
        OUTPUT: ${{ inputs.output }}
      run: |
        finish() {
          echo "status=$1" >> "$GITHUB_OUTPUT"
          exit "$1"
        }
        refuse() {
          echo "error: $1" >&2
          finish 2
        }
        if [ -z "$SPEC" ]; then refuse "the input 'spec' must name the specification"; fi
        if [ "$GENERATE" = base ] && [ -z "$BASE" ]; then refuse "'generate: base' needs the input 'base'"; fi
        reports=()
        for format in json:json html:html junit:xml sarif:sarif markdown:md; do
          reports+=("--${format%:*}=$OUTPUT/report.${format#*:}")
          rm -f -- "$OUTPUT/report.${format#*:}"
        done
        # An earlier step's tests would be read as part of a specification that they lie in.
        for file in "$OUTPUT"/tests/*.asl; do
          if grep -qs '^// PTO-TEST: .*"the run ends without an error' -- "$file"; then rm -- "$file"; fi
        done
        options=("--spec=$SPEC" "--emit-tests=$OUTPUT/tests" "${reports[@]}")
        while IFS= read -r path; do
          if [ -n "$path" ]; then options+=("--proofs=$path"); fi
        done <<< "$PROOFS"
        if [ "$GENERATE" = true ]; then options+=(--generate); fi
        if [ "$GENERATE" = base ]; then options+=(--base-generator); fi
        read -r -d '' -a more <<< "$ARGUMENTS" || true
        if [ -n "$MERGE" ]; then
          command=(merge "${reports[@]}" "${more[@]}" -- "$MERGE"/*/report.json)
        elif [ -n "$BASE" ]; then
          folder=$SPEC
          if [ -f "$SPEC" ]; then folder=$(dirname -- "$SPEC"); fi
          here() { git -C "$folder" "$@"; }
          known() { here rev-parse --quiet --verify --end-of-options "$BASE^{commit}" > /dev/null; }
          depth=()
          if [ "$(here rev-parse --is-shallow-repository)" = true ]; then depth=(--depth=1); fi
          if [[ $BASE == *..* ]]; then
            # A range needs the history back to the merge base.
            if [ ${#depth[@]} != 0 ]; then here fetch --quiet --no-tags --unshallow origin || true; fi
          elif ! known; then
            # A clone of depth 1 lacks even the parents of its own commit.
            if [ ${#depth[@]} != 0 ]; then
              here fetch --quiet --no-tags --deepen=1 -- origin "$(here rev-parse HEAD)" || true
            fi
            if ! known; then
              here fetch --quiet --no-tags "${depth[@]}" -- origin "${BASE#origin/}" ||
                refuse "the clone lacks the base, and it cannot be fetched: raise 'fetch-depth'"
              BASE=$(here rev-parse FETCH_HEAD)
            fi
          fi
          command=(diff "${options[@]}" "${more[@]}" -- "$BASE")
        else
          if [ -n "$BASELINE" ]; then options+=("--baseline=$BASELINE"); fi
          if [ -n "$SHARD" ]; then options+=("--shard=$SHARD"); fi
          command=(prove "${options[@]}" "${more[@]}" all)
        fi
        status=0
        "$RUNNER_TEMP/ptoverify/bin/ptoverify" "${command[@]}" || status=$?
        if [ -f "$OUTPUT/report.md" ]; then cat -- "$OUTPUT/report.md" >> "$GITHUB_STEP_SUMMARY"; fi
        finish "$status"
