"""The exceptions of DB-API 2.0."""


class Warning(Exception):
    """DB-API requires this class. Bennu's warnings are in `Cursor.warnings` instead."""


class Error(Exception):
    """The base of all Bennu's errors. An attribute is None if it does not apply."""

    code: int | None = None
    sqlstate: str | None = None
    table: str | None = None
    column: str | None = None
    constraint: str | None = None


class InterfaceError(Error):
    """An error of this package rather than of the database."""


class DatabaseError(Error):
    """An error of the database."""


class DataError(DatabaseError):
    """A value is out of range, malformed or of the wrong type."""


class OperationalError(DatabaseError):
    """A file, a limit, a conflict, a timeout or a cancellation stopped the work."""


class IntegrityError(DatabaseError):
    """A row breaks a constraint."""


class InternalError(DatabaseError):
    """The database is damaged, or the transaction is in the wrong state."""


class ProgrammingError(DatabaseError):
    """The SQL or the call is wrong."""


class NotSupportedError(DatabaseError):
    """Bennu does not have the feature."""


# The prefixes are of PostgreSQL's SQLSTATEs, whose classes follow the standard. The first match
# counts.
_CLASSES: list[tuple[tuple[str, ...], type[DatabaseError]]] = [
    (("22", "21"), DataError),
    (("23",), IntegrityError),
    (("0A",), NotSupportedError),
    (("25P02", "XX"), InternalError),
    (("08003", "08P01", "2", "3", "42", "44"), ProgrammingError),
]


def error_for(
    message: str,
    code: int,
    sqlstate: str,
    postgres_state: str,
    table: str,
    column: str,
    constraint: str,
) -> DatabaseError:
    """Returns the exception for an error of the engine."""
    kinds = (kind for prefixes, kind in _CLASSES if postgres_state.startswith(prefixes))
    error = next(kinds, OperationalError)(message)
    error.code = code
    error.sqlstate = sqlstate
    error.table = table or None
    error.column = column or None
    error.constraint = constraint or None
    return error
