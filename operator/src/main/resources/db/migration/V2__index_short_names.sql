-- PostgreSQL refuses an index entry of over 2704 bytes, which a job's name can reach.
DROP INDEX job_attempts_by_name;
CREATE INDEX job_attempts_by_name ON job_attempts (substr(name, 1, 200), ended_at);
