"""Times the Python package beside those of DuckDB and SQLite, with default settings.

The figures are medians, and are printed as CSV in the columns of docs/benchmarks.csv.
"""

import argparse
import csv
import random
import sqlite3
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import duckdb
import numpy
import pandas

import bennu

ROUNDS = 3
KEYED_ROWS = 1_000_000
LOOKUPS = 200_000


def make_frame(rows: int) -> Any:
    generator = numpy.random.default_rng(1)
    sites = numpy.array([f"site-{each}.example" for each in range(1000)], dtype=object)
    return pandas.DataFrame(
        {
            "id": numpy.arange(rows),
            "hits": generator.integers(0, 1000, rows, dtype=numpy.int32),
            "price": generator.random(rows),
            "seen": numpy.datetime64("2024-01-01", "us") + numpy.arange(rows) * 1_000_000,
            "site": sites[generator.integers(0, len(sites), rows)],
        }
    )


def compare(
    measure: str, peer: str, limit: float, ours: Callable[[], object], theirs: Callable[[], object]
) -> None:
    """Runs the two in turn. They must return the same answer."""
    seconds: dict[object, list[float]] = {ours: [], theirs: []}
    for _ in range(ROUNDS):
        answers = []
        for work in (ours, theirs):
            start = time.perf_counter()
            answers.append(work())
            seconds[work].append(time.perf_counter() - start)
        if answers[0] != answers[1]:
            raise SystemExit(f"The answers of '{measure}' differ: {answers}")
    own, other = (statistics.median(seconds[work]) for work in (ours, theirs))
    result = "met" if own <= limit * other else "MISSED"
    figures = [f"{own:.3f}", peer, f"{other:.3f}", f"{own / other:.2f}", f"<= {limit}", result]
    csv.writer(sys.stdout).writerow([measure, "s", *figures])


def compare_frames(folder: Path, rows: int) -> None:
    frame = make_frame(rows)
    ours = bennu.connect(folder / "bennu")
    theirs = duckdb.connect(folder / "duckdb")
    theirs.register("frame", frame)
    our_names, their_names = (iter(f"visit{each}" for each in range(ROUNDS)) for _ in range(2))
    compare(
        f"python: load a frame of {rows} rows",
        "DuckDB",
        1.5,
        lambda: (ours.load(next(our_names), frame),),
        lambda: theirs.execute(f"CREATE TABLE {next(their_names)} AS FROM frame").fetchone(),
    )
    if ours.in_transaction:
        raise SystemExit("The loads were not committed.")
    compare(
        f"python: {rows} rows to Arrow",
        "DuckDB",
        1.5,
        lambda: ours.execute("SELECT * FROM visit0").fetch_arrow_table().num_rows,
        lambda: theirs.execute("SELECT * FROM visit0").to_arrow_table().num_rows,
    )
    ours.close()
    theirs.close()


def compare_lookups(folder: Path) -> None:
    ours = bennu.connect(folder / "accounts")
    theirs = sqlite3.connect(folder / "sqlite")
    theirs.executescript("PRAGMA journal_mode = WAL; PRAGMA cache_size = -1000000")
    theirs.execute("PRAGMA mmap_size = 4000000000")
    accounts = [(each, f"owner {each}", each * 3) for each in range(KEYED_ROWS)]
    for db in (ours, theirs):
        db.execute("CREATE TABLE account (id INTEGER PRIMARY KEY, owner VARCHAR, balance BIGINT)")
        db.executemany("INSERT INTO account VALUES (?, ?, ?)", accounts)
        db.commit()
    keys = [(each,) for each in random.Random(1).choices(range(KEYED_ROWS), k=LOOKUPS)]

    def look_up(cursor: Any) -> int:
        sql = "SELECT owner, balance FROM account WHERE id = ?"
        return sum(cursor.execute(sql, key).fetchone()[1] for key in keys)

    compare(
        f"python: {LOOKUPS} lookups",
        "sqlite3",
        2,
        lambda: look_up(ours.cursor()),
        lambda: look_up(theirs.cursor()),
    )
    ours.close()
    theirs.close()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=10_000_000)
    with tempfile.TemporaryDirectory() as directory:
        compare_frames(Path(directory), parser.parse_args().rows)
        compare_lookups(Path(directory))
