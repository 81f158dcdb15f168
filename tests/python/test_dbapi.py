import datetime
import uuid
from decimal import Decimal

import numpy
import pandas
import pytest

import bennu


def test_a_transaction_is_seen_only_after_its_commit(db, tmp_path):
    other = bennu.connect(tmp_path / "db", autocommit=True)
    db.execute("CREATE TABLE t (k INTEGER PRIMARY KEY, v VARCHAR)")
    assert db.executemany("UPSERT INTO t VALUES (?, ?)", [(1, "a"), (2, None)]).rowcount == 2
    assert db.in_transaction
    assert other.execute("SELECT * FROM t").fetchall() == []
    db.commit()
    db.execute("DELETE FROM t")
    db.rollback()
    assert list(other.execute("SELECT * FROM t")) == [(1, "a"), (2, None)]


def test_a_with_block_commits_unless_it_raises(tmp_path):
    with bennu.connect(tmp_path) as db:
        db.executescript("CREATE TABLE t (v VARCHAR); INSERT INTO t VALUES ('a;b');")
    assert db.closed
    with pytest.raises(ZeroDivisionError), bennu.connect(tmp_path) as db:
        db.execute("DELETE FROM t")
        raise ZeroDivisionError
    assert bennu.connect(f"bennu:{tmp_path}").execute("SELECT * FROM t").fetchall() == [("a;b",)]


def test_a_cursor_fetches_in_steps(numbers):
    cursor = numbers.execute("SELECT n, 'x' label FROM numbers WHERE n < ? ORDER BY n", [5])
    assert [column[0] for column in cursor.description] == ["N", "LABEL"]
    assert cursor.description[0].type_code == bennu.NUMBER
    assert cursor.description[1].type_code == bennu.STRING
    assert cursor.rowcount == -1
    assert cursor.fetchone() == (0, "x")
    assert cursor.fetchmany(2) == [(1, "x"), (2, "x")]
    assert cursor.fetchall() == [(3, "x"), (4, "x")]
    assert cursor.fetchone() is None
    assert cursor.execute("DELETE FROM numbers WHERE n < 3").description is None
    assert cursor.rowcount == 3


PHOENIX_VALUES = [
    ("BOOLEAN", True),
    ("BIGINT", -(2**63)),
    ("DOUBLE", float("inf")),
    ("DECIMAL(30, 2)", Decimal("1234567890123456789012.50")),
    ("VARCHAR", "it's \0 日本語 🙂"),
    ("VARBINARY", b"\0\xff"),
    ("DATE", datetime.datetime(1066, 10, 14, 9, 0, 0, 1000)),
    ("TIMESTAMP", datetime.datetime(9999, 12, 31, 23, 59, 59, 999999)),
    ("LOCAL_DATE", datetime.date(2024, 2, 29)),
    ("INTEGER ARRAY", [1, None, 3]),
    ("VARCHAR ARRAY", ["a", "b,c"]),
]
POSTGRES_VALUES = [
    ("date", datetime.date(2024, 2, 29)),
    ("time", datetime.time(1, 2, 3, 4)),
    ("timestamp", datetime.datetime(2024, 2, 29, 1, 2, 3, 4)),
    ("timestamptz", datetime.datetime(2024, 2, 29, 1, 2, 3, 4, datetime.UTC)),
    ("interval", datetime.timedelta(days=-2, microseconds=5)),
    ("interval", bennu.Interval(14, 3, 5)),
    ("uuid", uuid.UUID(int=7)),
    ("numeric(4, 1)[]", [Decimal("1.5"), None]),
]


@pytest.mark.parametrize(
    ("dialect", "column", "value"),
    [("phoenix", *each) for each in PHOENIX_VALUES]
    + [("postgres", *each) for each in POSTGRES_VALUES],
)
def test_a_value_comes_back_as_it_was_bound(dialect, column, value):
    db = bennu.connect(dialect=dialect)
    db.execute(f"CREATE TABLE t (k INTEGER PRIMARY KEY, v {column})")
    db.executemany("INSERT INTO t VALUES (?, ?)", [(1, value), (2, None)])
    (found,), (missing,) = db.execute("SELECT v FROM t")
    assert (found, type(found), missing) == (value, type(value), None)


def test_other_kinds_of_parameter(db):
    paris = datetime.timezone(datetime.timedelta(hours=1))
    values = [2**70, numpy.int32(3), numpy.float32(0.5), numpy.True_, pandas.NaT, bytearray(b"a")]
    assert db.execute("SELECT ?, ?, ?, ?, ?, ?", values).fetchone() == (
        2**70,
        3,
        0.5,
        True,
        None,
        b"a",
    )
    db.execute("CREATE TABLE t (at DATE PRIMARY KEY)")
    db.execute("UPSERT INTO t VALUES (?)", [datetime.datetime(2024, 3, 1, 1, tzinfo=paris)])
    found = db.execute("SELECT * FROM t WHERE at = ?", [datetime.date(2024, 3, 1)]).fetchall()
    assert found == [(datetime.datetime(2024, 3, 1),)]


@pytest.mark.parametrize(
    ("error", "sql", "parameters"),
    [
        (bennu.ProgrammingError, "SELEC 1", ()),
        (bennu.ProgrammingError, "SELECT * FROM missing", ()),
        (bennu.ProgrammingError, "SELECT ?", ()),
        (bennu.ProgrammingError, "SELECT ?", (1, 2)),
        (bennu.ProgrammingError, "SELECT ?", "a"),
        (bennu.ProgrammingError, "SELECT ?", {"a": 1}),
        (bennu.ProgrammingError, "SELECT ?", [object()]),
        (bennu.DataError, "SELECT 1 / 0", ()),
        (bennu.IntegrityError, "INSERT INTO numbers VALUES (1)", ()),
        (bennu.OperationalError, "SELECT * FROM 'missing.csv'", ()),
    ],
)
def test_an_error_has_its_standard_class(numbers, error, sql, parameters):
    with pytest.raises(error):
        numbers.execute(sql, parameters)
    assert numbers.execute("SELECT COUNT(*) FROM numbers").fetchone() == (300_000,)


def test_an_error_names_its_constraint(db):
    db.execute("CREATE TABLE t (v INTEGER CONSTRAINT positive CHECK (v > 0))")
    with pytest.raises(bennu.IntegrityError) as caught:
        db.execute("INSERT INTO t VALUES (0)")
    assert (caught.value.code, caught.value.constraint) == (218, "POSITIVE")


def test_a_commit_after_an_error_does_not_pass_for_one():
    db = bennu.connect(dialect="postgres")
    db.execute("CREATE TABLE t (v int)")
    db.execute("INSERT INTO t VALUES (1)")
    with pytest.raises(bennu.DataError):
        db.execute("SELECT 1 / 0")
    with pytest.raises(bennu.InternalError):
        db.commit()
    assert not db.in_transaction


def test_closed_handles_refuse_work(numbers):
    closed, left_open = (numbers.execute("SELECT * FROM numbers") for _ in range(2))
    closed.close()
    with pytest.raises(bennu.ProgrammingError):
        closed.fetchone()
    numbers.close()
    for work in (left_open.fetchall, numbers.commit, numbers.cursor):
        with pytest.raises(bennu.ProgrammingError):
            work()


def test_a_path_is_never_read_as_properties(tmp_path):
    with pytest.raises(bennu.ProgrammingError):
        bennu.connect(tmp_path / "db;Durability=process")
    assert list(tmp_path.iterdir()) == []
