"""weir against itself: how its cost grows, and what a plugin or a script adds to each row."""

import itertools
import sys
from pathlib import Path

from inputs import Inputs
from orders import INVOICES_PER_FILE
from programs import WEIR, Step, job, weir
from races import CSV_OUT, FILTER_STEPS, filter_job
from results import Result, against, finding
from timing import alternate, byte_digest, digest_of

SLOW_READER = """
import sys, time
while sys.stdin.buffer.read(80_000):
    time.sleep(0.01)
"""


def body_size() -> int:
    """The bytes of out.csv below its header."""
    with open("out.csv", "rb") as file:
        header = len(file.readline())
        return file.seek(0, 2) - header


def growth(inputs: Inputs, rounds: int) -> list[Result]:
    jobs = [filter_job(name, inputs.path(f"{name}.csv")) for name in ("tenfold", "once")]
    large, small = alternate(jobs, rounds, body_size)
    ratio = large.seconds / small.seconds
    return [finding("Filter: ten times the input", f"{ratio:.1f} times as long", against("12", ratio <= 12),
                    [large, small], isinstance(small.digest, int) and large.digest == 10 * small.digest)]


def threads(inputs: Inputs, rounds: int) -> list[Result]:
    command = filter_job("filter", inputs.path("orders.csv"))
    one, two, many = alternate([[*command, "--threads", count] for count in ("1", "2", "32")], rounds,
                               byte_digest)
    gain = one.seconds / two.seconds
    return [finding("Filter: 2 threads against 1", f"{gain:.2f} times as fast", against("1.5", gain >= 1.5),
                    [two, one], two.digest == one.digest),
            finding("Filter: 32 threads against 2", f"{many.seconds / two.seconds:.2f} times as long", "",
                    [many, two], many.digest == one.digest)]


def boundary(inputs: Inputs, rounds: int) -> list[Result]:
    """The job has so many such steps that they take most of its time; a few are lost in the noise."""
    steps = 200
    source: Step = {"source": "csv", "path": inputs.path("orders.csv")}
    passing: Step = {"transform": "pass_through"}
    flags = ["--threads", "1", "--plugin-dir", str(WEIR.parents[1] / "bench-plugins")]
    jobs = [job("passing", source, *[passing] * steps, CSV_OUT), job("bare", source, CSV_OUT)]
    passed, bare = alternate([command + flags for command in jobs], rounds, byte_digest)
    cost = (passed.cpu_seconds - bare.cpu_seconds) / steps / inputs.order_rows * 1e9
    return [finding("A pass-through row transform, in its own library", f"{cost:.1f} ns a row",
                    against("20 ns", cost < 20), [passed, bare], passed.digest == bare.digest)]


def lua(inputs: Inputs, rounds: int) -> list[Result]:
    source: Step = {"source": "csv", "path": inputs.path("orders.csv")}
    script: Step = {"transform": "lua", "script": "function process(row) return row end"}
    passed, bare = alternate([job("lua", source, script, CSV_OUT), job("bare", source, CSV_OUT)], rounds,
                             byte_digest)
    return [finding("CSV, a pass-through `lua` on 9 columns, CSV",
                    f"{inputs.order_rows / passed.seconds:,.0f} rows a second", "", [passed],
                    passed.digest == bare.digest)]


def generator(inputs: Inputs, rounds: int) -> list[Result]:
    """The second time, the rows also go to a reader that takes 8 MB a second."""
    rows = inputs.scaled(10_000_000)
    steps: list[Step] = [{"source": "rows", "rows": [{"n": rows}]},
                         {"id": "numbers", "transform": "lua",
                          "script": "function process(row) for i = 1, row.n do emit{n = i} end end"}, CSV_OUT]
    both = job("slowed", *steps, {"destination": "csv", "from": "numbers", "path": "-"})
    Path("slow.py").write_text(SLOW_READER)
    slowly = ["bash", "-o", "pipefail", "-c", '"${@:2}" | "$1" -S slow.py', "bash", sys.executable, *both]
    made, slowed = alternate([job("generator", *steps), slowly], rounds, byte_digest)
    expected = digest_of(itertools.chain(["n\n"], (f"{n}\n" for n in range(1, rows + 1))))
    return [finding(f"`lua` turns one row into {rows:,}", f"{rows / made.seconds:,.0f} rows a second",
                    against("64 MiB", made.mib <= 64), [made], made.digest == expected),
            finding("The same, with a slow second destination", f"{rows / slowed.seconds:,.0f} rows a second",
                    against("64 MiB", slowed.mib <= 64), [slowed], slowed.digest == expected)]


def xml_steps(inputs: Inputs, rounds: int) -> list[Result]:
    files = inputs.path("invoices") + "/*.xml"
    fields = {"id": "@id"} | {name: name for name in ("customer", "issued", "total", "currency")}
    steps = job("xml-steps", {"source": "files", "path": files},
                {"transform": "read_file", "column": "path", "into": "document"},
                {"transform": "xml_search", "column": "document", "xpath": "/invoices/invoice",
                 "into": "invoice"},
                {"transform": "explode", "column": "invoice"},
                {"transform": "xml_fields", "column": "invoice", "fields": fields},
                {"transform": "select", "columns": list(fields)}, CSV_OUT)
    stepped, streamed = alternate([steps, weir("copy", files, "out.csv", "-i", "record=invoice")], rounds,
                                  byte_digest)
    rows = inputs.invoice_files * INVOICES_PER_FILE
    return [finding("XML: `files`, `read_file`, `xml_search`, `explode`, `xml_fields`",
                    f"{rows / stepped.seconds:,.0f} rows a second", "", [stepped],
                    stepped.digest == streamed.digest)]


def floors(inputs: Inputs, rounds: int) -> list[Result]:
    """What is left of a race without the pass that infers the types, and without the output too."""
    orders = inputs.path("orders.csv")
    sampled: Step = {"source": "csv", "path": orders, "infer": 1000}
    commands = [filter_job("filter", orders), job("sampled", sampled, *FILTER_STEPS, CSV_OUT),
                job("dropped", sampled, *FILTER_STEPS)]
    whole, once, unwritten = alternate(commands, rounds, lambda: Path("out.csv").exists() and byte_digest())
    return [finding("Filter: as it is; with types from 1,000 rows; and writing nothing too",
                    f"{whole.seconds:.3f} s; {once.seconds:.3f} s; {unwritten.seconds:.3f} s", "", [whole],
                    whole.digest == once.digest)]


STUDIES = {"floors": floors, "growth": growth, "threads": threads, "boundary": boundary, "lua": lua,
           "generator": generator,
           "xml-steps": xml_steps}
