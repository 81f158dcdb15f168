-- Indexes on expressions whose results have changed since format 1.
CREATE TABLE price (k INTEGER PRIMARY KEY, x DOUBLE);
CREATE INDEX by_cents ON price (CAST(x * 100 AS BIGINT));
CREATE INDEX by_rounded ON price (ROUND(x, 1));
CREATE INDEX dear ON price (x) WHERE CAST(x AS INTEGER) >= 20;
INSERT INTO price VALUES (1, 19.99), (2, 5.25);
