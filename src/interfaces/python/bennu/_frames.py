"""Fits data frames to Arrow's PyCapsule interface. Their libraries are imported only when used."""

import sys
from collections.abc import Iterator
from typing import Any

from bennu import _native
from bennu._errors import ProgrammingError


def as_arrow(rows: Any) -> object:
    """Returns an object whose method __arrow_c_stream__ gives these rows."""
    pandas = sys.modules.get("pandas")
    if pandas is not None and isinstance(rows, pandas.DataFrame):
        import pyarrow

        # An index that has no name holds row numbers rather than data.
        is_named = all(name is not None for name in rows.index.names)
        return pyarrow.Table.from_pandas(rows, preserve_index=is_named)
    if not hasattr(rows, "__arrow_c_stream__"):
        raise ProgrammingError(
            f"A {type(rows).__name__} is not a data frame, an Arrow table or an Arrow stream."
        )
    return rows


class _Schema:
    def __init__(self, cursor: _native.Cursor) -> None:
        self._cursor = cursor

    def __arrow_c_schema__(self) -> object:
        return self._cursor.fetch_arrow_schema()


class _Batch:
    def __init__(self, schema: Any, capsule: object) -> None:
        self._schema = schema
        self._capsule = capsule

    def __arrow_c_array__(self, requested_schema: object = None) -> tuple[object, object]:
        return self._schema.__arrow_c_schema__(), self._capsule


def batch_reader(cursor: _native.Cursor) -> Any:
    """Returns a pyarrow.RecordBatchReader that computes each batch when it is asked for."""
    import pyarrow

    schema = pyarrow.schema(_Schema(cursor))
    execution = cursor.execution()

    def batches() -> Iterator[Any]:
        while cursor.execution() == execution:
            capsule = cursor.fetch_arrow_batch()
            if capsule is None:
                return
            yield pyarrow.record_batch(_Batch(schema, capsule))
        raise ProgrammingError("The cursor has run another statement since this reader was made.")

    return pyarrow.RecordBatchReader.from_batches(schema, batches())
