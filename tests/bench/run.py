#!/usr/bin/env python3
"""Time weir beside its peers, check that their outputs agree, and print the figures as Markdown.

The data and the peers are kept in weir/bench, in the user's cache folder. The exit status is 1 if any outputs
differ; a goal that is missed is only marked.
"""

import argparse
import contextlib
import sys
import tempfile
from pathlib import Path

sys.dont_write_bytecode = True
sys.path.append(str(Path(__file__).resolve().parents[1] / "support"))

from far import FAR  # noqa: E402
from inputs import Inputs  # noqa: E402
from large import LARGE  # noqa: E402
from live import LIVE  # noqa: E402
from many import MANY  # noqa: E402
from nights import NIGHTS  # noqa: E402
from programs import CACHE, WEIR, output_of, peer_versions, weir  # noqa: E402
from races import RACES  # noqa: E402
from reports import REPORTS  # noqa: E402
from results import Tables, hardware  # noqa: E402
from sharded import SHARDED  # noqa: E402
from stores import STORES  # noqa: E402
from studies import STUDIES  # noqa: E402

JOBS = {**RACES, **REPORTS, **STUDIES, **SHARDED, **STORES, **NIGHTS, **MANY, **FAR, **LIVE, **LARGE}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("jobs", nargs="*", metavar="JOB", help=f"any of {', '.join(JOBS)}; all by default")
    parser.add_argument("--rounds", type=int, default=3, help="timed runs of each command (3)")
    parser.add_argument("--scale", type=float, default=1.0, help="multiplies the size of the data (1)")
    arguments = parser.parse_args()
    for name in arguments.jobs:
        if name not in JOBS:
            parser.error(f"there is no job {name}: choose from {', '.join(JOBS)}")
    if arguments.rounds < 1 or arguments.scale <= 0:
        parser.error("--rounds and --scale must be positive")
    return arguments


def main() -> int:
    arguments = parse_arguments()
    if not WEIR.is_file():
        sys.exit(f"{WEIR} is not built: run ./dev build")
    if not Path("/usr/bin/time").exists():
        sys.exit("memory is measured with GNU time: install the package time")
    inputs, tables, all_agree = Inputs(CACHE, arguments.scale), Tables(), True
    # The outputs go beside the inputs, since the usual temporary folder may be in memory.
    CACHE.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=CACHE) as scratch, contextlib.chdir(scratch):
        for name in arguments.jobs or JOBS:
            for result in JOBS[name](inputs, arguments.rounds):
                tables.add(result)
                all_agree &= result.outputs_agree
    versions = ", ".join(filter(None, [output_of(weir("--version")), peer_versions()]))
    print(f"\nMedians of {arguments.rounds} alternating runs of whole processes, "
          f"at scale {arguments.scale:g}, on {hardware()}. {versions}.")
    return 0 if all_agree else 1


if __name__ == "__main__":
    sys.exit(main())
