-- Spreads one table of PostgreSQL over two Bennu servers, as the manual describes.
CREATE EXTENSION postgres_fdw;
CREATE SERVER a FOREIGN DATA WRAPPER postgres_fdw OPTIONS (host '127.0.0.1', port :'first', batch_size '100');
CREATE SERVER b FOREIGN DATA WRAPPER postgres_fdw OPTIONS (host '127.0.0.1', port :'second', batch_size '100');
CREATE USER MAPPING FOR CURRENT_USER SERVER a OPTIONS (user 'tester', password :'password');
CREATE USER MAPPING FOR CURRENT_USER SERVER b OPTIONS (user 'tester', password :'password');
CREATE TABLE orders (id bigint, total numeric(10, 2)) PARTITION BY HASH (id);
CREATE FOREIGN TABLE orders_a PARTITION OF orders FOR VALUES WITH (MODULUS 2, REMAINDER 0)
    SERVER a OPTIONS (table_name 'orders');
CREATE FOREIGN TABLE orders_b PARTITION OF orders FOR VALUES WITH (MODULUS 2, REMAINDER 1)
    SERVER b OPTIONS (table_name 'orders');
SET enable_partitionwise_aggregate = on;

INSERT INTO orders SELECT g, g / 4.0 FROM generate_series(1, 1000) g;
ANALYZE orders;
-- The call of random() keeps this update from being pushed down, so it goes by ctid.
UPDATE orders SET total = 0 WHERE id = 1000 AND random() < 2;
SELECT count(*), sum(total) FROM orders;
SELECT id, sum(total) FROM orders WHERE id IN (7, 8) GROUP BY id ORDER BY id;
