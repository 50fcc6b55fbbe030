"""alone.py BUILD [PATTERN]: checks that each source and header, or each that matches, compiles by itself.

The build compiles many files as one unit, after precompiled headers, so it doesn't notice a missing #include.

Most of the time would go on the libraries' headers and the SDK's. Those are precompiled here too, but in several sets,
and a file starts from a set only if it includes every header of that set anyway.
"""

import os
import re
import sys
import tempfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from passes import Passes
from units import ROOT, complaints, count_failures, find_header, includes_of, reach, read_units, tracked

COMPILER = ["clang-19", "-w"]
SDK = ROOT / "sdk/include"
COSTLY = frozenset({"algorithm", "string", "vector", "memory", "functional", "chrono", "filesystem", "mutex", "thread",
                    "fmt/core.h", "fmt/format.h", "boost/test/unit_test.hpp", "weir/error.hpp", "weir/type.hpp",
                    "weir/column.hpp", "weir/options.hpp", "weir/services.hpp", "weir/builder.hpp", "weir/source.hpp",
                    "weir/destination.hpp"})
USERS_TO_PAY_FOR_A_SET = 5


@dataclass
class File:
    path: Path
    flags: list[str]
    costly: frozenset[str]  # Those that it includes, itself or through the project's headers.


def flags_by_file(build: str) -> dict[Path, list[str]]:
    """A header gets the flags of a source that includes it; of one in C, if there is any."""
    flags: dict[Path, list[str]] = {}
    for unit in sorted(read_units(build), key=lambda unit: unit.path.suffix != ".c"):
        language = "-xc" if unit.path.suffix == ".c" else "-xc++"
        own = [flag for flag in unit.flags if not flag.startswith("-W")]
        for source in unit.sources:
            for path in reach(source, own):
                flags.setdefault(path, [language, *own])
    return flags


def files_to_check(flags: dict[Path, list[str]], paths: list[Path]) -> list[File]:
    """A header that some source includes first of all is checked with that source, unless it is precompiled."""
    sources = [path for path in paths if path.suffix in (".c", ".cpp") and includes_of(path)]
    leading = {find_header(includes_of(path)[0], path, flags[path]) for path in sources}
    leading -= {SDK / name for name in COSTLY}
    files = []
    for path in paths:
        if path not in leading:
            names = {name for part in reach(path, flags[path]) for name in includes_of(part)}
            files.append(File(path, flags[path], COSTLY & names))
    return files


def precompile(headers: frozenset[str], output: Path) -> str:
    source = output.with_suffix(".hpp")
    source.write_text("".join(f"#include <{name}>\n" for name in sorted(headers)))
    return complaints([*COMPILER, "-std=c++20", f"-I{SDK}", "-fpch-instantiate-templates", source, "-o", output])


def check(file: File, precompiled: dict[frozenset[str], Path]) -> str:
    usable = [headers for headers in precompiled if headers <= file.costly]
    start = ["-include-pch", str(precompiled[max(usable, key=len)])] if usable else []
    # `#pragma once` doesn't hold for the main file.
    return complaints([*COMPILER, "-fsyntax-only", *start, *file.flags, "-include", file.path, os.devnull])


def main(build: str, pattern: str = "") -> int:
    flags = flags_by_file(build)
    # What no source reaches is for Windows, or else tidy.py names it.
    paths = [path for path in tracked() if path in flags and re.search(pattern, str(path))]
    passes = Passes(build, "alone", [Path(__file__)])
    files = [file for file in files_to_check(flags, paths) if not passes.has([file.path], file.flags)]
    users = Counter(file.costly for file in files if file.costly)
    sets = [headers for headers, count in users.items() if count >= USERS_TO_PAY_FOR_A_SET]
    with tempfile.TemporaryDirectory() as folder:
        precompiled = {headers: Path(folder, f"{number}.pch") for number, headers in enumerate(sets)}
        if count_failures(lambda headers: precompile(headers, precompiled[headers]), sets):
            return 1
        failures = count_failures(lambda file: passes.keep([file.path], file.flags, check(file, precompiled)), files)
    print(f"{len(paths)} files were compiled alone, with {failures} failures")
    return 1 if failures or not paths else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
