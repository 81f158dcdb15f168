SELECT /*+ INDEX(price by_cents) */ k FROM price WHERE CAST(x * 100 AS BIGINT) = 1999;
SELECT /*+ INDEX(price by_rounded) */ k, ROUND(x, 1) AS r FROM price WHERE ROUND(x, 1) > 6;
SELECT /*+ INDEX(price dear) */ k FROM price WHERE CAST(x AS INTEGER) >= 20;
SELECT DISTINCT table_name, index_state FROM SYSTEM.CATALOG WHERE index_state IS NOT NULL ORDER BY 1;
CHECK DATABASE;
