"""Threads, signals, forks, exits and other libraries in the same process."""

import itertools
import os
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import bennu

ENDLESS = "SELECT SUM(a.n * b.n % (c.n + 1)) FROM numbers a, numbers b, numbers c"


def run(program, *arguments):
    command = [sys.executable, "-c", program, *arguments]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, timeout=60).stdout


def press_control_c_soon():
    # A shell starts its background jobs with the signal ignored, and Python then sets no handler.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT)).start()


def test_control_c_cancels_a_query(numbers):
    press_control_c_soon()
    with pytest.raises(KeyboardInterrupt):
        numbers.execute(ENDLESS)
    assert numbers.execute("SELECT 1").fetchone() == (1,)


def test_control_c_ends_a_wait_for_a_lock(numbers, tmp_path):
    numbers.execute("DELETE FROM numbers WHERE n = 1")
    press_control_c_soon()
    with pytest.raises(KeyboardInterrupt):
        bennu.connect(tmp_path / "db").execute("DELETE FROM numbers WHERE n = 1")


def test_another_thread_runs_during_a_query_and_can_interrupt_it(numbers):
    threading.Timer(0.3, numbers.interrupt).start()
    with pytest.raises(bennu.OperationalError, match="6004"):
        numbers.execute(ENDLESS)


def test_threads_take_turns_on_one_connection(numbers):
    def look_up(n):
        return numbers.execute("SELECT n FROM numbers WHERE n >= ? LIMIT 50", [n]).fetchone()[0]

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(look_up, range(2000))) == list(range(2000))


@pytest.mark.parametrize("order", list(itertools.permutations(["bennu", "pyarrow", "duckdb"])))
def test_it_shares_a_process_in_any_order(order, tmp_path):
    program = f"""
import sys, {", ".join(order)}, pyarrow.parquet
bennu.connect().execute(f"COPY (SELECT 7 n) TO '{{sys.argv[1]}}'")
print(pyarrow.parquet.read_table(sys.argv[1])["n"][0], duckdb.read_parquet(sys.argv[1]).fetchone())
"""
    assert run(program, tmp_path / "t.parquet") == "7 (7,)\n"


def test_the_interpreter_ends_while_a_daemon_thread_runs_a_query(numbers, tmp_path):
    numbers.close()
    program = f"""
import bennu, sys, threading, time
db = bennu.connect(sys.argv[1], autocommit=True)
db.execute("UPSERT INTO numbers VALUES (-1)")
threading.Thread(target=db.execute, args=["{ENDLESS}"], daemon=True).start()
time.sleep(0.3)
"""
    run(program, tmp_path / "db")
    assert bennu.connect(tmp_path / "db").execute("SELECT MIN(n) FROM numbers").fetchone() == (-1,)


def test_a_forked_child_cannot_use_the_connection(tmp_path):
    program = """
import bennu, os, sys, warnings
warnings.simplefilter("ignore")
db = bennu.connect(sys.argv[1])
db.executescript("CREATE TABLE t (v INTEGER); INSERT INTO t VALUES (1)")
if os.fork() == 0:
    try:
        db.commit()
    except bennu.Error:
        print("refused")
    sys.exit()
print(os.wait()[1], db.execute("SELECT * FROM t").fetchall())
"""
    assert run(program, tmp_path) == "refused\n0 [(1,)]\n"
