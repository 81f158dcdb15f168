CREATE TABLE pets (name VARCHAR PRIMARY KEY, legs SMALLINT, born DATE, tags VARCHAR ARRAY);
\set quoted 'back\\slash '' and quote'
INSERT INTO pets VALUES (:'quoted', 4, '2024-03-01'::date, ARRAY['a b', 'c']);
INSERT INTO pets (name, legs) VALUES ($1, $2) \bind hen 2 \g
COPY pets (name, legs) FROM STDIN;
eel	\N
\.
BEGIN;
DELETE FROM pets;
ROLLBACK;
SELECT * FROM pets ORDER BY name;
\copy (SELECT name, legs FROM pets ORDER BY name) TO STDOUT WITH (FORMAT csv, HEADER)
\set VERBOSITY sqlstate
INSERT INTO pets (name) VALUES ('hen');
SELECT table_name FROM information_schema.tables WHERE table_name = 'pets';
\d pets
SHOW standard_conforming_strings;
