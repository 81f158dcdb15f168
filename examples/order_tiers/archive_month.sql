-- The monthly job for one_table.sql. The move is one atomic statement:
--
--   bennu DIR --var old=2024-01 --var new=2024-04 archive_month.sql
ALTER TABLE sale ARCHIVE RANGE PARTITION VALUE = '${var:old}';

ALTER TABLE sale ADD IF NOT EXISTS RANGE PARTITION VALUE = '${var:new}';
