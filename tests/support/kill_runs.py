"""Runs that are killed at seeded moments, to show that a store holds its old contents or its new ones."""

import os
import random
import subprocess
import time

RUNS = int(os.environ.get("WEIR_KILL_RUNS", "4"))


def check_kills(case, load, contents, leftovers=list, rows=60_000):
    """Kill RUNS loads with SIGKILL, and check what each leaves.

    `case` is a WeirCase. `load(name)` gives the arguments that replace the store's rows with those of a CSV
    file, whose columns are id and note. `contents()` reads the store, as any value that can be compared.
    `leftovers()` lists what a run has left that doesn't belong, which the next run must clear.
    """
    for name, count in (("old", rows // 3), ("new", rows)):
        case.write(f"{name}.csv", "id,note\n" + "".join(f"{i},{name} {i:090}\n" for i in range(count)))
    case.weir(*load("old.csv"))
    old = contents()
    started = time.monotonic()
    case.weir(*load("new.csv"))
    seconds = time.monotonic() - started
    new = contents()
    case.assertTrue(old != new)
    case.weir(*load("old.csv"))

    moments = random.Random(20250304)
    for run in range(RUNS):
        # One moment in each slice of a run's length, so that even a few reach from its start to its commit.
        moment = seconds * (run + moments.random()) / RUNS
        process = case.start(*load("new.csv"), stderr=subprocess.DEVNULL)
        time.sleep(moment)
        process.kill()
        allowed = [new] if process.wait() == 0 else [old, new]
        case.assertTrue(contents() in allowed, f"a mixture, after a kill at {moment:.3f} of {seconds:.3f} s")
        case.weir(*load("old.csv"))
        case.assertTrue(contents() == old, "the run after a kill left other rows")
        case.assertEqual(leftovers(), [])
