import sys
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from bennu import _frames, _native

if TYPE_CHECKING:
    import pandas
    import polars
    import pyarrow

    from bennu._connection import Connection

Row = tuple[Any, ...]


class Column(NamedTuple):
    """One entry of `Cursor.description`. The type code is the SQL name of the type."""

    name: str
    type_code: str
    display_size: None
    internal_size: None
    precision: int | None
    scale: int | None
    null_ok: bool


class Cursor:
    """Runs statements, and reads the result of the last one as rows or as columns."""

    arraysize = 1

    def __init__(self, connection: "Connection") -> None:
        self.connection = connection
        self._native = _native.Cursor(connection._native)

    def execute(self, sql: str, parameters: Sequence[object] | None = ()) -> Self:
        """Runs one statement, with a value for each `?` in it."""
        self._native.execute(sql, () if parameters is None else parameters)
        return self

    def executemany(self, sql: str, parameters: Iterable[Sequence[object]]) -> Self:
        """Runs a statement that returns no rows once for each sequence of values."""
        # The values may come from another cursor, which needs the connection to itself.
        self._native.execute_many(sql, list(parameters))
        return self

    def executescript(self, script: str) -> Self:
        """Runs statements that are separated by semicolons, and stops at the first error."""
        for sql in self.connection._native.split(script):
            self.execute(sql)
        return self

    @property
    def description(self) -> tuple[Column, ...] | None:
        columns = self._native.description()
        return None if columns is None else tuple(Column(*column) for column in columns)

    @property
    def rowcount(self) -> int:
        """The number of rows that the last execution changed, or -1 if it was a query."""
        return self._native.row_count()

    @property
    def warnings(self) -> list[str]:
        """What the last execution accepted but ignored, such as the rows that a load skipped."""
        return self._native.warnings()

    def fetchone(self) -> Row | None:
        return self._native.fetch_one()

    def fetchmany(self, size: int | None = None) -> list[Row]:
        return self._native.fetch_many(max(self.arraysize if size is None else size, 0))

    def fetchall(self) -> list[Row]:
        return self._native.fetch_many(sys.maxsize)

    def fetch_arrow_table(self) -> "pyarrow.Table":
        """Returns the rows that have not been fetched."""
        import pyarrow

        return pyarrow.RecordBatchReader.from_stream(self).read_all()

    def fetch_record_batch(self) -> "pyarrow.RecordBatchReader":
        """Streams the rows that have not been fetched, for a result too large to hold at once."""
        return _frames.batch_reader(self._native)

    def fetch_df(self) -> "pandas.DataFrame":
        """Returns the rows that have not been fetched, as a frame of pandas."""
        import pandas
        import pyarrow

        table = self.fetch_arrow_table()
        # With NumPy's types, one NULL would turn a column of integers into rounded floats.
        has_gaps = {each.type for each in table.columns if each.null_count}
        nullable = {
            pyarrow.int8(): pandas.Int8Dtype(),
            pyarrow.int16(): pandas.Int16Dtype(),
            pyarrow.int32(): pandas.Int32Dtype(),
            pyarrow.int64(): pandas.Int64Dtype(),
            pyarrow.bool_(): pandas.BooleanDtype(),
        }
        return table.to_pandas(types_mapper=lambda t: nullable.get(t) if t in has_gaps else None)

    def fetch_polars(self) -> "polars.DataFrame":
        """Returns the rows that have not been fetched, as a frame of Polars."""
        import polars

        return polars.DataFrame(self)

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self._native.fetch_arrow_stream()

    def close(self) -> None:
        self._native.close()

    def setinputsizes(self, sizes: object) -> None:
        """DB-API requires this method, and lets it do nothing."""

    def setoutputsize(self, size: int, column: int | None = None) -> None:
        """DB-API requires this method, and lets it do nothing."""

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> Row:
        row = self._native.fetch_one()
        if row is None:
            raise StopIteration
        return row

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()
