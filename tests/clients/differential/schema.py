"""The tables that both servers hold, and their first rows."""

from random import Random

from datatypes import TYPES, quote

# The table samples has one column of each type. This maps the name of a type to that of its column.
COLUMNS = {name: f"c_{name}" for name in TYPES}
SAMPLE_COUNT = 12
OWNER_COUNT = 5


def column_type(name: str) -> str:
    return "numeric(9, 3)" if name == "numeric" else TYPES[name].sql


def sample_row(random: Random, key: int) -> str:
    values = [str(key)]
    for datatype in TYPES.values():
        is_null = random.random() < 0.15
        values.append("NULL" if is_null else quote(random.choice(datatype.ordinary)))
    return f"({', '.join(values)})"


def create(random: Random) -> list[str]:
    """Returns the statements that replace the tables with fresh ones."""
    columns = ", ".join(f"{COLUMNS[name]} {column_type(name)}" for name in TYPES)
    samples = ", ".join(sample_row(random, key) for key in range(1, SAMPLE_COUNT + 1))
    return [
        "DROP TABLE IF EXISTS items",
        "DROP TABLE IF EXISTS owners",
        "DROP TABLE IF EXISTS samples",
        f"CREATE TABLE samples (id integer PRIMARY KEY, {columns})",
        "CREATE INDEX samples_by_int ON samples (c_int)",
        "CREATE INDEX samples_by_text ON samples (c_text, c_date)",
        "CREATE TABLE owners (id serial PRIMARY KEY, name varchar(5) NOT NULL UNIQUE,"
        " balance numeric(6, 2) DEFAULT 10 CHECK (balance >= 0), active boolean DEFAULT true)",
        "CREATE TABLE items (owner integer REFERENCES owners (id), slot smallint,"
        " amount bigint NOT NULL DEFAULT 1, note text DEFAULT 'none', PRIMARY KEY (owner, slot))",
        f"INSERT INTO samples VALUES {samples}",
        "INSERT INTO owners (name, balance) VALUES"
        " ('a', 0), ('b', 2.5), ('abc', NULL), ('ABC', 100), ('é', 2.5)",
        "INSERT INTO items VALUES"
        " (1, 1, 5, 'a'), (1, 2, 0, NULL), (2, 1, 5, 'b'), (3, 0, -2, 'abc'), (3, 2, 42, 'a')",
    ]


CONTENTS = [
    "SELECT * FROM samples ORDER BY id",
    "SELECT * FROM owners ORDER BY id",
    "SELECT * FROM items ORDER BY owner, slot",
]
