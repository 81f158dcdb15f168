"""Runs statements through libpq, so that no conversion in the client hides a difference."""

from dataclasses import dataclass, field

import psycopg
from psycopg import pq

Row = tuple[bytes | None, ...]


@dataclass(frozen=True)
class Parameter:
    """A value in its text form. An OID of zero leaves the type for the server to infer."""

    text: str
    oid: int
    is_binary: bool


@dataclass(frozen=True)
class Statement:
    sql: str
    parameters: tuple[Parameter, ...] = ()
    binary_results: bool = False


@dataclass
class Outcome:
    """What a client sees of a statement. The message of an error is shown but never compared."""

    sqlstate: str | None = None
    message: str = ""
    tag: str = ""
    labels: list[str] = field(default_factory=list)
    oids: list[int] = field(default_factory=list)
    rows: list[Row] = field(default_factory=list)
    transaction: str = ""


def decode(text: bytes | None) -> str:
    return (text or b"").decode(errors="replace")


class Session:
    def __init__(self, conninfo: str) -> None:
        self.connection = psycopg.connect(conninfo, autocommit=True, client_encoding="UTF8")
        self.libpq = self.connection.pgconn

    def close(self) -> None:
        self.connection.close()

    def encode(self, parameter: Parameter) -> bytes:
        """Returns the bytes to send for a parameter. The server supplies the binary form."""
        text = parameter.text.encode()
        if not parameter.is_binary:
            return text
        result = self.libpq.exec_params(b"SELECT $1", [text], [parameter.oid], result_format=1)
        if result.status != pq.ExecStatus.TUPLES_OK:
            raise ValueError(f"{parameter} has no binary form: {decode(result.error_message)}")
        return result.get_value(0, 0) or b""

    def run(self, statement: Statement, values: list[bytes]) -> Outcome:
        """Runs the statement with the encoded values of its parameters."""
        result = self.send(statement, values)
        outcome = Outcome()
        if result.status == pq.ExecStatus.COPY_OUT:
            outcome.rows = self.read_copy()
            while (final := self.libpq.get_result()) is not None:
                result = final
        if self.libpq.status != pq.ConnStatus.OK:
            raise ConnectionError(f"The connection was lost during {statement}")

        if result.status == pq.ExecStatus.FATAL_ERROR:
            outcome.sqlstate = decode(result.error_field(pq.DiagnosticField.SQLSTATE))
            outcome.message = decode(result.error_field(pq.DiagnosticField.MESSAGE_PRIMARY))
        else:
            columns = range(result.nfields)
            outcome.tag = decode(result.command_status)
            outcome.labels = [decode(result.fname(column)) for column in columns]
            outcome.oids = [result.ftype(column) for column in columns]
            for row in range(result.ntuples):
                outcome.rows.append(tuple(result.get_value(row, column) for column in columns))
        outcome.transaction = pq.TransactionStatus(self.libpq.transaction_status).name
        return outcome

    def send(self, statement: Statement, values: list[bytes]) -> pq.abc.PGresult:
        sql = statement.sql.encode()
        if not values and not statement.binary_results:
            return self.libpq.exec_(sql)
        oids = [parameter.oid for parameter in statement.parameters]
        formats = [int(parameter.is_binary) for parameter in statement.parameters]
        return self.libpq.exec_params(sql, values, oids, formats, int(statement.binary_results))

    def read_copy(self) -> list[Row]:
        data = b""
        while True:
            size, chunk = self.libpq.get_copy_data(0)
            if size < 0:
                return [(line,) for line in data.splitlines(keepends=True)]
            data += bytes(chunk)
