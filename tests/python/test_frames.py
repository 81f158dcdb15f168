import datetime
from decimal import Decimal

import duckdb
import pandas
import polars
import pyarrow
import pyarrow.ipc
import pytest

import bennu

NOON = datetime.datetime(2024, 2, 29, 12, 0, 0, 123000)
COLUMNS = [
    pyarrow.array([True, False, None]),
    pyarrow.array([-128, 127, None], pyarrow.int8()),
    pyarrow.array([0, 255, None], pyarrow.uint8()),
    pyarrow.array([-(2**63), 2**63 - 1, None]),
    pyarrow.array([0, 2**64 - 1, None], pyarrow.uint64()),
    pyarrow.array([0.5, float("inf"), None], pyarrow.float32()),
    pyarrow.array([Decimal("-1.25"), Decimal("9" * 30), None]),
    pyarrow.array(["", "日本語", None]),
    pyarrow.array(["short", "a text that is longer than a view", None], pyarrow.string_view()),
    pyarrow.array(["a", "b", None], pyarrow.large_string()).dictionary_encode(),
    pyarrow.array([b"", b"\0\xff", None]),
    pyarrow.array([NOON.date(), datetime.date(1, 1, 1), None]),
    pyarrow.array([NOON.time(), datetime.time(), None]),
    pyarrow.array([NOON, datetime.datetime(1960, 1, 1), None], pyarrow.timestamp("ms")),
    pyarrow.array([NOON, NOON, None], pyarrow.timestamp("ns", "Asia/Tokyo")),
    pyarrow.array([[1, None], [], None]),
    pyarrow.array([["a"], ["b", ""], None], pyarrow.large_list(pyarrow.string())),
]


@pytest.mark.parametrize("values", COLUMNS, ids=lambda values: str(values.type))
def test_a_column_comes_back_as_it_was_loaded(db, values):
    # A slice has an offset into its buffers.
    source = pyarrow.table({"k": range(6), "v": pyarrow.concat_arrays([values, values])}).slice(1)
    assert db.load("t", source) == 5
    found = db.execute("SELECT v FROM t ORDER BY k").fetch_arrow_table()
    found.validate(full=True)
    assert found["V"].to_pylist() == source["v"].to_pylist()


def test_a_struct_is_loaded_as_json(db):
    db.load("t", pyarrow.table({"place": [{"x": 1, "tags": ["a"]}]}))
    assert db.execute("SELECT JSON_VALUE(place, '$.tags[0]') FROM t").fetchall() == [("a",)]


def test_frames_of_pandas(db):
    frame = pandas.DataFrame({"Id": pandas.array([1, 2**53 + 1, None]), "name": ["a", "b", None]})
    db.load("t", frame.iloc[[2, 1]])
    found = db.execute("SELECT * FROM t ORDER BY id DESC NULLS LAST").fetch_df()
    assert list(found.columns) == ["ID", "NAME"]
    assert found["ID"][0] == 2**53 + 1
    assert found["ID"].isna().tolist() == [False, True]
    db.load("t", frame.set_index("Id"), "replace")
    assert db.execute("SELECT name FROM t WHERE id = 1").fetchall() == [("a",)]


def test_frames_of_polars(db):
    frame = polars.DataFrame({"N": [1, None], "WORD": ["a", "b"], "DAY": [NOON.date(), None]})
    db.register("frame", frame)
    assert db.execute("SELECT * FROM frame").fetch_polars().equals(frame)
    assert db.execute("SELECT COUNT(*) FROM frame a, frame b").fetchone() == (4,)


def test_an_empty_result_keeps_its_columns(numbers):
    found = numbers.execute("SELECT n FROM numbers WHERE n < 0").fetch_arrow_table()
    assert found == pyarrow.table({"N": pyarrow.array([], pyarrow.int64())})


def test_a_result_is_streamed_in_batches(numbers):
    cursor = numbers.execute("SELECT n FROM numbers")
    sizes = [batch.num_rows for batch in cursor.fetch_record_batch()]
    assert len(sizes) > 1
    assert sum(sizes) == 300_000

    reader = cursor.execute("SELECT n FROM numbers").fetch_record_batch()
    cursor.execute("SELECT 1")
    with pytest.raises(bennu.ProgrammingError):
        reader.read_all()


def test_an_error_in_a_late_row_keeps_its_class(numbers):
    with pytest.raises(bennu.DataError):
        numbers.execute("SELECT 1 / (n - 299000) FROM numbers").fetch_arrow_table()


def test_a_stream_is_never_read_twice(db):
    db.register("once", pyarrow.table({"n": [1, 2]}).to_reader())
    assert db.execute("SELECT SUM(n) FROM once").fetchone() == (3,)
    with pytest.raises(bennu.NotSupportedError):
        db.execute("SELECT SUM(n) FROM once")


def test_a_stream_that_fails_loads_nothing(db):
    batch = pyarrow.record_batch({"n": [1]})

    def batches():
        yield batch
        raise ValueError("the source broke")

    db.load("t", batch)
    with pytest.raises(bennu.OperationalError, match="the source broke"):
        db.load("t", pyarrow.RecordBatchReader.from_batches(batch.schema, batches()), "replace")
    assert db.execute("SELECT * FROM t").fetchall() == [(1,)]


def test_a_connection_can_load_its_own_result_but_not_stream_it(numbers):
    assert numbers.load("copied", numbers.execute("SELECT * FROM numbers")) == 300_000
    with pytest.raises(bennu.Error, match="second connection"):
        numbers.load("copied", numbers.execute("SELECT * FROM numbers").fetch_record_batch())


def test_results_pass_to_and_from_duckdb(numbers):
    result = numbers.execute("SELECT n FROM numbers").fetch_arrow_table()
    numbers.load("total", duckdb.from_arrow(result).aggregate("SUM(n) AS total"))
    assert numbers.execute("SELECT total FROM total").fetchone() == (44_999_850_000,)


def test_ipc_files_pass_to_and_from_pyarrow(db, tmp_path):
    table = pyarrow.table({"n": [1, None], "word": ["a", "b"]})
    with pyarrow.ipc.new_file(tmp_path / "in.arrow", table.schema) as writer:
        writer.write(table)
    db.execute(f"COPY (SELECT * FROM '{tmp_path}/in.arrow') TO '{tmp_path}/out.arrow'")
    assert pyarrow.ipc.open_file(tmp_path / "out.arrow").read_all() == table
