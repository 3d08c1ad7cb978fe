-- The letters that the mail server has yet to take. Times are milliseconds since 1970.
CREATE TABLE mail_posts (
    post_key TEXT PRIMARY KEY,
    body TEXT NOT NULL,
    made_ms BIGINT NOT NULL,
    failures INTEGER NOT NULL,
    due_ms BIGINT NOT NULL
);

CREATE INDEX mail_posts_by_due ON mail_posts (due_ms);
