import os
from collections.abc import Iterable, Sequence, Sized
from typing import Literal, Self

from bennu import _errors, _frames, _native
from bennu._cursor import Cursor


class Connection:
    """A connection to a database. Threads may share one, and then take turns."""

    Warning = _errors.Warning
    Error = _errors.Error
    InterfaceError = _errors.InterfaceError
    DatabaseError = _errors.DatabaseError
    DataError = _errors.DataError
    OperationalError = _errors.OperationalError
    IntegrityError = _errors.IntegrityError
    InternalError = _errors.InternalError
    ProgrammingError = _errors.ProgrammingError
    NotSupportedError = _errors.NotSupportedError

    def __init__(self, url: str, properties: dict[str, str]) -> None:
        self._native = _native.Connection(url, properties)

    def cursor(self) -> Cursor:
        return Cursor(self)

    def execute(self, sql: str, parameters: Sequence[object] | None = ()) -> Cursor:
        """Runs one statement on a new cursor, and returns the cursor."""
        return Cursor(self).execute(sql, parameters)

    def executemany(self, sql: str, parameters: Iterable[Sequence[object]]) -> Cursor:
        return Cursor(self).executemany(sql, parameters)

    def executescript(self, script: str) -> Cursor:
        return Cursor(self).executescript(script)

    def load(
        self,
        table: str,
        rows: object,
        mode: Literal["create_append", "create", "append", "replace"] = "create_append",
        *,
        schema: str = "",
        temporary: bool = False,
    ) -> int:
        """Loads a frame, an Arrow table or an Arrow stream, and returns the number of rows.

        By default the table is created if it does not exist. The load takes effect whole or not at
        all.
        """
        if mode not in _native.LoadMode.__members__:
            modes = ", ".join(_native.LoadMode.__members__)
            raise _errors.ProgrammingError(f"The mode must be one of {modes}, not {mode!r}.")
        source = _frames.as_arrow(rows)
        return self._native.load(table, source, _native.LoadMode[mode], schema, temporary)

    def register(self, name: str, rows: object) -> None:
        """Lets queries read a frame or an Arrow table by name. A stream can be scanned once."""
        source = _frames.as_arrow(rows)
        self._native.register(name, source, isinstance(source, Sized))

    def unregister(self, name: str) -> None:
        self._native.unregister(name)

    @property
    def autocommit(self) -> bool:
        """Whether each statement commits by itself. Turning it on commits what is pending."""
        return self._native.autocommit()

    @autocommit.setter
    def autocommit(self, on: bool) -> None:
        self._native.set_autocommit(bool(on))

    @property
    def in_transaction(self) -> bool:
        """Whether a rollback would undo anything."""
        return self._native.has_uncommitted_work()

    def commit(self) -> None:
        has_failed = self._native.has_failed()
        self._native.commit()
        if has_failed:
            raise _errors.InternalError(
                "An error had ended the transaction, so it was rolled back."
            )

    def rollback(self) -> None:
        self._native.rollback()

    def interrupt(self) -> None:
        """Cancels the statement that another thread is running on this connection."""
        self._native.interrupt()

    @property
    def closed(self) -> bool:
        return self._native.is_closed()

    def close(self) -> None:
        """Rolls back what has not been committed, and closes the connection."""
        self._native.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error_type: type[BaseException] | None, *error: object) -> None:
        """Commits unless the block raised an exception, and closes the connection."""
        try:
            if error_type is None and not self.closed:
                self.commit()
        finally:
            self.close()


def connect(database: str | os.PathLike[str] = ":memory:", **properties: object) -> Connection:
    """Opens the database in a directory, or at a URL that starts with `bennu:`.

    A missing directory becomes a new database. The keyword arguments are the properties of the
    C++ API, such as `autocommit=True`, `dialect="postgres"` or `cache_size="1GB"`.
    """
    location = os.fspath(database)
    if not (isinstance(database, str) and location.startswith("bennu:")):
        if ";" in location:
            raise _errors.ProgrammingError(
                "A database's path cannot contain ';'. Pass properties as keyword arguments."
            )
        location = "bennu:" + location
    texts = {name.replace("_", ""): _text_of(value) for name, value in properties.items()}
    return Connection(location, texts)


def _text_of(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)
