# Copy to .github/workflows/retrydrill.yml. It expects retrydrill.yaml at the top of the repository.
name: retrydrill

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

env:
  # Set this repository variable to the git URL of your copy of retrydrill.
  RETRYDRILL_URL: ${{ vars.RETRYDRILL_URL }}
  # Pin this to a commit: merge refuses shards that different versions ran.
  RETRYDRILL_VERSION: HEAD

jobs:
  drill:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    strategy:
      # The merge needs every shard, also after one has failed.
      fail-fast: false
      matrix:
        shard: [1, 2, 3]
    env:
      SHARD: ${{ matrix.shard }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version: stable
          cache: false
      - name: Install retrydrill
        run: |
          git clone "$RETRYDRILL_URL" "$RUNNER_TEMP/retrydrill"
          git -C "$RUNNER_TEMP/retrydrill" checkout --detach "$RETRYDRILL_VERSION"
          go -C "$RUNNER_TEMP/retrydrill" install ./cmd/retrydrill
      - name: Allow the sandbox's namespaces
        run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      # Install what your integration needs here.
      # For postgres: true, run "docker pull postgres:17-alpine". For redis: true, install redis-server.
      - name: Run this shard
        env:
          SHARDS: ${{ strategy.job-total }}
        run: retrydrill run --seed 1 --shard "$SHARD/$SHARDS" --out "shards/$SHARD"
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: retrydrill-shard-${{ matrix.shard }}
          path: shards
          overwrite: true

  report:
    needs: drill
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    timeout-minutes: 10
    steps:
      - uses: actions/setup-go@v6
        with:
          go-version: stable
          cache: false
      - name: Install retrydrill
        run: |
          git clone "$RETRYDRILL_URL" "$RUNNER_TEMP/retrydrill"
          git -C "$RUNNER_TEMP/retrydrill" checkout --detach "$RETRYDRILL_VERSION"
          go -C "$RUNNER_TEMP/retrydrill" install ./cmd/retrydrill
      - uses: actions/download-artifact@v8
        with:
          pattern: retrydrill-shard-*
          path: shards
          # Each artifact brings its own folder, since a lone one would be given none.
          merge-multiple: true
      - name: Merge the shards
        run: retrydrill merge --out retrydrill-report shards/*
      - name: Write the job summary
        if: ${{ !cancelled() && hashFiles('retrydrill-report/summary.md') != '' }}
        run: cat retrydrill-report/summary.md >> "$GITHUB_STEP_SUMMARY"
      # The artifact has index.html, and junit.xml for a test reporter.
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: retrydrill-report
          path: retrydrill-report
          overwrite: true
