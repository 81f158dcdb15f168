"""Groups statements into scenarios, each of which starts and ends outside a transaction."""

from collections.abc import Callable
from dataclasses import dataclass
from random import Random

import schema
from expressions import Builder
from queries import copy_out, query
from session import Statement
from templates import WORDS
from writes import write

SAVEPOINT_COMMANDS = [
    "SAVEPOINT a",
    "SAVEPOINT b",
    "ROLLBACK TO a",
    "ROLLBACK TO a",
    "ROLLBACK TO SAVEPOINT b",
    "RELEASE b",
]


@dataclass(frozen=True)
class Scenario:
    statements: list[Statement]
    writes: bool = False


def generate(random: Random, generator: Callable[[Builder], str]) -> Statement:
    build = Builder(random, takes_parameters=generator is not copy_out)
    return build.statement(generator(build))


def set_zone(random: Random, scope: str) -> Statement:
    return Statement(f"SET {scope} TimeZone = {random.choice(WORDS['zone'])}")


def transaction(random: Random) -> list[Statement]:
    statements = [Statement("BEGIN"), Statement("SAVEPOINT a")]
    for _ in range(random.randint(2, 7)):
        roll = random.random()
        if roll < 0.5:
            statements.append(generate(random, write))
        elif roll < 0.8:
            statements.append(Statement(random.choice(SAVEPOINT_COMMANDS)))
        elif roll < 0.85:
            statements.append(set_zone(random, random.choice(["LOCAL", "SESSION"])))
        else:
            statements.append(Statement(random.choice(schema.CONTENTS)))
    statements.append(Statement(random.choice(["COMMIT", "COMMIT", "ROLLBACK"])))
    return statements


def setup(random: Random) -> list[Statement]:
    return [set_zone(random, "SESSION"), *map(Statement, schema.create(random))]


def scenario(random: Random) -> Scenario:
    roll = random.random()
    if roll < 0.88:
        return Scenario([generate(random, query)])
    if roll < 0.90:
        return Scenario([generate(random, copy_out)])
    if roll < 0.91:
        return Scenario([set_zone(random, "SESSION")])
    changes = [generate(random, write)] if roll < 0.98 else transaction(random)
    return Scenario([*changes, *map(Statement, schema.CONTENTS)], writes=True)
