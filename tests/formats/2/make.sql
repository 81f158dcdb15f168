-- Uses everything that format 2 stores. tests/formats/make-database runs it.
CREATE SCHEMA shop;
CREATE TABLE shop.every_type (
  k INTEGER PRIMARY KEY, yes BOOLEAN, tiny TINYINT, small SMALLINT, big BIGINT, unsigned_big UNSIGNED_LONG, f FLOAT,
  d DOUBLE, free DECIMAL, money DECIMAL(9, 2), day DATE, hour TIME, instant TIMESTAMP, code CHAR(3), f2.words VARCHAR,
  fixed BINARY(2), bytes VARBINARY, encoded VARBINARY_ENCODED, doc JSON, numbers INTEGER[], names VARCHAR[])
  COMPRESSION = 'ZSTD', GUIDE_POSTS_WIDTH = 100;
INSERT INTO shop.every_type VALUES (
  1, TRUE, -128, 300, -9223372036854775807, 5, 0.1, 1e-300, 12345678901234567890.0123456789, -19.90, '1969-07-20 20:17:40',
  '1970-01-01 10:20:30.5', '2024-03-01 10:20:30.123456789', 'eu', '首页', x'01', x'0001FF', x'00', '{"a": [1]}',
  ARRAY[1, NULL], ARRAY['', 'x']);
INSERT INTO shop.every_type (k) VALUES (2);
INSERT INTO shop.every_type (k, big, d, free, instant, words) VALUES
  (3, 7, 2.5, 1.5, '2024-01-01', 'a'), (4, 8, 3.5, 2, '2024-01-02', 'a'), (5, 9, 4.5, 3, '2024-01-03', 'b');
UPDATE STATISTICS shop.every_type;
-- These are the patch of a sealed chunk.
UPDATE shop.every_type SET big = 70 WHERE k = 3;
DELETE FROM shop.every_type WHERE k = 4;

CREATE TABLE every_key (
  a VARCHAR NOT NULL, b INTEGER NOT NULL, c DECIMAL, d DOUBLE NOT NULL, e TIMESTAMP NOT NULL, f VARBINARY, v INTEGER, gone INTEGER,
  PRIMARY KEY (a, b DESC, c, d DESC, e, f)) SALT_BUCKETS = 4;
INSERT INTO every_key VALUES ('eu', 7, 19.90, -0.5, '2024-03-01', NULL, 1, 9), ('eu', 8, NULL, 2, '1960-01-01', x'0001', 2, 9),
  ('', -1, -0.001, 0, '2024-03-01', x'', 3, 9);
ALTER TABLE every_key DROP COLUMN gone;
ALTER TABLE every_key ADD later VARCHAR DEFAULT 'then';
ALTER TABLE every_key RENAME COLUMN v TO n;
CREATE UNIQUE INDEX by_n ON every_key (n DESC) INCLUDE (later);
CREATE LOCAL INDEX by_upper ON every_key (UPPER(a));
CREATE UNCOVERED INDEX by_some ON every_key (b) WHERE n > 1;
CREATE INDEX disabled ON every_key (d);
ALTER INDEX disabled ON every_key DISABLE;

CREATE TABLE no_key (v VARCHAR NOT NULL);
INSERT INTO no_key VALUES ('twice'), ('twice');
UPSERT INTO no_key (v, weight DECIMAL(5, 2)) VALUES ('dynamic', 3.5);

CREATE TABLE exhibit (owner VARCHAR NOT NULL, kind CHAR(4) NOT NULL, id INTEGER NOT NULL, PRIMARY KEY (owner, kind, id)) MULTI_TENANT = TRUE;
CREATE VIEW coin (metal VARCHAR) AS SELECT * FROM exhibit WHERE kind = 'coin';
CREATE INDEX by_metal ON coin (metal);
UPSERT INTO coin (owner, id, metal) VALUES ('ada', 1, 'gold');
CREATE VIEW totals (a, total) AS SELECT a, SUM(n) FROM every_key GROUP BY a;

CREATE SEQUENCE ticket START WITH 10 INCREMENT BY 5 CACHE 1;
SELECT NEXT VALUE FOR ticket;
CREATE FUNCTION repeated(VARCHAR, INTEGER) RETURNS VARCHAR AS 'repeated' USING LIBRARY 'libbennu_test_functions.so';

CREATE TABLE stock (k INTEGER PRIMARY KEY, n INTEGER, seen ROW_TS) TTL = 'n < 0';
CREATE CDC stock_changes ON stock INCLUDE (PRE, POST);
UPSERT INTO stock VALUES (1, 5, '2024-01-01'), (2, 6, '2024-01-01');
UPSERT INTO stock VALUES (1, 4, '2024-01-02');
DELETE FROM stock WHERE k = 2;
CREATE TABLE event (id INTEGER NOT NULL, at DATE NOT NULL, PRIMARY KEY (id, at ROW_TIMESTAMP)) TTL = 3600;
UPSERT INTO event VALUES (1, '2020-01-01'), (2, '9000-01-01');

CREATE TABLE sale (id INTEGER, month INTEGER, free DECIMAL, instant TIMESTAMP, tags VARCHAR[], PRIMARY KEY (id, month))
  PARTITION BY HASH (id) PARTITIONS 2, RANGE (month) (PARTITION VALUE = 1, PARTITION 2 <= VALUES < 4, PARTITION VALUE = 9);
CREATE INDEX by_free ON sale (free);
UPSERT INTO sale (id, month, free, instant, tags, note VARCHAR) VALUES
  (1, 1, 0.1234567890123456789012345, '2024-03-01 10:20:30.123456789', ARRAY['a'], 'odd'), (2, 2, 2, NULL, NULL, NULL), (3, 9, 3, NULL, NULL, NULL);
UPSERT INTO sale (id, month) VALUES (4, 1);
ALTER TABLE sale ARCHIVE RANGE PARTITION VALUE = 1;
ALTER TABLE sale DROP RANGE PARTITION VALUE = 9;
CREATE TABLE lake (k INTEGER, money DECIMAL(9, 2)) PARTITIONED BY (region VARCHAR) STORED AS PARQUET;
INSERT INTO lake VALUES (1, 1.25, 'a/b'), (2, NULL, NULL);

-- Constraints, identity columns and defaults that are expressions.
CREATE TABLE team (
  id INTEGER GENERATED ALWAYS AS IDENTITY (START WITH 10) PRIMARY KEY,
  name VARCHAR UNIQUE, size INTEGER DEFAULT 1, drawn BOOLEAN DEFAULT (RAND() < 2), CHECK (size > 0));
CREATE TABLE player (
  id INTEGER PRIMARY KEY,
  team INTEGER REFERENCES team ON DELETE CASCADE DEFERRABLE INITIALLY DEFERRED);
INSERT INTO team (name) VALUES ('reds'), ('blues');
INSERT INTO player VALUES (1, 10), (2, 11);
ALTER TABLE team ALTER COLUMN size SET DEFAULT 5;

-- Postings, in blocks and as changes.
CREATE TABLE note (id INTEGER PRIMARY KEY, body VARCHAR, tags VARCHAR[], meta JSONB);
INSERT INTO note VALUES (1, 'Running late', ARRAY['a'], '{"n": 1}'), (2, '包裹 runs and runs', ARRAY['a', 'b'], '{"n": [2]}'),
  (3, 'early', NULL, NULL), (4, 'on time', NULL, NULL), (5, 'runs', NULL, NULL);
CREATE FULLTEXT INDEX note_words ON note (body) ANALYZER = 'english';
CREATE INVERTED INDEX note_tags ON note (tags);
CREATE INVERTED INDEX note_meta ON note (meta);
UPSERT INTO note VALUES (5, 'late again', ARRAY['b'], '{"n": 1}');

-- A pipeline that has never run, and a tier policy that is not due for a long time.
BEGIN;
CREATE PIPELINE notes FROM KAFKA (BROKERS '127.0.0.1:9', TOPIC 'notes', FORMAT CSV) (n INTEGER, t VARCHAR)
  INTO note (id, body) AS SELECT n, LOWER(t) FROM messages;
ALTER PIPELINE notes PAUSE;
COMMIT;
CREATE TABLE call (at DATE PRIMARY KEY, seconds INTEGER)
  PARTITION BY RANGE (at) (PARTITION '2020-01-01' <= VALUES < '2021-01-01') ARCHIVE_AFTER = '500 YEARS', DROP_AFTER = '900 YEARS';
INSERT INTO call VALUES ('2020-01-01', 1), ('2020-01-02', 2), ('2020-01-03', 3);
ALTER TABLE call ARCHIVE RANGE PARTITION '2020-01-01' <= VALUES < '2021-01-01';

-- The types of PostgreSQL's dialect, and definitions that keep its meaning.
!connect db;Dialect=postgres;ChunkRows=2
CREATE TABLE visit (
  id serial, day date, token uuid, hour time, seen timestamp, stay interval, doc jsonb, days date[], PRIMARY KEY (day, token));
INSERT INTO visit (day, token, hour, seen, stay, doc, days) VALUES ('2024-02-29', '00112233-4455-6677-8899-aabbccddeeff', '23:59:59.5',
  '2024-03-01 10:20:30.123456', '1 month 2 days 03:00', '{"b": 1, "a": [1.0]}', '{2024-01-01,NULL}');
CREATE VIEW joined AS SELECT id || NULL AS nothing FROM visit;
COMMENT ON TABLE visit IS 'One row for each guest';

!connect db;TenantId=ada;ChunkRows=2
CREATE VIEW mine (note VARCHAR) AS SELECT * FROM exhibit;
UPSERT INTO mine VALUES ('vase', 2, 'blue');

!connect db;CurrentSCN=1000;ChunkRows=2
CREATE TABLE price (k INTEGER PRIMARY KEY, cents INTEGER) VERSIONS = 3;
!connect db;CurrentSCN=2000;ChunkRows=2
UPSERT INTO price VALUES (1, 100);
!connect db;CurrentSCN=3000;ChunkRows=2
ALTER TABLE price ADD currency VARCHAR;
UPSERT INTO price VALUES (1, 120, 'EUR');

-- Late rows come last, so that they are not yet merged into the archive.
!connect db;ChunkRows=2
UPSERT INTO call VALUES ('2020-01-01', 10), ('2020-01-04', 4);
DELETE FROM call WHERE seconds = 2;
