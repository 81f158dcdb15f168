-- Keeps orders in one table, which needs no monthly job. It adds a range for each month, moves the
-- months that are over three months old to Parquet, and drops them after seven years.
CREATE TABLE sale (id BIGINT, sold DATE, buyer VARCHAR, total DECIMAL(9, 2), PRIMARY KEY (id, sold))
  PARTITION BY RANGE (sold)
  PARTITION_INTERVAL = 'MONTH', ARCHIVE_AFTER = '3 MONTHS', DROP_AFTER = '7 YEARS';

INSERT INTO sale VALUES
  (1, NOW() - 200, 'amira', 120.50), (2, NOW() - 200, 'jonas', 35), (3, NOW(), 'amira', 64.20);
