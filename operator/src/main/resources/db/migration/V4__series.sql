-- What is kept of samples. A subject is cluster, node/NAME or job/ID/RESTARTS. Times are milliseconds since 1970.
CREATE TABLE series (
    subject  TEXT   PRIMARY KEY,
    saved_ms BIGINT NOT NULL,
    packed   BYTEA  NOT NULL
);

CREATE INDEX series_by_age ON series (saved_ms);
