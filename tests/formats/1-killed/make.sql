-- Leaves commits that are only in the log, an index in mid-build, and a transaction that never commits.
CREATE TABLE late (k INTEGER PRIMARY KEY, v VARCHAR) SALT_BUCKETS = 2;
CREATE UNIQUE INDEX by_v ON late (v);
INSERT INTO late WITH RECURSIVE n (k) AS (SELECT 1 UNION ALL SELECT k + 1 FROM n WHERE k < 300) SELECT k, 'v' || k FROM n;
DELETE FROM late WHERE k % 3 = 0;
UPDATE shop.every_type SET big = 90 WHERE k = 5;
UPSERT INTO stock VALUES (7, 7, '2024-02-01');
UPSERT INTO sale (id, month, free) VALUES (8, 2, 8);
-- The expression is slow, so that the build is still running at the kill.
CREATE INDEX slow ON late (LENGTH(REGEXP_REPLACE(LPAD(v, 200000, 'ab'), 'a', ''))) ASYNC;
BEGIN;
INSERT INTO late VALUES (1000, 'never');
COPY (SELECT 1 AS one) TO 'ready' (FORMAT CSV);
