-- Every version must give answers.csv for this.
CHECK DATABASE;
SELECT * FROM shop.every_type ORDER BY k;
SELECT /*+ NO_COLUMNAR */ SUM(big), MAX(words) FROM shop.every_type;
SELECT * FROM every_key ORDER BY a, b;
SELECT n FROM every_key WHERE a = 'eu' AND b = 7 AND c = 19.9 AND d = -0.5 AND e = TIMESTAMP '2024-03-01' AND f IS NULL;
SELECT /*+ INDEX(every_key by_n) */ b, later FROM every_key WHERE n = 2;
SELECT /*+ INDEX(every_key by_upper) */ COUNT(*) AS n FROM every_key WHERE UPPER(a) = 'EU';
SELECT /*+ INDEX(every_key by_some) */ n FROM every_key WHERE b = 8 AND n > 1;
SELECT table_name, index_state FROM SYSTEM.CATALOG WHERE table_type = 'i' ORDER BY table_name;
INSERT INTO no_key VALUES ('new');
SELECT v, weight FROM no_key (weight DECIMAL(5, 2)) ORDER BY v;
SELECT * FROM coin WHERE metal = 'gold';
SELECT * FROM totals ORDER BY a;
SELECT NEXT VALUE FOR ticket AS ticket;
SELECT repeated('ab', 2) AS twice;
UPSERT INTO stock VALUES (1, 99, '2023-01-01'), (3, -1, '2024-01-01');
SELECT * FROM stock;
SELECT k, "CDC JSON" FROM stock_changes WHERE k < 3 ORDER BY cdc_position;
SELECT id FROM event;
SELECT * FROM sale (note VARCHAR) ORDER BY id;
SELECT id FROM sale WHERE free < 1;
SHOW RANGE PARTITIONS sale;
ALTER TABLE sale RESTORE RANGE PARTITION VALUE = 1;
SELECT * FROM sale (note VARCHAR) WHERE month = 1 ORDER BY id;
INSERT INTO lake VALUES (3, 2, 'a/b');
SELECT * FROM lake ORDER BY k;
CHECK DATABASE;

SHOW CREATE TABLE team;
SHOW CREATE TABLE player;
INSERT INTO team (name) VALUES ('reds'), ('greens') ON CONFLICT DO NOTHING;
DELETE FROM team WHERE name = 'blues';
SELECT * FROM team ORDER BY id;
SELECT * FROM player;
SELECT /*+ INDEX(note note_words) */ id, ROUND(BM25(body, 'run OR 裹', 'english'), 4) AS score FROM note
WHERE MATCH(body, 'run OR 裹', 'english') ORDER BY id;
SELECT /*+ INDEX(note note_tags) */ id FROM note WHERE 'b' = ANY(tags) ORDER BY id;
SELECT /*+ INDEX(note note_meta) */ id FROM note WHERE meta @> '{"n": 1}' ORDER BY id;
SELECT pipeline_name, state, format, query FROM SYSTEM.PIPELINES;
SHOW CREATE TABLE call;
SELECT * FROM call ORDER BY at;
SELECT * FROM visit;
SELECT * FROM joined;
SELECT OBJ_DESCRIPTION(CAST('visit' AS REGCLASS)) AS remark;
!connect db;TenantId=ada
SELECT * FROM mine ORDER BY id;
!connect db;CurrentSCN=2500
SELECT * FROM price;
!connect db
SELECT * FROM price;
