-- A stint's mean power, which the daily totals have times seconds. The capacity has the same columns, and no power.
ALTER TABLE stints ADD COLUMN milliwatts BIGINT NOT NULL DEFAULT 0;
ALTER TABLE daily_totals ADD COLUMN milliwatts BIGINT NOT NULL DEFAULT 0;
ALTER TABLE capacity ADD COLUMN milliwatts BIGINT NOT NULL DEFAULT 0;
