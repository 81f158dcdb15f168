"""Generates statements that only read. Each orders its rows totally."""

from datatypes import TYPES
from expressions import Builder
from schema import COLUMNS, SAMPLE_COUNT
from templates import RISKY, WRONG, lines

# Equal values in the columns of these types look alike, so it is no matter which a group shows.
GROUPABLE = [name for name in TYPES if name != "interval"]

AGGREGATES = lines("""
    count(*); count($T); sum($small); sum($int); sum($big); sum(s.c_numeric); sum(s.c_float)
    sum($interval); avg($int); avg($big); avg(s.c_numeric); avg(s.c_float); avg($interval)
    min($int); max(s.c_numeric); min($text); max(s.c_varchar); max(s.c_char); min($date)
    max($time); max($instant); min(s.c_interval); max($ints); bool_and($bool); bool_or($bool)
    bit_or($int)
""")
ORDERED_AGGREGATES = lines("""
    string_agg($text, ',' ORDER BY s.id DESC); array_agg($int ORDER BY s.c_text ~order, s.id)
    array_agg(s.c_char ORDER BY s.id); array_agg(DISTINCT s.c_text ORDER BY s.c_text ~order)
    jsonb_agg($T ORDER BY s.id); jsonb_object_agg(s.id, $T); count(DISTINCT s.c_numeric)
    sum(DISTINCT $int); percentile_cont(0.5) WITHIN GROUP (ORDER BY s.c_float)
    percentile_disc(0.5) WITHIN GROUP (ORDER BY s.c_int)
""")
RANKINGS = lines("rank(); dense_rank(); percent_rank(); cume_dist()")
POSITIONS = lines("""
    row_number(); ntile(3); lag($T); lead($T, ~count); lag($T, 1, $T); first_value($T)
    last_value($T); nth_value($T, 2)
""")
ROW_FRAMES = lines("""
    ROWS UNBOUNDED PRECEDING; ROWS BETWEEN ~count PRECEDING AND ~count FOLLOWING
    ROWS BETWEEN 1 FOLLOWING AND UNBOUNDED FOLLOWING; ROWS BETWEEN 3 PRECEDING AND 1 PRECEDING
    RANGE BETWEEN CURRENT ROW AND UNBOUNDED FOLLOWING
""")
RANGE_WINDOWS = lines("""
    ORDER BY s.c_int ~order RANGE BETWEEN ~count PRECEDING AND ~count FOLLOWING
    ORDER BY s.c_date ~order RANGE interval '1 mon' PRECEDING; PARTITION BY s.c_bool
""")
JOINS = lines("JOIN; LEFT JOIN; RIGHT JOIN; FULL JOIN")
SET_OPERATORS = lines("UNION; UNION ALL; INTERSECT; INTERSECT ALL; EXCEPT; EXCEPT ALL")
MIXED_PAIRS = [("small", "big"), ("int", "float"), ("varchar", "text"), ("date", "timestamp")]

# The expressions in these read no columns.
WHOLE_QUERIES = [
    "SELECT * FROM generate_series(~offset, $small, 1 + ~count) ORDER BY 1",
    "SELECT g FROM generate_series(0.5, ~count, 1) g ORDER BY g DESC",
    "SELECT g FROM generate_series(timestamptz '2024-03-09', '2024-03-12', '1 day') g ORDER BY 1",
    "SELECT * FROM unnest($texts) WITH ORDINALITY ORDER BY 2",
    "SELECT * FROM unnest($ints, $texts) u (a, b) ORDER BY a ~order, b",
    "SELECT id, u FROM samples, unnest(c_ints) u ORDER BY id, u ~order",
    "SELECT id, unnest(c_texts) FROM samples ORDER BY 1, 2",
    "SELECT id, e.* FROM samples, jsonb_each(jsonb_build_object('k', c_jsonb)) e ORDER BY 1, 2",
    "SELECT * FROM (VALUES (1, $T), (2, #T), (3, NULL)) v ORDER BY 2 ~order, 1",
    "SELECT $T, 1 UNION ALL SELECT #T, 2 ORDER BY 2",
    "SELECT * FROM owners o LEFT JOIN items i ON i.owner = o.id AND slot > $int ORDER BY id, slot",
    "SELECT * FROM owners FULL JOIN (SELECT id, c_int FROM samples) s USING (id) ORDER BY id",
    "SELECT o.id, l.* FROM owners o LEFT JOIN LATERAL (SELECT slot, amount FROM items"
    " WHERE owner = o.id ORDER BY slot ~order LIMIT ~count) l ON true ORDER BY 1, 2",
    "SELECT id, ARRAY(SELECT note FROM items WHERE owner = id ORDER BY slot) FROM owners"
    " ORDER BY id",
    "SELECT owner, slot, sum(amount) FROM items GROUP BY ROLLUP (owner, slot) ORDER BY 1, 2",
    "SELECT id, name, count(slot) FROM owners LEFT JOIN items ON owner = id GROUP BY id ORDER BY 1",
    "SELECT to_jsonb(o) FROM owners o ORDER BY balance ~order, id FETCH FIRST ~count ROWS ONLY",
    "WITH RECURSIVE r (n) AS (SELECT 1 UNION SELECT n + 1 FROM r WHERE n < $small)"
    " SELECT * FROM r ORDER BY n",
    "WITH w AS (SELECT id, $T AS v FROM owners) SELECT * FROM w WHERE id > $int ORDER BY id",
]
WRONG_QUERIES = lines("""
    SELECT * FROM missing; SELECT id FROM owners, samples; SELECT name, count(*) FROM owners
    SELECT id FROM owners WHERE count(*) > 1; SELECT id FROM owners ORDER BY 2
    SELECT 1 UNION SELECT 1, 2; SELECT $int UNION SELECT $date; SELECT (SELECT id FROM owners)
    SELECT id FROM owners LIMIT -1; SELECT id FROM owners OFFSET -1
    SELECT DISTINCT name FROM owners ORDER BY id; SELECT id FROM owners WHERE id
    SELECT DISTINCT ON (name) id FROM owners ORDER BY id
    SELECT id FROM owners WHERE rank() OVER () = 1
""")


def limit(build: Builder) -> str:
    return build.fill(" LIMIT ~count OFFSET ~count") if build.chance(0.3) else ""


def condition(build: Builder) -> str:
    return build.expression("bool", build.random.randrange(2))


def where(build: Builder) -> str:
    return f" WHERE {condition(build)}" if build.chance(0.5) else ""


def groupable_column(build: Builder) -> str:
    return COLUMNS[build.random.choice(GROUPABLE)]


def scalar(build: Builder) -> str:
    return f"SELECT {build.expression(build.any_type(), build.random.randrange(3))}"


def risky_scalar(build: Builder) -> str:
    """Reads at most one row, so that at most one error is possible."""
    template = build.random.choice(WRONG if build.chance(0.2) else RISKY)
    if build.chance(0.6):
        return f"SELECT {build.fill(template)}"
    build.aliases = ["s"]
    key = build.random.randint(1, SAMPLE_COUNT)
    return f"SELECT {build.fill(template)} FROM samples s WHERE s.id = {key}"


def awkward_scalar(build: Builder) -> str:
    name = build.any_type()
    value = build.constant(name, build.random.choice(TYPES[name].awkward), is_ordinary=False)
    templates = [template for template in RISKY if template.startswith(f"${name} ~arithmetic")]
    template = build.random.choice(["$T", "$T::text", "to_jsonb($T)", "$T ~compare #T", *templates])
    before, _, after = template.replace("$T", f"${name}").partition(f"${name}")
    return f"SELECT {before}{value}{build.fill(after, name=name)}"


def scan(build: Builder) -> str:
    build.aliases = ["s"]
    value = build.expression(build.any_type(), build.random.randrange(2))
    order = build.fill("2 ~order, 1") if build.chance(0.5) else "1"
    return f"SELECT s.id, {value} FROM samples s{where(build)} ORDER BY {order}{limit(build)}"


def join(build: Builder) -> str:
    build.aliases = ["s", "t"]
    name = build.any_type()
    left, right = build.random.choice(MIXED_PAIRS) if build.chance(0.3) else (name, name)
    match = f"s.{COLUMNS[left]} = t.{COLUMNS[right]}"
    kind = build.random.choice(JOINS)
    # PostgreSQL refuses some full joins that compare two types and have a second condition.
    if build.chance(0.4) and (left == right or kind != "FULL JOIN"):
        match += f" AND ({condition(build)})"
    tables = f"samples s {kind} samples t ON {match}"
    value = build.fill("$T")
    return f"SELECT s.id, t.id, {value} FROM {tables}{where(build)} ORDER BY 1, 2{limit(build)}"


def subquery(build: Builder) -> str:
    build.aliases = ["s", "t"] if build.chance(0.6) else ["t"]
    column = COLUMNS[build.any_type()]
    source = f"FROM samples t WHERE {condition(build)}"
    operator = build.random.choice(["IN", "NOT IN", "> ALL", "<= ANY"])
    test = build.random.choice(
        [
            f"s.{column} {operator} (SELECT t.{column} {source})",
            f"EXISTS (SELECT 1 {source})",
            f"NOT EXISTS (SELECT 1 {source})",
            f"s.id > (SELECT count(*) {source})",
            f"s.{column} = (SELECT t.{column} {source} ORDER BY t.id LIMIT 1)",
        ]
    )
    if build.chance(0.5):
        return f"SELECT s.id, {test} FROM samples s ORDER BY 1"
    return f"SELECT s.id FROM samples s WHERE {test} ORDER BY 1"


def set_operation(build: Builder) -> str:
    build.aliases = ["s"]
    name = build.random.choice(GROUPABLE)
    names = build.random.choice(MIXED_PAIRS) if build.chance(0.3) else (name, name)
    sides = [f"SELECT {COLUMNS[side]} FROM samples s{where(build)}" for side in names]
    operator = build.random.choice(SET_OPERATORS)
    return f"{sides[0]} {operator} {sides[1]} ORDER BY 1 {build.fill('~order')}{limit(build)}"


def aggregate(build: Builder, templates: list[str]) -> str:
    call = build.fill(build.random.choice(templates))
    return f"{call} FILTER (WHERE {condition(build)})" if build.chance(0.2) else call


def grouping(build: Builder) -> str:
    build.aliases = ["s"]
    call = aggregate(build, AGGREGATES + ORDERED_AGGREGATES)
    source = f"FROM samples s{where(build)}"
    if build.chance(0.3):
        return f"SELECT {call} {source}"
    key = groupable_column(build)
    having = build.fill(" HAVING count(*) ~compare ~count") if build.chance(0.3) else ""
    return f"SELECT {key}, {call} {source} GROUP BY 1{having} ORDER BY 1 {build.fill('~order')}"


def distinct(build: Builder) -> str:
    build.aliases = ["s"]
    key = groupable_column(build)
    rest = f"FROM samples s{where(build)} ORDER BY {key} {build.fill('~order')}"
    if build.chance(0.5):
        return f"SELECT DISTINCT {key} {rest}{limit(build)}"
    return f"SELECT DISTINCT ON ({key}) {key}, id {rest}, id DESC{limit(build)}"


def window(build: Builder) -> str:
    build.aliases = ["s"]
    partition = f"PARTITION BY {groupable_column(build)} " if build.chance(0.5) else ""
    over = f"{partition}ORDER BY {groupable_column(build)} ~order"
    if build.chance(0.2):
        call = build.random.choice(RANKINGS)
    elif build.chance(0.3):
        call = aggregate(build, AGGREGATES)
        over = build.random.choice([over, *RANGE_WINDOWS])
    else:
        if build.chance(0.5):
            call = aggregate(build, AGGREGATES)
        else:
            call = build.fill(build.random.choice(POSITIONS))
        # A frame that counts rows needs an order without ties.
        over += f", s.id {build.random.choice(ROW_FRAMES)}"
    return f"SELECT s.id, {call} OVER ({build.fill(over)}) FROM samples s{where(build)} ORDER BY 1"


def whole_query(build: Builder) -> str:
    return build.fill(build.random.choice(WRONG_QUERIES if build.chance(0.2) else WHOLE_QUERIES))


def copy_out(build: Builder) -> str:
    """The builder must take no parameters, since COPY accepts none."""
    build.aliases = ["s"]
    options = build.random.choice(
        [
            "",
            " (FORMAT csv)",
            " (FORMAT csv, HEADER, DELIMITER ';', NULL 'nil')",
            " (FORMAT csv, FORCE_QUOTE *)",
            " (DELIMITER ',')",
        ]
    )
    values = build.fill("$T AS a, $text AS b")
    return f"COPY (SELECT id, {values} FROM samples s ORDER BY id) TO STDOUT{options}"


WEIGHTS = {
    scalar: 25,
    risky_scalar: 12,
    awkward_scalar: 6,
    scan: 12,
    join: 4,
    subquery: 4,
    set_operation: 3,
    grouping: 6,
    distinct: 2,
    window: 5,
    whole_query: 5,
}


def query(build: Builder) -> str:
    [generate] = build.random.choices(list(WEIGHTS), list(WEIGHTS.values()))
    return generate(build)
