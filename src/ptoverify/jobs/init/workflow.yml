name: ptoverify
on:
  pull_request:
  push:
    branches: [main]
  workflow_dispatch:
permissions:
  contents: read
jobs:
  # No code of the pull request is run here, and the job can write nothing.
  compare:
    if: github.event_name == 'pull_request'
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 2
          persist-credentials: false
      - uses: actions/cache/restore@v4
        with:
          path: ~/.cache/ptoverify
          key: ptoverify-${{ github.event.pull_request.base.sha }}
          restore-keys: ptoverify-
      - uses: %action
        with:
          spec: .
          proofs: %proofs
          base: HEAD^1
          generate: base
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: ptoverify-report
          path: ptoverify-report

  prove:
    if: github.event_name != 'pull_request'
    runs-on: ubuntu-latest
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/cache/restore@v4
        with:
          path: ~/.cache/ptoverify
          key: ptoverify-${{ github.sha }}
          restore-keys: ptoverify-
      - uses: %action
        with:
          spec: .
          proofs: %proofs
          baseline: %baseline
          generate: true
          shard: ${{ matrix.shard }}/${{ strategy.job-total }}
          output: shards/${{ matrix.shard }}
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: shard-${{ matrix.shard }}
          path: shards
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: cache-${{ matrix.shard }}
          path: ~/.cache/ptoverify
          include-hidden-files: true
          retention-days: 1

  merge:
    needs: prove
    if: ${{ !cancelled() && github.event_name != 'pull_request' }}
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v5
        with:
          pattern: shard-*
          path: shards
          merge-multiple: true
      - uses: actions/download-artifact@v5
        with:
          pattern: cache-*
          path: ~/.cache/ptoverify
          merge-multiple: true
      - uses: actions/cache/save@v4
        with:
          path: ~/.cache/ptoverify
          key: ptoverify-${{ github.sha }}
      - uses: %action
        with:
          spec: .
          merge: shards
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: ptoverify-report
          path: ptoverify-report

  # The only job that may write. It runs nothing of the tree, and a fork's token lacks the right.
  annotate:
    needs: [compare, merge]
    if: ${{ !cancelled() && (github.event_name != 'pull_request' || github.event.pull_request.head.repo.full_name == github.repository) }}
    runs-on: ubuntu-latest
    permissions:
      actions: read
      contents: read
      security-events: write
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v5
        with:
          pattern: ptoverify-report
          path: ptoverify-report
          merge-multiple: true
      - uses: github/codeql-action/upload-sarif@v4
        if: hashFiles('ptoverify-report/report.sarif') != ''
        with:
          sarif_file: ptoverify-report/report.sarif
          category: ptoverify
