"""A live copy of PostgreSQL: catching up, one huge transaction, and the delay."""

import contextlib
import sqlite3
import statistics
import subprocess
import time
from pathlib import Path

from inputs import Inputs
from postgres_server import PostgresServer, program  # type: ignore[import]
from programs import Command, output_of, weir
from results import Result, against, finding
from timing import run_once

TABLE = "create table t (id bigint primary key, n int, note text)"
ROWS = "insert into t select i, 0, md5(i::text) from generate_series({}, {}) i"
# In transactions of 100 changes: 60 inserts, 30 updates and 10 deletes.
MIXED = """
do $$ begin for k in 0..{} loop
  insert into t select i, 0, md5(i::text) from generate_series(k * 60, k * 60 + 59) i;
  update t set n = n + 1 where id between k * 30 and k * 30 + 29;
  delete from t where id between k * 60 + 50 and k * 60 + 59;
  commit;
end loop; end $$"""
DIGEST = "select count(*), sum(id), sum(n) from t"


def copied(query: str) -> list[str]:
    with contextlib.closing(sqlite3.connect("live.db", timeout=60)) as copy:
        return ["|".join(map(str, row)) for row in copy.execute(query)]


def catching_up(server: PostgresServer, copy: Command, changes: int) -> Result:
    server.sql("select pg_create_logical_replication_slot('peer', 'pgoutput');" + MIXED.format(changes // 100 - 1))
    (end,), (publication,) = server.sql("select pg_current_wal_lsn()"), server.sql("select pubname from pg_publication")
    peer = run_once([str(program("pg_recvlogical")), "-d", server.url(), "-S", "peer", "--start", "-E", end, "-F", "0",
                     "-f", "/dev/null", "-o", "proto_version=1", "-o", f"publication_names={publication}"])
    ours = run_once(copy)
    server.sql("select pg_drop_replication_slot('peer')")
    return finding(f"{changes:,} changes into SQLite, against `pg_recvlogical` into nothing",
                   f"{ours.seconds:.2f} s against {peer.seconds:.2f} s",
                   against("twice", ours.seconds <= 2 * peer.seconds), [ours], copied(DIGEST) == server.sql(DIGEST))


def huge_transaction(server: PostgresServer, copy: Command, rows: int) -> Result:
    server.sql("truncate t;" + ROWS.format(1, rows))
    run = run_once(copy)
    return finding(f"One transaction of {rows:,} rows", f"{run.seconds:.1f} s", against("64 MiB", run.mib <= 64), [run],
                   copied(DIGEST) == server.sql(DIGEST))


def delay(server: PostgresServer, copy: Command) -> Result:
    delays = []
    with subprocess.Popen([*copy, "--follow"], stderr=subprocess.DEVNULL) as run:
        for n in range(1, 41):
            server.sql(ROWS.format(-n, -n))
            start = time.monotonic()
            while not copied(f"select 1 from t where id = {-n}") and run.poll() is None:
                time.sleep(0.005)
            delays.append(time.monotonic() - start)
        run.terminate()
    return finding("From a commit to its row in SQLite, under `--follow`",
                   f"median {statistics.median(delays):.2f} s, at most {max(delays):.2f} s", "", [],
                   copied(DIGEST) == server.sql(DIGEST))


def changes(inputs: Inputs, _rounds: int) -> list[Result]:
    """Each figure is of one run, since a run uses its changes up."""
    with PostgresServer(settings="-c wal_level=logical -c max_wal_size=4GB") as server:
        server.sql(TABLE)
        copy = weir("copy", server.url(), "live.db", "--changes", "-q")
        output_of(copy)
        results = [catching_up(server, copy, inputs.scaled(1_000_000)), delay(server, copy),
                   huge_transaction(server, copy, inputs.scaled(10_000_000))]
    Path("live.db").unlink()
    return results


LIVE = {"changes": changes}
