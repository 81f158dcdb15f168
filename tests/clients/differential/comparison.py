"""Finds and describes the differences between two outcomes of a statement."""

from dataclasses import dataclass
from itertools import zip_longest

from session import Outcome, Statement

TEXT, TEXT_ARRAY, VARCHAR, VARCHAR_ARRAY = 25, 1009, 1043, 1015


@dataclass(frozen=True)
class Difference:
    aspect: str
    bennu: object
    postgres: object


def summary(outcome: Outcome) -> str:
    if outcome.sqlstate is not None:
        return f"{outcome.sqlstate} {outcome.message}"
    return f"{outcome.tag} {outcome.rows[:1]}"


def without_varchar(oids: list[int]) -> list[int]:
    """Bennu does not follow PostgreSQL in which expressions are text and which are varchar."""
    return [{VARCHAR: TEXT, VARCHAR_ARRAY: TEXT_ARRAY}.get(oid, oid) for oid in oids]


def compare(bennu: Outcome, postgres: Outcome) -> list[Difference]:
    if bennu.sqlstate != postgres.sqlstate:
        return [Difference("SQLSTATE", summary(bennu), summary(postgres))]

    candidates = [
        Difference("types", without_varchar(bennu.oids), without_varchar(postgres.oids)),
        Difference("labels", bennu.labels, postgres.labels),
        Difference("tag", bennu.tag, postgres.tag),
        Difference("transaction status", bennu.transaction, postgres.transaction),
    ]
    for number, (ours, theirs) in enumerate(zip_longest(bennu.rows, postgres.rows), start=1):
        if ours != theirs:
            candidates.append(Difference(f"row {number}", ours, theirs))
            break
    return [each for each in candidates if each.bennu != each.postgres]


def describe(statement: Statement, zone: str, differences: list[Difference]) -> str:
    results = "binary" if statement.binary_results else "text"
    report = [statement.sql, f"  with TimeZone {zone} and {results} results"]
    for number, parameter in enumerate(statement.parameters, start=1):
        report.append(f"  ${number} = {parameter}")
    for difference in differences:
        report.append(f"  {difference.aspect} in Bennu:      {difference.bennu}")
        report.append(f"  {difference.aspect} in PostgreSQL: {difference.postgres}")
    return "\n".join(report) + "\n"
