-- Uses everything that format 1 stores. tests/formats/make-database runs it.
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
