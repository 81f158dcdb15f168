-- Stores orders as Kudu and Impala do: in a hot table and a cold table, with a view over both.
CREATE TABLE sale_hot (id BIGINT, month STRING, buyer STRING, total DECIMAL(9, 2), PRIMARY KEY (id, month))
  PARTITION BY HASH (id) PARTITIONS 3,
  RANGE (month) (PARTITION VALUE = '2024-01', PARTITION VALUE = '2024-02', PARTITION VALUE = '2024-03')
  STORED AS KUDU;

CREATE TABLE sale_cold (id BIGINT, buyer STRING, total DECIMAL(9, 2))
  PARTITIONED BY (month STRING) STORED AS PARQUET;

CREATE VIEW sale AS
  SELECT id, month, buyer, total FROM sale_hot WHERE month >= '2024-01'
  UNION ALL
  SELECT id, month, buyer, total FROM sale_cold WHERE month < '2024-01';

INSERT INTO sale_hot VALUES
  (1, '2024-01', 'amira', 120.50), (2, '2024-01', 'jonas', 35), (3, '2024-03', 'amira', 64.20);
