"""psycopg against the server that the PG variables of the environment name."""

import threading
import unittest
from datetime import UTC, date, datetime
from decimal import Decimal

import psycopg
from psycopg import errors, sql
from psycopg.types.json import Json

INSTANT = datetime(2024, 3, 1, 10, 20, 30, 123456, UTC)
MILLISECOND = INSTANT.replace(microsecond=123000)
AWKWARD = "首页 \\' OR 1=1 -- \n\t\"$1"

VALUES = [
    ("BOOLEAN", True),
    ("TINYINT", -128),
    ("SMALLINT", -32768),
    ("INTEGER", 2**31 - 1),
    ("BIGINT", -(2**63)),
    ("UNSIGNED_TINYINT", 127),
    ("UNSIGNED_SMALLINT", 32767),
    ("UNSIGNED_INT", 7),
    ("UNSIGNED_LONG", 2**63 - 1),
    ("FLOAT", 1.5),
    ("DOUBLE", -1e-300),
    ("DOUBLE", float("inf")),
    ("DECIMAL(30, 5)", Decimal("-1234567890123456789012345.00010")),
    ("DECIMAL", Decimal("0.000001")),
    ("VARCHAR", AWKWARD),
    ("CHAR(3)", "abc"),
    ("VARBINARY", b"\x00\xff\\"),
    ("BINARY(2)", b"\x01\x02"),
    ("DATE", MILLISECOND),
    ("TIME", MILLISECOND),
    ("TIMESTAMP", INSTANT),
    ("TIMESTAMP", datetime(1, 1, 1, tzinfo=UTC)),
    ("INTEGER ARRAY", [1, -2]),
    ("VARCHAR ARRAY", [AWKWARD, None, "NULL", "{a,b}"]),
    ("DECIMAL ARRAY", [Decimal("1.5")]),
    ("TIMESTAMP ARRAY", [INSTANT]),
]


class Psycopg(unittest.TestCase):
    def setUp(self):
        self.db = self.enterContext(psycopg.connect(autocommit=True))
        self.db.execute("DROP TABLE IF EXISTS t")

    def make(self, kind="VARCHAR"):
        self.db.execute("DROP TABLE IF EXISTS t")
        self.db.execute(f"CREATE TABLE t (k INTEGER PRIMARY KEY, v {kind})")

    def rows(self):
        return self.db.execute("SELECT * FROM t ORDER BY k").fetchall()

    def test_every_type_comes_back_as_text_and_as_binary(self):
        for kind, value in VALUES:
            with self.subTest(kind):
                self.make(kind)
                self.db.execute("INSERT INTO t VALUES (1, %t), (2, %b)", [value, value])
                self.db.execute("INSERT INTO t VALUES (3, %s)", [None])
                for binary in (False, True):
                    found = self.db.execute("SELECT v FROM t ORDER BY k", binary=binary).fetchall()
                    self.assertEqual(found, [(value,), (value,), (None,)])

    def test_values_that_the_client_writes_into_the_sql_stay_values(self):
        for kind, value in VALUES:
            with self.subTest(kind):
                self.make(kind)
                cast = "::text[]" if kind == "VARCHAR ARRAY" else ""
                self.db.execute(sql.SQL("INSERT INTO t VALUES (1, {}" + cast + ")").format(value))
                self.assertEqual(self.rows(), [(1, value)])

    def test_json_and_plain_dates(self):
        self.make("JSON")
        self.db.execute("INSERT INTO t VALUES (1, %s)", [Json({"a": [1, None]})])
        self.assertEqual(self.rows(), [(1, {"a": [1, None]})])
        self.make("DATE")
        self.db.execute("INSERT INTO t VALUES (1, %s)", [date(2024, 3, 1)])
        self.assertEqual(self.rows(), [(1, datetime(2024, 3, 1, tzinfo=UTC))])

    def test_a_batch_is_atomic(self):
        self.make()
        insert = "INSERT INTO t VALUES (%s, %s)"
        with self.assertRaises(errors.UniqueViolation):
            self.db.cursor().executemany(insert, [(1, "a"), (2, "b"), (1, "c")])
        self.assertEqual(self.rows(), [])
        rows = [(k, str(k)) for k in range(2000)]
        self.db.cursor().executemany(insert, rows)
        self.assertEqual(self.rows(), rows)

    def test_commit_and_rollback(self):
        self.make()
        with psycopg.connect() as writer:
            writer.execute("INSERT INTO t VALUES (1, 'a')")
            writer.rollback()
            for k in range(2, 12):  # Past the count at which psycopg prepares it.
                writer.execute("INSERT INTO t VALUES (%s, 'b')", [k])
            self.assertEqual(self.rows(), [])
        self.assertEqual(self.rows(), [(k, "b") for k in range(2, 12)])

    def test_copy_both_ways(self):
        self.make()
        rows = [(1, AWKWARD), (2, None)]
        with self.db.cursor().copy("COPY t FROM STDIN") as copy:
            for row in rows:
                copy.write_row(row)
        with self.db.cursor().copy("COPY t TO STDOUT") as copy:
            copy.set_types(["int4", "text"])
            self.assertEqual(list(copy.rows()), rows)

    def test_copy_has_every_type(self):
        for kind, value in VALUES:
            with self.subTest(kind):
                self.make(kind)
                with self.db.cursor().copy("COPY t FROM STDIN") as copy:
                    copy.write_row((1, value))
                self.assertEqual(self.rows(), [(1, value)])
                types = [
                    column.type_code for column in self.db.execute("SELECT * FROM t").description
                ]
                with self.db.cursor().copy("COPY t TO STDOUT") as copy:
                    copy.set_types(types)
                    self.assertEqual(list(copy.rows()), [(1, value)])

    def test_copy_keeps_rows_of_nulls(self):
        self.db.execute("CREATE TABLE t (k VARCHAR, v VARCHAR)")
        with self.db.cursor().copy("COPY t FROM STDIN (FORMAT csv)") as copy:
            copy.write(",\na,b\n,\n")
        with self.db.cursor().copy("COPY t TO STDOUT (FORMAT csv)") as copy:
            self.assertEqual(sorted(map(bytes, copy)), [b",\n", b",\n", b"a,b\n"])

    def test_errors_have_their_classes(self):
        for statement, error in [
            ("SELECT * FROM absent", errors.UndefinedTable),
            ("SELEC 1", errors.SyntaxError),
            ("SELECT 1 / 0", errors.DivisionByZero),
        ]:
            self.assertRaises(error, self.db.execute, statement)

    def test_cancel(self):
        threading.Timer(0.5, self.db.cancel_safe).start()
        with self.assertRaises(errors.QueryCanceled):
            self.db.execute(
                "WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 5000) "
                "SELECT COUNT(*) FROM n a, n b, n c WHERE a.i + b.i + c.i = 7"
            )
        self.assertEqual(self.db.execute("SELECT 1").fetchone(), (1,))


if __name__ == "__main__":
    unittest.main()
