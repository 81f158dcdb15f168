CREATE SCHEMA app;
CREATE SEQUENCE app.tickets START 5 INCREMENT 2;
CREATE TABLE app."Users" (
    id serial PRIMARY KEY,
    token uuid NOT NULL DEFAULT gen_random_uuid() UNIQUE,
    "eMail" varchar(40) NOT NULL,
    born date,
    wakes time,
    seen timestamp(3),
    joined timestamptz DEFAULT now(),
    notice interval,
    profile jsonb DEFAULT '{}',
    tags text[] DEFAULT '{new}',
    credit numeric(9, 2) DEFAULT 0 CHECK (credit >= 0),
    photo bytea,
    ticket bigint DEFAULT nextval('app.tickets'));
CREATE TABLE orders (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    buyer int REFERENCES app."Users" ON DELETE CASCADE DEFERRABLE INITIALLY DEFERRED,
    count int,
    state text CHECK (state IN ('new', 'paid') OR state LIKE 'x%'),
    UNIQUE (count, state));
CREATE TABLE notes (line text);
CREATE UNIQUE INDEX ON app."Users" (lower("eMail"));
CREATE INDEX ON orders (count DESC, state);
CREATE INDEX large_orders ON orders (buyer) INCLUDE (state) WHERE count > 3;
CREATE VIEW states AS
    SELECT buyer, string_agg(state, ',' ORDER BY state) AS states
    FROM orders JOIN app."Users" u ON u.id = buyer WHERE u.born > '2000-01-01' GROUP BY buyer;
COMMENT ON TABLE orders IS 'What''s been bought';
COMMENT ON COLUMN orders.count IS 'Of items';
GRANT SELECT ON orders TO PUBLIC;

INSERT INTO app."Users" ("eMail", born, wakes, seen, notice, profile, photo) VALUES
    ('Ada@example.org', '2001-01-01', '06:30', '2020-01-01 01:02:03.456', '1 year 2 days 3s', '{"a": [1, 2]}', '\x00'),
    (E'a\ttab', NULL, NULL, 'infinity', NULL, NULL, NULL);
INSERT INTO orders (buyer, count, state) VALUES (1, 1, 'new'), (1, 5, 'paid'), (2, NULL, NULL);
INSERT INTO notes VALUES ('twice'), ('twice'), ('\.');
