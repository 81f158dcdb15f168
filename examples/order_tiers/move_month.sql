-- The monthly job for two_tables.sql. `old` is the oldest hot month, and `new` the month to come:
--
--   bennu DIR --var old=2024-01 --var new=2024-04 move_month.sql

-- After this copy the month is in both tables, and the view still reads it from the hot table.
INSERT INTO sale_cold PARTITION (month)
  SELECT id, buyer, total, month FROM sale_hot WHERE month = '${var:old}';
COMPUTE INCREMENTAL STATS sale_cold;

-- A write to that month between the copy and this step is lost.
ALTER VIEW sale AS
  SELECT id, month, buyer, total FROM sale_hot WHERE month > '${var:old}'
  UNION ALL
  SELECT id, month, buyer, total FROM sale_cold WHERE month <= '${var:old}';

ALTER TABLE sale_hot DROP RANGE PARTITION VALUE = '${var:old}';
ALTER TABLE sale_hot ADD RANGE PARTITION VALUE = '${var:new}';
