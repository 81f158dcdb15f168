"""Reads one table into Spark from several servers, while a writer moves money between its rows.

The database is in a bucket, and every server opens it at the same AsOf, so the parts add up.
It needs pyspark, psycopg, PostgreSQL's JDBC driver, bennu-server, and the AWS_* variables.
"""

import argparse
import functools
import subprocess
import tempfile
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from datetime import UTC, datetime

import psycopg
from pyspark.sql import DataFrame, SparkSession

ACCOUNTS = 200_000
SERVERS = 2


@contextmanager
def serve(program: str, url: str) -> Iterator[int]:
    """Runs a server on loopback, and yields its port."""
    with tempfile.TemporaryDirectory() as folder:
        command = [program, f"{url};LocalFolder={folder}", "--trust", "--port", "0"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            try:
                assert server.stdout
                yield int(server.stdout.readline().split()[-1])
            finally:
                server.terminate()


def connect(port: int) -> psycopg.Connection[tuple[object, ...]]:
    return psycopg.connect(host="127.0.0.1", port=port, user="example", autocommit=True)


def move_money(port: int, moving: threading.Event, done: threading.Event) -> None:
    with connect(port) as db:
        while not done.is_set():
            db.execute(
                "UPDATE account SET balance = balance + CASE id WHEN 1 THEN -1 ELSE 1 END"
                f" WHERE id IN (1, {ACCOUNTS})"
            )
            moving.set()


def read_accounts(spark: SparkSession, ports: list[int]) -> DataFrame:
    with connect(ports[0]) as db:
        splits = [str(row[-1]) for row in db.execute("SHOW SPLITS account LIMIT 8")]
    print(f"{len(splits)} parts, from {len(ports)} servers")
    parts = [
        spark.read.jdbc(
            f"jdbc:postgresql://127.0.0.1:{port}/bennu",
            "account",
            predicates=splits[number :: len(ports)],
            properties={"driver": "org.postgresql.Driver", "user": "example"},
        )
        for number, port in enumerate(ports[: len(splits)])
    ]
    return functools.reduce(DataFrame.union, parts)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("url", help="a new prefix, as s3://bucket/prefix")
    parser.add_argument("--classpath", required=True, help="the JDBC driver's jars")
    parser.add_argument("--server", default="bennu-server")
    options = parser.parse_args()

    with ExitStack() as stack:
        writer = stack.enter_context(serve(options.server, options.url))
        with connect(writer) as db:
            db.execute(
                "CREATE TABLE account (id bigint PRIMARY KEY, balance bigint)"
                " GUIDE_POSTS_WIDTH = 100000"
            )
            db.execute(f"INSERT INTO account SELECT n, 100 FROM generate_series(1, {ACCOUNTS}) n")
            db.execute("UPDATE STATISTICS account")
        moving, done = threading.Event(), threading.Event()
        mover = threading.Thread(target=move_money, args=(writer, moving, done))
        mover.start()
        stack.callback(mover.join)
        stack.callback(done.set)
        moving.wait(timeout=30)

        past = f"{options.url};AsOf={datetime.now(UTC):%Y-%m-%d %H:%M:%S.%f}"
        ports = [stack.enter_context(serve(options.server, past)) for _ in range(SERVERS)]
        spark = stack.enter_context(
            SparkSession.builder.config("spark.driver.extraClassPath", options.classpath)
            .config("spark.ui.enabled", "false")
            .config("spark.ui.showConsoleProgress", "false")
            .getOrCreate()
        )
        totals = read_accounts(spark, ports).selectExpr("COUNT(*)", "SUM(balance)", "MIN(balance)")
        count, total, least = totals.collect()[0]
        if (count, total) != (ACCOUNTS, 100 * ACCOUNTS) or least == 100:
            raise SystemExit("The parts do not agree.")
        print(f"{count} accounts still hold {total}")


if __name__ == "__main__":
    main()
