-- Has one row: how far etcd had got when records were last stored. An etcd that is behind it was restored from a backup.
CREATE TABLE etcd_mark (
    lease       TEXT   NOT NULL,
    renewals    BIGINT NOT NULL,
    last_job_id BIGINT NOT NULL
);
