# Copy to .github/workflows/retrydrill.yml. It expects retrydrill.yaml at the top of the repository.
name: retrydrill

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

env:
  # retrydrill is not published as a Go module. Set this repository variable to where your copy is:
  #   a git URL   https://git.example.test/retrydrill.git#COMMIT
  #   an archive  the URL of a .tar.gz, of the source or from "make dist"
  # Name a commit or a tag, so that every shard runs the same version. If the URL has a token, use a secret.
  RETRYDRILL_SOURCE: ${{ vars.RETRYDRILL_SOURCE }}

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
      - &install
        name: Install retrydrill
        run: |
          cd "$(mktemp -d)"
          case "${RETRYDRILL_SOURCE:?set it to a git URL or the URL of a .tar.gz}" in
            *.tar.gz | *.tar.gz\?* | *.tgz | *.tgz\?*) curl -fsSL "$RETRYDRILL_SOURCE" | tar -xz ;;
            *\#*) git clone -q "${RETRYDRILL_SOURCE%#*}" . && git checkout -q "${RETRYDRILL_SOURCE##*#}" -- ;;
            *) git clone -q "$RETRYDRILL_SOURCE" . ;;
          esac || exit
          if [ -f retrydrill ]; then # an archive from "make dist"
            install -D retrydrill "$(go env GOPATH)/bin/retrydrill"
          else
            [ -f go.mod ] || cd ./*/ # most archives have one folder around the source
            go install ./cmd/retrydrill
          fi
      # Ubuntu refuses namespaces to ordinary users. Without them, a fixed host reaches its fake only through HTTPS_PROXY.
      - name: Allow the sandbox's namespaces
        run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      # Install what your integration needs here, and what its config asks for:
      #   postgres: true  Run "docker pull postgres:17-alpine", or set RETRYDRILL_POSTGRES_URL to PostgreSQL 13 or later.
      #                   The database's clock moves only if that URL names a superuser.
      #   redis: true     Run "sudo apt-get update && sudo apt-get install -y redis-server".
      #   mysql: true     Have mariadbd or mysqld on the path or in /usr/sbin, or set RETRYDRILL_MYSQL_URL.
      #                   If there is neither, run "docker pull mariadb:11".
      # The clock needs Linux 5.7 or later, ptrace and seccomp, which this runner has. If the job has a "container", give that
      # "options: --cap-add SYS_ADMIN --cap-add SYS_PTRACE" for the sandbox and the clock, and drop the step above.
      #
      # To run the specs from "retrydrill init --specs" too, use this command. It cannot build from a "make dist" archive.
      #   make chaos FLAGS="--seed 1 --shard $SHARD/$SHARDS" OUT="shards/$SHARD"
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
      - *install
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
