"""The benchmark's findings, printed as Markdown tables."""

import os
import platform
import re
from dataclasses import dataclass
from pathlib import Path

from timing import Figures

RACE_HEADINGS = ("Job", "Peer", "weir", "Peer's time", "Ratio", "Goal", "weir's memory", "Peer's memory")
STUDY_HEADINGS = ("Measure", "Result", "Goal", "Memory")


@dataclass
class Result:
    headings: tuple[str, ...]
    cells: tuple[str, ...]
    outputs_agree: bool


def against(goal: str, is_met: bool) -> str:
    return goal if is_met else f"{goal} (missed)"


def finding(measure: str, result: str, goal: str, runs: list[Figures], outputs_agree: bool) -> Result:
    memory = " against ".join(f"{run.mib:.0f} MiB" for run in runs)
    return Result(STUDY_HEADINGS, (measure, result, goal, memory), outputs_agree)


def hardware() -> str:
    cpus = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.*)", cpus.read_text() if cpus.exists() else "")
    gib = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") / 2**30
    return (f"{len(os.sched_getaffinity(0))} cores of {model[1] if model else platform.machine()}, "
            f"{gib:.0f} GiB, {platform.system()} {platform.release()}")


class Tables:
    """Prints each result as it comes, under new headings where it needs them."""

    def __init__(self) -> None:
        self.headings: tuple[str, ...] = ()

    def add(self, result: Result) -> None:
        if result.headings != self.headings:
            self.headings = result.headings
            print(f"\n| {' | '.join(self.headings)} |\n{'|---' * len(self.headings)}|")
        first = result.cells[0] + ("" if result.outputs_agree else ": **THE OUTPUTS DIFFER**")
        print(f"| {' | '.join([first, *result.cells[1:]])} |", flush=True)
