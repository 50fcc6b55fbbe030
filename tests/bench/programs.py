"""Command lines for weir and for its peers, which are installed when they are first needed."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
WEIR = Path(os.environ.get("WEIR", ROOT / "build/release/bin/weir")).resolve()
CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")).resolve() / "weir/bench"

# ADBC's packages need an older Python than the others.
ENVIRONMENTS = {
    "peers": ["python=3.11", "duckdb-cli", "polars", "pyarrow"],
    "excel": ["python=3.11", "polars", "pyarrow", "fastexcel", "xlsxwriter"],
    "adbc": ["adbc-driver-sqlite", "pyarrow", "importlib_resources"],
}

Command = list[str]
Step = dict[str, object]


def installed(environment: str, program: str) -> str:
    path = CACHE / environment / "bin" / program
    if not path.exists():
        if not shutil.which("micromamba"):
            sys.exit("the peers are installed with micromamba, which is not in PATH")
        print(f"installing {' '.join(ENVIRONMENTS[environment])} in {CACHE / environment}", file=sys.stderr)
        subprocess.run(["micromamba", "create", "-qy", "-p", CACHE / environment, "-c", "conda-forge",
                        *ENVIRONMENTS[environment]], check=True, stdout=sys.stderr)
    return str(path)


def duckdb(query: str) -> Command:
    return [installed("peers", "duckdb"), "-csv", "-c", "set autoinstall_known_extensions = false;" + query]


def python(environment: str, code: str, *arguments: str) -> Command:
    return [installed(environment, "python"), "-c", code, *arguments]


def weir(*arguments: str) -> Command:
    return [str(WEIR), *arguments]


def job(name: str, *steps: Step) -> Command:
    """Write a job file in the current folder, and give the command that runs it."""
    Path(f"{name}.json").write_text(json.dumps({"steps": steps}))
    return weir("run", f"{name}.json")


def output_of(command: Command) -> str:
    return subprocess.check_output(command, text=True).strip()


def peer_versions() -> str:
    """Those of the peers that are installed."""
    names = {"polars": "Polars", "duckdb-cli": "DuckDB", "adbc-driver-sqlite": "ADBC"}
    records = (json.loads(path.read_text()) for path in sorted(CACHE.glob("*/conda-meta/*.json")))
    return ", ".join(f"{names[record['name']]} {record['version']}" for record in records
                     if record["name"] in names)
