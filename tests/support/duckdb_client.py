"""DuckDB's own program, as a client and a judge."""

import json
import os
import subprocess
import time


def duckdb(script, database=":memory:", flags=("-list", "-noheader", "-nullvalue", ""), cwd=None):
    """Give what the script prints. It waits while another process has the file."""
    deadline = time.monotonic() + 60
    while True:
        done = subprocess.run([os.environ["DUCKDB"], "-bail", "-no-init", *flags, str(database)], cwd=cwd,
                              input=f"set TimeZone = 'UTC';\n{script};", capture_output=True, encoding="utf-8")
        if "Could not set lock" not in done.stderr or time.monotonic() > deadline:
            break
        time.sleep(0.01)
    if done.returncode != 0:
        raise RuntimeError(done.stderr)
    return done.stdout


def duckdb_rows(script, database=":memory:", cwd=None):
    """The rows of the script's one query, as dicts."""
    return [json.loads(line) for line in duckdb(script, database, ["-jsonlines"], cwd).split("\n") if line]
