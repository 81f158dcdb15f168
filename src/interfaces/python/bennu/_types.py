"""The type objects and constructors of DB-API 2.0."""

import datetime


class TypeObject:
    """Equals the `type_code` of each column whose type is in a group."""

    def __init__(self, *names: str) -> None:
        self._names = frozenset(names)

    def __eq__(self, other: object) -> bool:
        if isinstance(other, str):
            return other.removeprefix("UNSIGNED_") in self._names
        return self is other

    def __hash__(self) -> int:
        return hash(self._names)


STRING = TypeObject("CHAR", "VARCHAR", "JSON", "JSONB")
BINARY = TypeObject("BINARY", "VARBINARY", "VARBINARY_ENCODED")
NUMBER = TypeObject(
    "TINYINT", "SMALLINT", "INT", "INTEGER", "LONG", "BIGINT", "FLOAT", "DOUBLE", "DECIMAL"
)
DATETIME = TypeObject("DATE", "TIME", "TIMESTAMP", "LOCAL_DATE", "LOCAL_TIME", "LOCAL_TIMESTAMP")
ROWID = TypeObject()

Date = datetime.date
Time = datetime.time
Timestamp = datetime.datetime
Binary = bytes


def DateFromTicks(ticks: float) -> datetime.date:
    return datetime.date.fromtimestamp(ticks)


def TimeFromTicks(ticks: float) -> datetime.time:
    return datetime.datetime.fromtimestamp(ticks).time()


def TimestampFromTicks(ticks: float) -> datetime.datetime:
    return datetime.datetime.fromtimestamp(ticks, datetime.UTC)
