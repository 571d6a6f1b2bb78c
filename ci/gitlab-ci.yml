# Copy into .gitlab-ci.yml. It expects retrydrill.yaml at the top of the repository.
#
# retrydrill is not published as a Go module. Set the CI variable RETRYDRILL_SOURCE to where your copy is:
#   a git URL   https://git.example.test/retrydrill.git#COMMIT
#   an archive  the URL of a .tar.gz, of the source or from "make dist"
# Name a commit or a tag, so that every shard runs the same version.
.retrydrill:
  stage: test
  # The shards need an image that can also run your integration.
  image: golang:1.26
  timeout: 30m
  before_script:
    - |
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
      cd "$CI_PROJECT_DIR"

# Add what your config asks for to this job:
#   postgres: true  Add the service postgres:17-alpine with a POSTGRES_PASSWORD, and set RETRYDRILL_POSTGRES_URL to
#                   postgres://postgres:PASSWORD@postgres:5432/postgres. The database's clock moves only for a superuser.
#   redis: true     Run "apt-get update && apt-get install -y redis-server".
#   mysql: true     Install mariadb-server-core in the same way, or add a service and set RETRYDRILL_MYSQL_URL.
# The clock needs Linux 5.7 or later, ptrace and seccomp. The sandbox needs namespaces, which Docker refuses by default.
# Without them, a fixed host reaches its fake only through HTTPS_PROXY. For both, put
# cap_add = ["SYS_ADMIN", "SYS_PTRACE"] under [runners.docker] in the runner's config.toml.
retrydrill:
  extends: .retrydrill
  parallel: 3
  script:
    # To run the specs from "retrydrill init --specs" too, use this command. It cannot build from a "make dist" archive.
    #   make chaos FLAGS="--seed 1 --shard $CI_NODE_INDEX/$CI_NODE_TOTAL" OUT="shards/$CI_NODE_INDEX"
    - retrydrill run --seed 1 --shard "$CI_NODE_INDEX/$CI_NODE_TOTAL" --out "shards/$CI_NODE_INDEX"
  artifacts:
    when: always
    expire_in: 1 week
    paths:
      - shards/

retrydrill-report:
  extends: .retrydrill
  needs: [retrydrill]
  # The report matters most when a shard has failed.
  when: always
  script:
    - retrydrill merge --out retrydrill-report shards/*
  after_script:
    - if [ -f retrydrill-report/summary.md ]; then cat retrydrill-report/summary.md; fi
  artifacts:
    when: always
    expose_as: retrydrill report
    paths:
      - retrydrill-report/
    reports:
      junit: retrydrill-report/junit.xml
