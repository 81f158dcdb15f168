"""Moves orders between Spark and Bennu, over JDBC and as Parquet, and compares every value.

It needs pyspark, psycopg, PostgreSQL's JDBC driver, and a bennu-server on this machine that PGHOST,
PGPORT, PGUSER and PGPASSWORD name. The user must be an admin, as the script names a server folder.
"""

import argparse
import os
from pathlib import Path
from typing import Any

import psycopg
from psycopg.rows import dict_row
from pyspark.sql import DataFrame, SparkSession

COLUMNS = """(
  placed_in INTEGER NOT NULL, id BIGINT NOT NULL, placed TIMESTAMP, customer VARCHAR,
  total DECIMAL(12, 2), weight DOUBLE, is_paid BOOLEAN, token VARBINARY,
  PRIMARY KEY (placed_in, id))"""


def make_orders(spark: SparkSession, count: int) -> DataFrame:
    return spark.range(count, numPartitions=4).selectExpr(
        "CAST(2023 + id % 2 AS INT) AS placed_in",
        "id",
        "TIMESTAMP_MICROS(1672531200000000 + id % 2 * 31536000000000 + id * 1000003) AS placed",
        "IF(id % 7 = 0, NULL, CONCAT('顾客 \\\\\\'', id % 1000)) AS customer",
        "CAST(id % 99991 / 100 AS DECIMAL(12, 2)) AS total",
        "SQRT(id) AS weight",
        "id % 3 = 0 AS is_paid",
        "UNHEX(HEX(id)) AS token",
    )


def run(sql: str, *binds: str) -> list[dict[str, Any]]:
    with psycopg.connect(autocommit=True, row_factory=dict_row) as db:
        cursor = db.execute(sql, binds)
        return list(cursor) if cursor.description else []


def compare(step: str, found: DataFrame, wanted: DataFrame) -> None:
    found = found.select(*wanted.columns).cache()
    count = found.count()
    if count != wanted.count() or not found.exceptAll(wanted).isEmpty():
        raise SystemExit(f"{step}: the rows differ")
    found.unpersist()
    print(f"{step}: {count} equal rows")


def through_jdbc(spark: SparkSession, orders: DataFrame) -> None:
    url = f"jdbc:postgresql://{os.environ['PGHOST']}:{os.environ['PGPORT']}/bennu"
    login = {
        "driver": "org.postgresql.Driver",
        "user": os.environ["PGUSER"],
        "password": os.environ["PGPASSWORD"],
        "fetchsize": "10000",
    }
    # With upserts, a retried task can safely write the same rows twice.
    upserting = url + "?options=-c%20bennu.insert_as_upsert=on"
    orders.write.jdbc(upserting, "orders", mode="append", properties=login)
    orders.limit(1000).write.jdbc(upserting, "orders", mode="append", properties=login)

    # Each split becomes a task.
    run("UPDATE STATISTICS orders")
    splits = [row["PREDICATE"] for row in run("SHOW SPLITS orders LIMIT 8")]
    stored = spark.read.jdbc(url, "orders", predicates=splits, properties=login)
    compare(f"JDBC, in {len(splits)} parts", stored, orders)

    # Spark sends this filter to Bennu.
    test = "is_paid AND total > 500.5 AND customer LIKE '顾客%' AND placed >= '2024-01-01'"
    compare("JDBC, filtered", stored.where(test), orders.where(test))


def through_files(spark: SparkSession, orders: DataFrame, folder: Path) -> None:
    run("ALTER TABLE orders ARCHIVE RANGE PARTITION VALUE = 2023")
    archives = [row["LOCATION"] for row in run("SHOW PARTITIONS orders") if row["LOCATION"]]
    compare("An archived range", spark.read.parquet(*archives), orders.where("placed_in = 2023"))

    orders.write.parquet(str(folder))
    run(f"CREATE TABLE loaded {COLUMNS}")
    run("COPY loaded FROM %s", str(folder))

    run(
        "CREATE TABLE report (id BIGINT, placed TIMESTAMP, customer VARCHAR, total DECIMAL(12, 2),"
        " weight DOUBLE, is_paid BOOLEAN, token VARBINARY)"
        " PARTITIONED BY (placed_in INTEGER) STORED AS PARQUET"
    )
    run(
        "INSERT INTO report PARTITION (placed_in)"
        " SELECT id, placed, customer, total, weight, is_paid, token, placed_in FROM loaded"
    )
    table = Path(run("SHOW PARTITIONS report")[0]["LOCATION"]).parent
    compare("Spark's files, loaded and written again", spark.read.parquet(str(table)), orders)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--classpath", required=True, help="the JDBC driver's jars")
    parser.add_argument("--folder", required=True, type=Path, help="a new one, for Spark's files")
    parser.add_argument("--master", default="local[*]")
    parser.add_argument("--rows", default=10_000, type=int)
    options = parser.parse_args()

    spark = (
        SparkSession.builder.master(options.master)
        .config("spark.driver.extraClassPath", options.classpath)
        .config("spark.executor.extraClassPath", options.classpath)
        .config("spark.sql.session.timeZone", "UTC")
        .config("spark.sql.shuffle.partitions", "4")
        .config("spark.ui.enabled", "false")
        .config("spark.ui.showConsoleProgress", "false")
        .getOrCreate()
    )
    with spark:
        spark.sparkContext.setLogLevel("ERROR")
        run(
            f"CREATE TABLE orders {COLUMNS}"
            " PARTITION BY RANGE (placed_in) (PARTITION VALUE = 2023, PARTITION VALUE = 2024)"
        )
        orders = make_orders(spark, options.rows)
        through_jdbc(spark, orders)
        through_files(spark, orders, options.folder.resolve())


if __name__ == "__main__":
    main()
