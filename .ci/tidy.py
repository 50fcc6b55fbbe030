"""tidy.py BUILD [PATTERN]: runs clang-tidy on every source that BUILD compiles, or those that match.

Nearly all of its time goes on the headers that every file includes, so files of one folder are checked
together, as one translation unit. A group that doesn't compile as one is halved.
"""

import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
GROUP_SIZE = 24
# The name that a line at the left margin declares, or the macro that defines an entry point.
DECLARED = re.compile(r"(?m)^(?:(?:class|struct|enum class|using) (\w+)|BOOST_\w+\((\w+)|(WEIR_PLUGIN)\("
                      r"|\w[^=({\n]* (\w+)(?: =|[({;]))")


class Source:
    def __init__(self, entry: dict[str, str]) -> None:
        self.path = Path(entry["file"])
        words = shlex.split(entry["command"].replace("-isystem ", "-isystem"))
        self.flags = [word for word in words if re.match("-(?:[IDW]|std=|isystem)", word)]
        text = re.sub(r"(?m)^(using )?namespace.*", "", self.path.read_text())
        self.names = {"".join(groups) for groups in DECLARED.findall(text)}
        parts = self.path.relative_to(ROOT).parts
        # Highway's files include themselves.
        is_loner = self.path.suffix == ".c" or "foreach_target.h" in text
        folder = parts if is_loner else parts[:2 if parts[0] in ("plugins", "libs") else 1]
        other_sdk = [flag for flag in self.flags if flag.startswith("-I") and "/compatibility/" in flag]
        self.family = (folder, other_sdk)


def grouped(sources: list[Source]) -> list[list[Source]]:
    """No two files of a group declare the same name."""
    groups: list[list[Source]] = []
    for source in sources:
        for group in groups:
            if len(group) < GROUP_SIZE and all(other.family == source.family and not other.names & source.names
                                               for other in group):
                group.append(source)
                break
        else:
            groups.append([source])
    return sorted(groups, key=len, reverse=True)


def findings(group: list[Source]) -> str:
    flags = dict.fromkeys(flag for source in group for flag in source.flags)
    with tempfile.NamedTemporaryFile("w", suffix=group[0].path.suffix) as unit:
        unit.writelines(f'#include "{source.path}"  // NOLINT\n' for source in group)
        unit.flush()
        done = subprocess.run(["clang-tidy-19", "--quiet", f"--config-file={ROOT}/.clang-tidy", unit.name, "--",
                               *flags, "-Wno-macro-redefined"], capture_output=True, text=True, check=False)
    # clang-tidy may crash on code that doesn't compile, before it has said so.
    if len(group) > 1 and ("[clang-diagnostic-" in done.stdout or done.returncode < 0):
        return findings(group[:len(group) // 2]) + findings(group[len(group) // 2:])
    return done.stdout or done.stderr if done.returncode else ""


def main(build: str, pattern: str = "") -> int:
    entries = json.loads(Path(build, "compile_commands.json").read_text())
    sources = {entry["file"]: Source(entry) for entry in entries
               if not Path(entry["file"]).is_relative_to(ROOT / "build") and re.search(pattern, entry["file"])}
    failures = 0
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        for text in pool.map(findings, grouped(list(sources.values()))):
            print(text, end="", flush=True)
            failures += bool(text)
    print(f"clang-tidy checked {len(sources)} files")
    return 1 if failures or not sources else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
