-- Stores the orders of two_tables.sql in a single table, which has both a hot and a cold tier.
CREATE TABLE sale (id BIGINT, month STRING, buyer STRING, total DECIMAL(9, 2), PRIMARY KEY (id, month))
  PARTITION BY RANGE (month) (PARTITION VALUE = '2024-01', PARTITION VALUE = '2024-02', PARTITION VALUE = '2024-03');

INSERT INTO sale VALUES
  (1, '2024-01', 'amira', 120.50), (2, '2024-01', 'jonas', 35), (3, '2024-03', 'amira', 64.20);
