"""The share of a job's time that `plan` and `commit` take, which bounds what more machines can gain."""

import contextlib
import json
import shutil
import statistics
from collections.abc import Iterator
from pathlib import Path

from inputs import Inputs
from programs import Step, job, output_of, weir
from races import FILTER_STEPS
from results import Result, against, finding
from timing import run_once

SHARDS = 4
DASK_PYTHON = "/usr/bin/python3"
# It times each shard where it runs, as weir-dask would start it.
ON_WORKERS = """
import subprocess, sys, time
from distributed import Client, LocalCluster

def shard(command):
    start = time.perf_counter()
    subprocess.run(command, check=True)
    return time.perf_counter() - start

if __name__ == "__main__":
    with LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as cluster:
        with Client(cluster) as client:
            commands = [[sys.argv[1], "shard", "plan", str(n), "--threads", "1", "-q"] for n in range(int(sys.argv[2]))]
            print(sum(client.gather(client.map(shard, commands))))
"""


def on_dask(job_file: str) -> tuple[float, float, float]:
    """The seconds of `plan`, of all the shards, and of `commit`."""
    for folder in ("plan", "parts"):
        shutil.rmtree(folder, ignore_errors=True)
    Path("on_workers.py").write_text(ON_WORKERS)
    plan = run_once(weir("plan", job_file, "--shards", str(SHARDS), "--dir", "plan")).seconds
    shards = float(output_of([DASK_PYTHON, "on_workers.py", *weir(), str(SHARDS)]))
    return plan, shards, run_once(weir("commit", "plan")).seconds


def rows_written(extension: str) -> str:
    return output_of(weir("copy", f"parts/*.{extension}", "-", "--to", "csv", "--select", "order_id"))


@contextlib.contextmanager
def in_files(orders: str) -> Iterator[str]:
    """The orders again, as a file for each shard. Gives their glob."""
    rows = output_of(weir("copy", orders, "-", "--to", "csv", "--select", "order_id")).count("\n")
    output_of(weir("copy", orders, "pieces/{batch}.csv", "-o", f"batch.max_rows={rows // SHARDS + 1}",
                   "-o", "batch.max_size=100GB"))
    yield "pieces/*.csv"
    shutil.rmtree("pieces")


def shares(title: str, source: Step, extension: str, path: str, rounds: int) -> Result:
    command = job("sharded", source, *FILTER_STEPS, {"destination": extension, "path": f"parts/{path}.{extension}"})
    shutil.rmtree("parts", ignore_errors=True)
    whole = run_once(command)
    expected = rows_written(extension)
    plan, work, commit = (statistics.median(each) for each in zip(*(on_dask(command[-1]) for _ in range(rounds))))
    total = plan + work + commit
    return finding(f"Shards: {title}", f"`plan` {plan / total:.1%} and `commit` {commit / total:.1%} of {total:.2f} s",
                   against("5% together", (plan + commit) / total < 0.05), [whole], rows_written(extension) == expected)


def shards(inputs: Inputs, rounds: int) -> list[Result]:
    orders = inputs.path("orders.csv")
    inferred: Step = {"source": "csv", "path": orders}
    pinned: Step = inferred | json.loads(output_of(weir("schema", orders, "--json")))
    with in_files(orders) as files:
        return [shares("four files, `types` pinned, to `{shard}.csv`", pinned | {"path": files}, "csv", "{shard}",
                       rounds),
                shares("the same, to `{shard}.parquet`", pinned | {"path": files}, "parquet", "{shard}", rounds),
                shares("one file, `types` pinned, to `{shard}.csv`", pinned, "csv", "{shard}", rounds),
                shares("one file, types inferred, to `{shard}.csv`", inferred, "csv", "{shard}", rounds),
                shares("one file, types inferred, to one CSV file", inferred, "csv", "all", rounds)]


SHARDED = {"shards": shards}
