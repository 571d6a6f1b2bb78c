# Copy into .gitlab-ci.yml. It expects retrydrill.yaml at the top of the repository.
.retrydrill:
  stage: test
  # The shards need an image that can also run your integration.
  image: golang:1.26
  timeout: 30m
  variables:
    # Pin this to a commit: merge refuses shards that different versions ran.
    RETRYDRILL_VERSION: HEAD
  before_script:
    # Set the CI variable RETRYDRILL_URL to the git URL of your copy of retrydrill.
    - git clone "$RETRYDRILL_URL" /tmp/retrydrill
    - git -C /tmp/retrydrill checkout --detach "$RETRYDRILL_VERSION"
    - go -C /tmp/retrydrill install ./cmd/retrydrill
    # For postgres: true, add a PostgreSQL service and set RETRYDRILL_POSTGRES_URL. For redis: true, install redis-server.

retrydrill:
  extends: .retrydrill
  parallel: 3
  script:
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
