-- schema.sql, for MySQL and MariaDB. The names are binary, since the default collation takes "A" for "a".

CREATE TABLE IF NOT EXISTS operations (
    op_key         VARBINARY(255) PRIMARY KEY,
    tenant         VARBINARY(255) NOT NULL,
    id             VARBINARY(255) NOT NULL,
    action         TEXT NOT NULL,
    destination    TEXT NOT NULL,
    params         TEXT NOT NULL,
    params_version INTEGER NOT NULL,
    state          VARCHAR(16) NOT NULL CHECK (state IN ('pending', 'running', 'confirmed', 'failed', 'unknown')),
    receipt        VARCHAR(255) NOT NULL DEFAULT '',
    evidence       MEDIUMTEXT NOT NULL DEFAULT ('[]'),
    created        BIGINT NOT NULL,
    due            BIGINT NOT NULL,
    UNIQUE (tenant, id),
    INDEX unsettled (state, created)
) CHARACTER SET utf8mb4;

CREATE TABLE IF NOT EXISTS attempts (
    op_key  VARBINARY(255) NOT NULL,
    n       INTEGER NOT NULL,
    started BIGINT NOT NULL,
    outcome TEXT NOT NULL,
    detail  TEXT NOT NULL,
    PRIMARY KEY (op_key, n),
    FOREIGN KEY (op_key) REFERENCES operations (op_key)
) CHARACTER SET utf8mb4;
