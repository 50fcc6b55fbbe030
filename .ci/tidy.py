"""tidy.py BUILD [PATTERN]: runs clang-tidy on every unit of BUILD, or on those with a source that matches.

It fails too where a source of the project is in no unit, and so would go unchecked.
"""

import json
import re
import sys
from pathlib import Path

from passes import Passes
from units import ROOT, Unit, complaints, count_failures, read_units, tracked

# Leaves out the .cxx files that CMake writes, whose includes clang-tidy finds suspicious.
OUR_FILES = json.dumps([{"name": suffix} for suffix in (".c", ".h", ".cpp", ".hpp")])


def findings(unit: Unit) -> str:
    return complaints(["clang-tidy-19", "--quiet", f"--config-file={ROOT}/.clang-tidy", f"--line-filter={OUR_FILES}",
                       unit.path, "--", *unit.flags])


def unseen_sources(units: list[Unit]) -> list[Path]:
    seen = {path for unit in units for path in unit.sources}
    # Tests compile what `weir plugin new` makes of the templates.
    excused = ["sdk/templates"]
    if not any(path.is_relative_to(ROOT / "plugins/parquet") for path in seen):
        print("This build has no Apache Arrow, so what needs it goes unchecked")
        excused += ["plugins/parquet", "plugins/s3", "tests/plugins/parquet", "tests/sdk_arrow"]
    if not any(path.is_relative_to(ROOT / "plugins/duckdb") for path in seen):
        print("This build has no DuckDB, so its plugin goes unchecked")
        excused += ["plugins/duckdb"]
    return [path for path in tracked("*.c", "*.cpp")
            if path not in seen and not any(path.is_relative_to(ROOT / folder) for folder in excused)]


def main(build: str, pattern: str = "") -> int:
    every_unit = read_units(build)
    units = [unit for unit in every_unit if any(re.search(pattern, str(path)) for path in unit.sources)]
    units.sort(key=lambda unit: len(unit.sources), reverse=True)
    unseen = [path for path in unseen_sources(every_unit) if re.search(pattern, str(path))]
    for path in unseen:
        print(f"{path}: {build} doesn't compile it, so clang-tidy can't check it")
    passes = Passes(build, "tidy", [Path(__file__), ROOT / ".clang-tidy"])
    changed = [unit for unit in units if not passes.has(unit.sources, unit.flags)]
    failures = count_failures(lambda unit: passes.keep(unit.sources, unit.flags, findings(unit)), changed)
    print(f"clang-tidy checked {sum(len(unit.sources) for unit in units)} files in {len(units)} units")
    return 1 if failures or unseen or not units else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
