-- Only types and statements that SQLite and PostgreSQL share.
-- Times are nanoseconds since 1970. Lists of nodes and the options are JSON.

CREATE TABLE job_attempts (
    job_id             BIGINT  NOT NULL,
    restarts           INTEGER NOT NULL,
    resource           TEXT    NOT NULL,
    name               TEXT    NOT NULL,
    user_name          TEXT    NOT NULL,
    uid                BIGINT  NOT NULL,
    gid                BIGINT  NOT NULL,
    group_name         TEXT    NOT NULL,
    account            TEXT    NOT NULL,
    partition_name     TEXT    NOT NULL,
    phase              TEXT    NOT NULL,
    reason             TEXT    NOT NULL,
    message            TEXT    NOT NULL,
    priority           BIGINT  NOT NULL,
    options            TEXT    NOT NULL,
    node_count         INTEGER NOT NULL,
    tasks              INTEGER NOT NULL,
    cpus               INTEGER NOT NULL,
    memory_megabytes   BIGINT  NOT NULL,
    gpus               INTEGER NOT NULL,
    time_limit_seconds BIGINT  NOT NULL,
    submitted_at       BIGINT  NOT NULL,
    started_at         BIGINT,
    ended_at           BIGINT,
    nodes              TEXT    NOT NULL,
    exit_code          INTEGER,
    exit_signal        INTEGER,
    cancelled_by       BIGINT,
    working_dir        TEXT    NOT NULL,
    input_file         TEXT    NOT NULL,
    output_file        TEXT    NOT NULL,
    error_file         TEXT    NOT NULL,
    appends            BOOLEAN NOT NULL,
    submit_host        TEXT    NOT NULL,
    PRIMARY KEY (job_id, restarts)
);

-- sacct's usual questions: what ended since midnight, of one user or of all, and what has this name.
CREATE INDEX job_attempts_by_end ON job_attempts (ended_at);
CREATE INDEX job_attempts_by_user ON job_attempts (user_name, ended_at);
CREATE INDEX job_attempts_by_uid ON job_attempts (uid, ended_at);
CREATE INDEX job_attempts_by_name ON job_attempts (name, ended_at);

CREATE TABLE job_steps (
    job_id      BIGINT  NOT NULL,
    restarts    INTEGER NOT NULL,
    ordinal     INTEGER NOT NULL,
    step_id     TEXT    NOT NULL,
    name        TEXT    NOT NULL,
    phase       TEXT    NOT NULL,
    nodes       TEXT    NOT NULL,
    tasks       INTEGER NOT NULL,
    cpus        INTEGER NOT NULL,
    started_at  BIGINT  NOT NULL,
    ended_at    BIGINT,
    exit_code   INTEGER,
    exit_signal INTEGER,
    PRIMARY KEY (job_id, restarts, ordinal),
    FOREIGN KEY (job_id, restarts) REFERENCES job_attempts (job_id, restarts) ON DELETE CASCADE
);
