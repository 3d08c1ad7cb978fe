-- What sreport reads. Retention leaves these tables alone. Times are seconds since 1970, and days are those of UTC.

-- The times in which ended attempts ran, cut at each pause and at each midnight.
CREATE TABLE stints (
    job_id           BIGINT  NOT NULL,
    restarts         INTEGER NOT NULL,
    from_second      BIGINT  NOT NULL,
    until_second     BIGINT  NOT NULL,
    user_name        TEXT    NOT NULL,
    account          TEXT    NOT NULL,
    qos              TEXT    NOT NULL,
    partition_name   TEXT    NOT NULL,
    lost             BOOLEAN NOT NULL,
    cpus             BIGINT  NOT NULL,
    megabytes        BIGINT  NOT NULL,
    gpus             BIGINT  NOT NULL,
    nodes            BIGINT  NOT NULL,
    price_units      BIGINT  NOT NULL,
    price_millionths BIGINT  NOT NULL,
    PRIMARY KEY (job_id, restarts, from_second, partition_name)
);

CREATE INDEX stints_by_start ON stints (from_second);

-- The sums of each day's stints: amounts times seconds.
CREATE TABLE daily_totals (
    day_second       BIGINT  NOT NULL,
    user_name        TEXT    NOT NULL,
    account          TEXT    NOT NULL,
    qos              TEXT    NOT NULL,
    partition_name   TEXT    NOT NULL,
    lost             BOOLEAN NOT NULL,
    cpus             BIGINT  NOT NULL,
    megabytes        BIGINT  NOT NULL,
    gpus             BIGINT  NOT NULL,
    nodes            BIGINT  NOT NULL,
    price_units      BIGINT  NOT NULL,
    price_millionths BIGINT  NOT NULL,
    PRIMARY KEY (day_second, user_name, account, qos, partition_name, lost)
);

-- What the cluster had from each change until the next: in all, and out of service.
CREATE TABLE capacity (
    since_second     BIGINT NOT NULL,
    part             TEXT   NOT NULL,
    cpus             BIGINT NOT NULL,
    megabytes        BIGINT NOT NULL,
    gpus             BIGINT NOT NULL,
    nodes            BIGINT NOT NULL,
    price_units      BIGINT NOT NULL,
    price_millionths BIGINT NOT NULL,
    PRIMARY KEY (part, since_second)
);
