"""Timing whole processes in alternating runs, and digests of what they wrote."""

import hashlib
import resource
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from programs import Command, duckdb, output_of

Digest = Callable[[], object]


@dataclass
class Figures:
    seconds: float
    cpu_seconds: float
    mib: float
    digest: object = None


def table_digest(rows: str = "from 'out.csv'") -> Digest:
    """Every value with its row's position, as DuckDB reads them, so that spelling makes no difference."""
    query = ("select count(*), sum(hash(row_number, *columns(*))) "
             f"from (select row_number() over () as row_number, * from ({rows}))")
    return lambda: output_of(duckdb(query)).splitlines()[-1]


def byte_digest() -> object:
    with open("out.csv", "rb") as file:
        return hashlib.file_digest(file, "sha1").hexdigest()


def digest_of(pieces: Iterable[str]) -> object:
    """What byte_digest gives for a file of this text."""
    digest = hashlib.sha1()
    for piece in pieces:
        digest.update(piece.encode())
    return digest.hexdigest()


def children_cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def run_once(command: Command) -> Figures:
    # A child's peak starts at its parent's size, so it is measured under a parent smaller than Python.
    cpu, start = children_cpu_seconds(), time.perf_counter()
    done = subprocess.run(["/usr/bin/time", "-f", "%M", "-o", "peak", *command], text=True,
                          stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
    seconds = time.perf_counter() - start
    if done.returncode:
        sys.exit(f"{Path(command[0]).name} failed: {done.stderr.strip()}")
    return Figures(seconds, children_cpu_seconds() - cpu, int(Path("peak").read_text()) / 1024)


def alternate(commands: list[Command], rounds: int, digest: Digest,
              reset: Callable[[], object] = lambda: None) -> list[Figures]:
    """Each command's medians. A first round, which is not counted, warms the caches and gives the digests."""
    def run_afresh(command: Command) -> Figures:
        for stale in Path().glob("out.*"):
            stale.unlink()
        reset()
        return run_once(command)

    digests = []
    for command in commands:
        run_afresh(command)
        digests.append(digest())
    turns = [[run_afresh(command) for command in commands] for _ in range(rounds)]
    return [Figures(statistics.median(run.seconds for run in runs),
                    statistics.median(run.cpu_seconds for run in runs),
                    statistics.median(run.mib for run in runs), wrote)
            for runs, wrote in zip(zip(*turns), digests)]
