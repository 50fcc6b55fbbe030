"""Inputs far larger than weir's memory. Each is a block of records over and over, and is deleted after its study."""

import contextlib
import itertools
import json
from collections.abc import Iterator
from pathlib import Path

from inputs import Inputs
from programs import output_of, weir
from results import Result, against, finding
from shapes import HEADER, as_csv, write_repeated
from timing import alternate, byte_digest, digest_of

GB = 10**9
NUMBERS = range(1, 10_001)
BLOCK_AS_CSV = "".join(f"{n},Customer {n},2025-03-{n % 28 + 1:02},{n}.25\n" for n in NUMBERS)


@contextlib.contextmanager
def repeated(name: str, head: str, block: str, tail: str, size: int) -> Iterator[int]:
    """Gives how often the block stands in the file."""
    times = size // len(block.encode()) + 1
    write_repeated(Path(name), head, block, times)
    with open(name, "a") as file:
        file.write(tail)
    yield times
    Path(name).unlink()


def streamed(title: str, name: str, option: str, blocks: int, rounds: int) -> list[Result]:
    [read] = alternate([weir("copy", name, "out.csv", "-i", option)], rounds, byte_digest)
    expected = digest_of(itertools.chain(["id,customer,issued,total\n"], itertools.repeat(BLOCK_AS_CSV, blocks)))
    return [finding(f"{title} of {Path(name).stat().st_size / GB:.2g} GB, to CSV", f"{read.seconds:.1f} s",
                    against("64 MiB", read.mib <= 64), [read], read.digest == expected)]


def large_xml(inputs: Inputs, rounds: int) -> list[Result]:
    block = "".join(f'<invoice id="{n}"><customer>Customer {n}</customer><issued>2025-03-{n % 28 + 1:02}</issued>'
                    f"<total>{n}.25</total></invoice>\n" for n in NUMBERS)
    with repeated("large.xml", "<invoices>\n", block, "</invoices>\n", inputs.scaled(GB)) as blocks:
        return streamed("One XML document", "large.xml", "record=invoice", blocks, rounds)


def large_json(inputs: Inputs, rounds: int) -> list[Result]:
    block = ",".join(json.dumps({"id": n, "customer": f"Customer {n}", "issued": f"2025-03-{n % 28 + 1:02}",
                                 "total": n + 0.25}) for n in NUMBERS)
    with repeated("large.json", '{"data": {"invoices": [' + block, "," + block, "]}}", inputs.scaled(5 * GB)) as blocks:
        return streamed("One nested JSON document", "large.json", "at=/data/invoices", blocks + 1, rounds)


def preview(inputs: Inputs, rounds: int) -> list[Result]:
    with repeated("large.csv", as_csv([HEADER]), as_csv(inputs.sample), "", inputs.scaled(10 * GB)):
        command = weir("preview", "large.csv")
        [shown] = alternate([command], rounds, lambda: output_of(command))
        return [finding(f"`preview` of {Path('large.csv').stat().st_size / GB:.2g} GB of CSV", f"{shown.seconds:.2f} s",
                        against("1 s", shown.seconds <= 1), [shown], inputs.sample[0][1] in str(shown.digest))]


LARGE = {"large-xml": large_xml, "large-json": large_json, "preview": preview}
