-- Valid for both SQLite and PostgreSQL. Times are Unix milliseconds.

CREATE TABLE IF NOT EXISTS operations (
    op_key         TEXT PRIMARY KEY,
    tenant         TEXT NOT NULL,
    id             TEXT NOT NULL,
    action         TEXT NOT NULL,
    destination    TEXT NOT NULL,
    params         TEXT NOT NULL,
    params_version INTEGER NOT NULL,
    state          TEXT NOT NULL CHECK (state IN ('pending', 'running', 'confirmed', 'failed', 'unknown')),
    receipt        TEXT NOT NULL DEFAULT '',
    evidence       TEXT NOT NULL DEFAULT '[]',
    created        BIGINT NOT NULL,
    due            BIGINT NOT NULL,
    UNIQUE (tenant, id)
);

CREATE INDEX IF NOT EXISTS unsettled ON operations (created) WHERE state IN ('pending', 'running', 'unknown');

CREATE TABLE IF NOT EXISTS attempts (
    op_key  TEXT NOT NULL REFERENCES operations,
    n       INTEGER NOT NULL,
    started BIGINT NOT NULL,
    outcome TEXT NOT NULL,
    detail  TEXT NOT NULL,
    PRIMARY KEY (op_key, n)
);
