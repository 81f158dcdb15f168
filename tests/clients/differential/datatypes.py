"""The types that the test uses, and sample values of each."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Type:
    """A type, with values in their text form.

    The ordinary values are small enough for nested expressions never to overflow. The awkward ones
    are extreme, oddly written or invalid.
    """

    sql: str
    oid: int
    ordinary: list[str]
    awkward: list[str]


def quote(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


# The keys are the names by which templates and tables refer to the types.
TYPES = {
    "bool": Type("boolean", 16, ["true", "false"], ["yes", " OFF ", "1", "tr", "o", ""]),
    "small": Type("smallint", 21, ["0", "1", "2", "-3", "12"], ["32767", "-32768", "32768"]),
    "int": Type(
        "integer",
        23,
        ["0", "1", "2", "3", "-1", "-7", "10", "42"],
        ["2147483647", "-2147483648", "2147483648", " +5 ", "1.5", ""],
    ),
    "big": Type(
        "bigint",
        20,
        ["0", "1", "-2", "42", "5000000000"],
        ["9223372036854775807", "-9223372036854775808", "9223372036854775808"],
    ),
    "numeric": Type(
        "numeric",
        1700,
        ["0", "1", "1.50", "2.5", "-2.5", "0.001", "-17.125", "1234.56", "100"],
        ["1e3", "1.5e-3", ".5", "5.", "-0.00", "999999.995", "12345678901.5", "1,5"],
    ),
    # Sums of the ordinary values are exact, so the order of the rows cannot change them.
    "float": Type(
        "float8",
        701,
        ["0", "1", "0.5", "2.5", "-1.5", "0.125", "100", "-1024.75"],
        ["NaN", "Infinity", "-inf", "-0", "1e30", "1e-30", "1e15", "0.1", "1e400", "x"],
    ),
    "text": Type(
        "text",
        25,
        ["", "a", "b", "abc", "ABC", "ab ", " a b ", "a,b,,c", "it's", "héllo", "日本", "x1y22"],
        ["a\\b", "a\tb\nc", "50%_", '"q"', "NULL", "{a}", "😀", "12", "2024-01-02"],
    ),
    "varchar": Type("varchar(5)", 1043, ["", "a", "ab ", "abc", "héllo"], ["abcdefg", "ab      "]),
    "char": Type("char(4)", 1042, ["", "a", "ab", "abc", "é"], ["abcdefg"]),
    "bytea": Type(
        "bytea", 17, ["\\x", "\\x00ff", "abc", "\\x5c27"], ["a\\000\\\\", "\\x0", "\\xzz", "\\9"]
    ),
    "date": Type(
        "date",
        1082,
        ["2024-02-29", "2024-01-31", "2024-03-10", "2021-01-03", "1999-12-31", "1970-01-01"],
        ["2023-02-29", "0001-01-01", "9999-12-31", "20240105", "Jan 5, 2024", "infinity", "x"],
    ),
    "time": Type(
        "time",
        1083,
        ["00:00:00", "12:00:00", "08:05:09.25", "23:59:59.999999"],
        ["24:00:00", "25:00", "1:2", "04:05 PM", "10:00:00.1234567"],
    ),
    "timestamp": Type(
        "timestamp",
        1114,
        [
            "2024-02-29 13:14:15.678901",
            "2024-03-10 02:30:00",
            "2024-11-03 01:30:00",
            "2021-01-03 00:00:00",
            "1969-12-31 23:59:59.5",
        ],
        ["2024-01-02T03:04:05Z", "2024-01-02 24:00", "2024-13-01", "epoch", "0044-03-15 BC"],
    ),
    "instant": Type(
        "timestamptz",
        1184,
        [
            "2024-03-09 07:30:00+00",
            "2024-11-03 06:30:00+00",
            "2024-03-31 02:30:00",
            "2023-12-31 23:59:59.999-08",
            "1985-07-01 12:00:00+05:30",
        ],
        ["2024-06-01 12:00 Europe/Paris", "2024-06-01 12:00 PST", "1850-01-01 00:00Z", "x"],
    ),
    "interval": Type(
        "interval",
        1186,
        ["0", "1 day", "1 mon", "-3 days", "90 minutes", "1 year 2 mons 3 days 04:05:06.5", "36h"],
        ["1.5 months", "P1Y2M3DT4H", "1-2", "2 weeks ago", "-1 day +02:00", "1 ms", "1 x"],
    ),
    "uuid": Type(
        "uuid",
        2950,
        ["00000000-0000-0000-0000-000000000001", "a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11"],
        ["{A0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11}", "a0eebc999c0b4ef8bb6d6bb9bd380a11", "a0ee"],
    ),
    "jsonb": Type(
        "jsonb",
        3802,
        [
            "{}",
            "[]",
            '{"a": 1, "b": [1, 2, {"c": null}]}',
            '{"bb": "x", "a": {"b": 2.50}, "c": null}',
            '[1, "a", null, [2]]',
            '"a"',
            "1",
            "true",
        ],
        ['{"a":1,"a":2}', "1e2", "1.0", '"\\u00e9\\n"', '"\\u0000"', "-0", "{a}", "[1,]", ""],
    ),
    "ints": Type(
        "integer[]",
        1007,
        ["{}", "{1}", "{1,2,3}", "{3,1,1}", "{2,NULL}"],
        ['{ 1 , "2" }', "{1,x}", "{1", "1", "{2147483648}"],
    ),
    "texts": Type(
        "text[]",
        1009,
        ["{}", "{a}", "{a,b}", '{"a b","",NULL}', "{b,abc,b}"],
        ['{"NULL",null}', '{"a\\"b","c\\\\"}', "{ a b , c }", "{a"],
    ),
}
