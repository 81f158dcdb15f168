"""Runs pgbench against bennu-server and PostgreSQL in turn, and measures the server's memory.

Both servers listen on loopback, with their data in a temporary folder. The figures are printed as
CSV, in the columns of docs/benchmarks.csv.
"""

import argparse
import csv
import itertools
import os
import re
import resource
import shutil
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

import psycopg

ROWS = 1_000_000
ROUNDS = 3
LOOKUP = "SELECT owner, balance FROM accounts WHERE id = :id"
UPSERTS = {
    "Bennu": "UPSERT INTO accounts VALUES (:id, 'someone', :id)",
    "PostgreSQL": "INSERT INTO accounts VALUES (:id, 'someone', :id) ON CONFLICT (id)"
    " DO UPDATE SET owner = excluded.owner, balance = excluded.balance",
}
CATALOG_QUERIES = [r"\d+", r"\d+ t500", "SELECT * FROM information_schema.columns"]


@dataclass
class Server:
    name: str
    port: int
    process_id: int

    @property
    def address(self) -> str:
        return f"host=127.0.0.1 port={self.port} user=bench dbname=postgres gssencmode=disable"

    def load(self, table: str, rows: int) -> None:
        with psycopg.connect(self.address, autocommit=True) as db:
            db.execute(
                f"CREATE TABLE {table} (id BIGINT PRIMARY KEY, owner VARCHAR, balance BIGINT)"
            )
            with db.cursor().copy(f"COPY {table} FROM STDIN") as copy:
                for first in range(0, rows, 10_000):
                    ids = range(first, first + 10_000)
                    copy.write("".join(f"{each}\towner {each}\t{each}\n" for each in ids))

    def resident_megabytes(self) -> float:
        pages = int(Path(f"/proc/{self.process_id}/statm").read_text().split()[1])
        return pages * resource.getpagesize() / 2**20


@contextmanager
def bennu(programs: Path, folder: Path, properties: str) -> Iterator[Server]:
    command = [str(programs / "bennu-server"), f"{folder};{properties}", "--trust", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            assert process.stdout
            yield Server("Bennu", int(process.stdout.readline().split()[-1]), process.pid)
        finally:
            process.terminate()


@contextmanager
def postgresql(programs: Path, folder: Path, settings: str) -> Iterator[Server]:
    # It refuses to run as root. In a user namespace of its own, root's files stay its own.
    wrapper = ["unshare", "--map-user=1", "--map-group=1"] if os.geteuid() == 0 else []
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]

    def control(*arguments: str) -> None:
        command = [*wrapper, str(programs / "pg_ctl"), "-D", str(folder), *arguments]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)

    control("init", "-o", "--auth=trust --username=bench --no-sync")
    usual = f"-h 127.0.0.1 -p {port} -k '' -N 250 -c shared_buffers=1GB -c max_wal_size=8GB"
    control("start", "-l", str(folder / "log"), "-o", f"{usual} {settings}")
    try:
        yield Server("PostgreSQL", port, int((folder / "postmaster.pid").read_text().split()[0]))
    finally:
        control("stop")


def pgbench(programs: Path, server: Server, arguments: list[str], script: str = "") -> str:
    command = [str(programs / "pgbench"), *arguments, server.address]
    return subprocess.run(command, input=script, check=True, capture_output=True, text=True).stdout


def show(measure: str, unit: str, ours: float, peer: str, theirs: float, target: str) -> None:
    ratio = ours / theirs
    is_met = ratio >= 1 if target == ">= 1" else ratio < 1
    figures = [f"{ours:.0f}", peer, f"{theirs:.0f}", f"{ratio:.2f}"]
    csv.writer(sys.stdout, lineterminator="\n").writerow(
        [measure, unit, *figures, target, "met" if is_met else "MISSED"]
    )
    sys.stdout.flush()


def compare_rates(
    options: argparse.Namespace,
    servers: list[Server],
    measure: str,
    arguments: list[str],
    statements: dict[str, str] | None = None,
) -> None:
    """Runs one of pgbench's own scripts, or else the statement that each server is given."""
    arguments = ["--no-vacuum", f"--time={options.seconds}", *arguments]
    rates: dict[str, list[float]] = {server.name: [] for server in servers}
    for server in servers * ROUNDS:
        script = f"\\set id random(0, {ROWS - 1})\n{statements[server.name]};" if statements else ""
        report = pgbench(options.clients, server, arguments, script)
        rates[server.name].append(float(re.findall(r"tps = ([\d.]+)", report)[0]))
    our_rate, their_rate = map(statistics.median, rates.values())
    show(measure, "1/s", our_rate, servers[1].name, their_rate, ">= 1")


def compare_built_in(options: argparse.Namespace, servers: list[Server], is_synced: bool) -> None:
    for server in servers:
        pgbench(options.clients, server, ["--initialize", f"--scale={ROWS // 100_000}"])
    scripts = ["tpcb-like"] if is_synced else ["select-only", "simple-update", "tpcb-like"]
    for script, mode, clients in itertools.product(scripts, ["simple", "prepared"], [1, 8, 64]):
        measure = f"{'synced ' if is_synced else ''}{script}, {mode}, {clients} at once"
        arguments = [f"--builtin={script}", f"--protocol={mode}", f"--client={clients}"]
        compare_rates(options, servers, measure, arguments)


def compare_speed(options: argparse.Namespace, folder: Path, is_synced: bool) -> None:
    # Without fsync, a commit of either has reached the kernel when it returns.
    durability, fsync = ("disk", "on") if is_synced else ("process", "off")
    with (
        bennu(options.bennu, folder / "bennu", f"CacheSize=1GB;Durability={durability}") as ours,
        postgresql(options.clients, folder / "postgresql", f"-c fsync={fsync}") as theirs,
    ):
        ours.load("accounts", ROWS)
        theirs.load("accounts", ROWS)
        with psycopg.connect(theirs.address, autocommit=True) as db:
            db.execute("VACUUM ANALYZE")
            db.execute("CHECKPOINT")
        for work in ["synced upserts"] if is_synced else ["lookups", "upserts"]:
            for clients in (1, 8, 200):
                statements = dict.fromkeys(UPSERTS, LOOKUP) if work == "lookups" else UPSERTS
                arguments = ["--protocol=prepared", "--file=-", f"--client={clients}"]
                measure = f"{work}, {clients} at once"
                compare_rates(options, [ours, theirs], measure, arguments, statements)
        compare_built_in(options, [ours, theirs], is_synced)
    shutil.rmtree(folder)


def measure_memory(programs: Path, folder: Path) -> None:
    rows = 10 * ROWS
    with bennu(programs, folder, "CacheSize=32MB") as server:
        server.load("history", rows)

    with bennu(programs, folder, "CacheSize=32MB") as server, ExitStack() as idle:
        before = server.resident_megabytes()
        for _ in range(1000):
            db = idle.enter_context(psycopg.connect(server.address, autocommit=True))
            db.execute("SELECT owner FROM history WHERE id = 1")
        cost = server.resident_megabytes() - before
        show("1,000 idle connections", "MB", cost, "the limit", 200, "< 1")

    with bennu(programs, folder, "CacheSize=32MB") as server, psycopg.connect(server.address) as db:
        sizes = []
        for place, _ in enumerate(db.cursor().stream("SELECT * FROM history", size=1000), 1):
            if place % 100_000 == 0:
                time.sleep(0.05)
                sizes.append(server.resident_megabytes())
        assert len(sizes) * 100_000 == rows
        limit = 1.25 * max(sizes[: len(sizes) // 10])
        measure = "peak while 10 million rows go to a slow client"
        show(measure, "MB", max(sizes), "1.25 x that of the first million", limit, "< 1")


def measure_catalog(options: argparse.Namespace, folder: Path) -> None:
    with bennu(options.bennu, folder, "Durability=process") as server:
        with psycopg.connect(server.address) as db:
            for number in range(1000):
                more = ", ".join(f"c{each} text" for each in range(8))
                db.execute(f"CREATE TABLE t{number} (id serial PRIMARY KEY, u int UNIQUE, {more})")
        for query in CATALOG_QUERIES:
            started = time.monotonic()
            command = [str(options.clients / "psql"), "-X", "-c", query, server.address]
            subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
            elapsed = 1000 * (time.monotonic() - started)
            show(f"{query} with 1,000 tables", "ms", elapsed, "the limit", 1000, "< 1")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bennu", type=Path, help="the folder of bennu-server")
    parser.add_argument("clients", type=Path, help="the folder of PostgreSQL's programs")
    parser.add_argument("--seconds", type=int, default=2, help="of each run of pgbench")
    options = parser.parse_args()
    most_files = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))

    print("measure,unit,bennu,peer,peer_figure,ratio,target,result")
    with tempfile.TemporaryDirectory() as scratch:
        for is_synced in (False, True):
            folder = Path(scratch, "speed")
            folder.mkdir()
            compare_speed(options, folder, is_synced)
        measure_memory(options.bennu, Path(scratch, "memory"))
        measure_catalog(options, Path(scratch, "catalog"))


if __name__ == "__main__":
    main()
