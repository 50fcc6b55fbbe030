"""The translation units of a build, for the checks that read them with another tool or in another way."""

import functools
import json
import os
import re
import shlex
import subprocess
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

ROOT = Path(__file__).resolve().parents[1]
Job = TypeVar("Job")


@dataclass
class Unit:
    path: Path
    sources: list[Path]  # Those that a unity unit includes, or else the file itself.
    flags: list[str]  # What decides the code's meaning, and the warnings; nothing precompiled.


def read_units(build: str) -> list[Unit]:
    units = {}
    for entry in json.loads(Path(build, "compile_commands.json").read_text()):
        path = Path(entry["file"])
        sources = [path]
        if path.parent.name == "Unity":
            sources = [Path(name) for name in re.findall(r'#include "(.*)"', path.read_text())]
        words = shlex.split(entry["command"].replace("-isystem ", "-isystem"))
        flags = [word for word in words if re.match("-(?:[IDW]|std=|isystem)", word)
                 and word not in ("-Winvalid-pch", "-DWEIR_DETAIL_LINKS_SDK")]
        if not sources[0].is_relative_to(ROOT / "build"):
            units[path] = Unit(path, sources, flags)
    return list(units.values())


def tracked(*patterns: str) -> list[Path]:
    """The project's files that are for this system, and may be changed."""
    listing = subprocess.check_output(["git", "ls-files", "-z", "--", *patterns], cwd=ROOT, text=True)
    left_out = re.compile(r"_windows\.|^(cmake|tests)/windows/|^tests/compatibility/1\.\d+/")
    return [ROOT / name for name in listing.split("\0") if name and not left_out.search(name)]


@functools.cache
def includes_of(path: Path) -> list[str]:
    return re.findall(r'(?m)^#include [<"](.*?)[>"]', path.read_text())


def find_header(name: str, includer: Path, flags: list[str]) -> Path | None:
    """The project's own header of that name."""
    folders = [includer.parent, *(Path(flag[2:]) for flag in flags if flag.startswith("-I"))]
    candidates = (folder / name for folder in folders if folder.is_relative_to(ROOT))
    return next((path.resolve() for path in candidates if path.is_file()), None)


def reach(path: Path, flags: list[str]) -> set[Path]:
    """The file, and the project's headers that it includes at any depth."""
    reached = {path}
    pending = [path]
    while pending:
        includer = pending.pop()
        headers = {find_header(name, includer, flags) for name in includes_of(includer)}
        new = {header for header in headers if header} - reached
        reached |= new
        pending += new
    return reached


def complaints(command: Sequence[str | Path]) -> str:
    """What a command says if it fails."""
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=False)
    if done.returncode == 0:
        return ""
    return done.stdout or f"{command[0]} ended with status {done.returncode}\n"


def count_failures(check: Callable[[Job], str], jobs: Sequence[Job]) -> int:
    """Checks each on some core, and prints whatever is found."""
    failures = 0
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        for text in pool.map(check, jobs):
            print(text, end="", flush=True)
            failures += bool(text)
    return failures
