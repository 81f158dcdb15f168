"""Runs the same random statements on Bennu and PostgreSQL, and prints where they differ.

It replaces the tables samples, owners and items in both databases. PostgreSQL must be of version 15
or later, and its database must have the locale C.UTF-8. The exit status is 1 if anything differs.
"""

import argparse
import sys
from contextlib import closing
from random import Random

import scenarios
from comparison import compare, describe
from session import Session, Statement

# Fresh tables now and then keep deletions and updates from wearing the variety of the rows away.
SCENARIOS_PER_SETUP = 400


class Runner:
    def __init__(self, bennu: Session, postgres: Session, encoder: Session) -> None:
        self.bennu = bennu
        self.postgres = postgres
        # Parameters are encoded in a session of their own, which no failed transaction blocks.
        self.encoder = encoder
        self.statements = 0
        self.differing = 0

    def agrees(self, statement: Statement) -> bool:
        """Runs the statement on both servers, and prints any difference."""
        zone = self.postgres.connection.info.parameter_status("TimeZone") or "unknown"
        values = [self.encoder.encode(parameter) for parameter in statement.parameters]
        found = self.bennu.run(statement, values)
        expected = self.postgres.run(statement, values)
        differences = compare(found, expected)
        self.statements += 1
        if differences:
            self.differing += 1
            print(describe(statement, zone, differences))
        return not differences

    def all_agree(self, statements: list[Statement]) -> bool:
        """Stops at the first difference, since those after it may only be its consequences."""
        for statement in statements:
            if not self.agrees(statement):
                self.bennu.connection.rollback()
                self.postgres.connection.rollback()
                return False
        return True

    def run(self, random: Random, count: int) -> None:
        while self.statements < count:
            if not self.all_agree(scenarios.setup(random)):
                return
            for _ in range(SCENARIOS_PER_SETUP):
                scenario = scenarios.scenario(random)
                agreed = self.all_agree(scenario.statements)
                tables_may_differ = scenario.writes and not agreed
                if tables_may_differ or self.statements >= count:
                    break


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bennu", required=True, metavar="CONNINFO")
    parser.add_argument("--postgres", required=True, metavar="CONNINFO")
    parser.add_argument("--seed", type=int, default=1, metavar="N")
    parser.add_argument("--statements", type=int, default=2000, metavar="N")
    options = parser.parse_args()

    with (
        closing(Session(options.bennu)) as bennu,
        closing(Session(options.postgres)) as postgres,
        closing(Session(options.postgres)) as encoder,
    ):
        encoder.connection.execute("SET TimeZone = 'UTC'")
        runner = Runner(bennu, postgres, encoder)
        runner.run(Random(options.seed), options.statements)
    print(f"{runner.differing} of {runner.statements} statements differ with seed {options.seed}.")
    return 1 if runner.differing else 0


if __name__ == "__main__":
    sys.exit(main())
