"""Generates statements that change rows."""

from datatypes import TYPES, quote
from expressions import Builder
from queries import condition
from schema import COLUMNS, OWNER_COUNT, SAMPLE_COUNT
from templates import lines

# A statement here either changes one row or can fail in only one way. KEY stands for the key of an
# owner who may not exist.
CONSTRAINED = [
    "INSERT INTO owners (name) VALUES (#text) RETURNING id, name, balance",
    "INSERT INTO owners (name, balance) VALUES ($varchar, $numeric) RETURNING *",
    "INSERT INTO owners VALUES (DEFAULT, #varchar, DEFAULT, $bool) ON CONFLICT DO NOTHING",
    "INSERT INTO owners (name, balance) VALUES (#varchar, ~count) ON CONFLICT (name)"
    " DO UPDATE SET balance = owners.balance + excluded.balance RETURNING *",
    "INSERT INTO owners DEFAULT VALUES",
    "INSERT INTO items (owner, slot) VALUES (KEY, $small) RETURNING *",
    "INSERT INTO items VALUES (KEY, ~count, $numeric, $int) RETURNING amount, note",
    "INSERT INTO items VALUES (KEY, ~count, $big) ON CONFLICT (owner, slot)"
    " DO UPDATE SET amount = excluded.amount WHERE items.amount < excluded.amount RETURNING *",
    "INSERT INTO items SELECT id, ~count FROM owners ON CONFLICT DO NOTHING",
    "INSERT INTO items SELECT id, 7 FROM owners, generate_series(1, 2)"
    " ON CONFLICT (owner, slot) DO UPDATE SET note = 'again'",
    "UPDATE owners SET balance = balance - $numeric WHERE id = KEY RETURNING balance",
    "UPDATE owners SET balance = balance * 500 WHERE id = KEY RETURNING balance",
    "UPDATE owners SET name = $text WHERE id = KEY RETURNING upper(name)",
    "UPDATE owners SET (balance, active) = (DEFAULT, NOT active) WHERE id >= KEY",
    "UPDATE owners SET id = id + 100 WHERE id = KEY AND id < 100",
    "UPDATE items SET owner = KEY WHERE owner = KEY AND slot = 1 RETURNING *",
    "UPDATE items i SET note = o.name FROM owners o WHERE o.id = i.owner AND o.active",
    "DELETE FROM owners WHERE id = KEY RETURNING name",
    "DELETE FROM items WHERE owner = KEY AND slot = ~count RETURNING *",
    "DELETE FROM items USING owners WHERE owner = id AND name = $text",
]
WRONG_WRITES = lines("""
    INSERT INTO items VALUES (1, 9, 1, 'a', 2); INSERT INTO items (owner, slot) VALUES (1)
    INSERT INTO items (owner, owner) VALUES (1, 1); INSERT INTO items (missing) VALUES (1)
    INSERT INTO items VALUES (1, 9) ON CONFLICT (note) DO NOTHING; UPDATE items SET amount = $text
    UPDATE items SET amount = sum(amount)
    UPDATE owners SET active = $int; DELETE FROM missing
""")
ASSIGNMENT_CASTS = [
    ("small", "numeric"),
    ("int", "float"),
    ("numeric", "big"),
    ("text", "date"),
    ("varchar", "text"),
    ("char", "text"),
    ("date", "instant"),
    ("timestamp", "instant"),
    ("instant", "timestamp"),
]


def constrained(build: Builder) -> str:
    template = build.random.choice(WRONG_WRITES if build.chance(0.1) else CONSTRAINED)
    while "KEY" in template:
        template = template.replace("KEY", str(build.random.randint(1, OWNER_COUNT + 2)), 1)
    return build.fill(template)


def insert_sample(build: Builder) -> str:
    names = build.random.sample(list(TYPES), 6)
    columns = ", ".join(COLUMNS[name] for name in names)
    values = ", ".join(build.fill(build.random.choice(["$T", "#T"]), name=name) for name in names)
    key = build.random.randint(1, SAMPLE_COUNT + 4)
    return f"INSERT INTO samples (id, {columns}) VALUES ({key}, {values}) RETURNING {columns}"


def update_sample(build: Builder) -> str:
    name = build.any_type()
    if build.chance(0.4):
        name, source = build.random.choice(ASSIGNMENT_CASTS)
        value = build.operand(source, 0)
    else:
        value = quote(build.random.choice(TYPES[name].ordinary))
    column = COLUMNS[name]
    key = build.random.randint(1, SAMPLE_COUNT)
    return f"UPDATE samples SET {column} = {value} WHERE id = {key} RETURNING {column}"


def change_samples(build: Builder) -> str:
    build.aliases = ["s"]
    if build.chance(0.3):
        return build.fill("DELETE FROM samples s WHERE id % 6 = ~count AND $bool", depth=1)
    name = build.any_type()
    value = build.operand(name, 0)
    return f"UPDATE samples s SET {COLUMNS[name]} = {value} WHERE {condition(build)}"


def write(build: Builder) -> str:
    generators = [constrained, insert_sample, update_sample, change_samples]
    [generate] = build.random.choices(generators, [6, 1, 2, 1])
    return generate(build)
