"""The rarer conversions between Python's objects and SQL's values."""

import datetime
import json
import sys
import uuid
from typing import Any, NamedTuple

from bennu._errors import DataError, ProgrammingError
from bennu._native import Instant, TypedText

# The OIDs of PostgreSQL's types.
_JSON, _DATE, _TIME, _TIMESTAMP, _INTERVAL, _UUID = 114, 1082, 1083, 1114, 1186, 2950

_EPOCH = datetime.datetime(1970, 1, 1, tzinfo=datetime.UTC)
_SECOND = datetime.timedelta(seconds=1)


class Interval(NamedTuple):
    """An INTERVAL that has months, which a timedelta cannot hold."""

    months: int
    days: int
    microseconds: int


def interval_of(months: int, days: int, microseconds: int) -> Interval | datetime.timedelta:
    if months:
        return Interval(months, days, microseconds)
    return datetime.timedelta(days=days, microseconds=microseconds)


def time_of(microseconds: int) -> datetime.time:
    moment = _EPOCH + datetime.timedelta(microseconds=microseconds)
    if moment.date() != _EPOCH.date():
        raise DataError("Python's times of day end before 24:00.")
    return moment.time()


def adapt(value: Any, is_postgres: bool) -> object:
    """Reduces a parameter to a type that the native module can bind."""
    if _is_missing(value):
        return None
    match value:
        case datetime.datetime() if value.utcoffset() is None and is_postgres:
            return TypedText(_TIMESTAMP, value.isoformat())
        case datetime.datetime():
            return _instant_of(value)
        case datetime.date():
            return TypedText(_DATE, value.isoformat())
        case datetime.time() if value.utcoffset() is None:
            return TypedText(_TIME, value.isoformat())
        case datetime.timedelta():
            return adapt(Interval(0, value.days, value.seconds * 10**6 + value.microseconds), False)
        case Interval(months, days, microseconds):
            return TypedText(_INTERVAL, f"{months} months {days} days {microseconds} microseconds")
        case uuid.UUID():
            return TypedText(_UUID, str(value))
        case dict():
            return TypedText(_JSON, json.dumps(value, ensure_ascii=False))
        case bytearray() | memoryview():
            return bytes(value)
        case tuple():
            return list(value)
        case int():
            return int(value)
    if type(value).__module__ == "numpy":
        return _from_numpy(value)
    raise ProgrammingError(f"A value of type {type(value).__name__} cannot be a parameter.")


def _is_missing(value: object) -> bool:
    pandas = sys.modules.get("pandas")
    return pandas is not None and (value is pandas.NA or value is pandas.NaT)


def _instant_of(value: datetime.datetime) -> Instant:
    """A datetime that has no time zone is in UTC."""
    aware = value.replace(tzinfo=datetime.UTC) if value.utcoffset() is None else value
    # The timestamps of pandas have nanoseconds too.
    nanoseconds = value.microsecond * 1000 + getattr(value, "nanosecond", 0)
    return Instant((aware - _EPOCH) // _SECOND, nanoseconds)


def _from_numpy(value: Any) -> object:
    # A time in nanoseconds would otherwise become a plain int.
    units = {"M": "datetime64[us]", "m": "timedelta64[us]"}
    if value.dtype.kind in units:
        value = value.astype(units[value.dtype.kind])
    # A long double has no plain counterpart.
    return (value.astype("float64") if value.dtype.kind == "f" else value).tolist()
