"""The benchmark's inputs, each made when it is first needed and then kept."""

import functools
import shutil
import sys
from collections.abc import Callable
from pathlib import Path

import orders
import shapes


class Inputs:
    def __init__(self, cache: Path, scale: float) -> None:
        self.folder = cache / f"data-{scale:g}"
        self.scale = scale
        self.order_rows = self.scaled(2_000_000)
        self.invoice_files = self.scaled(200)
        self.writers: dict[str, Callable[[Path], None]] = {
            "orders.csv": lambda path: orders.write_orders_csv(path, self.order_rows),
            "orders.jsonl": lambda path: orders.write_orders_jsonl(path, self.scaled(400_000)),
            "invoices": lambda path: orders.write_invoices(path, self.invoice_files),
            "ten.csv": lambda path: orders.write_orders_csv(path, 10),
            "wide.csv": lambda path: shapes.write_wide(path, self.sample),
            "quoted.csv": lambda path: shapes.write_quoted(path, self.sample),
            "crlf.csv": lambda path: shapes.write_crlf(path, self.sample),
            "floats.csv": lambda path: shapes.write_floats(path, self.sample),
            "long-text.csv": lambda path: shapes.write_long_text(path, self.sample),
            "small-files": lambda path: shapes.write_small_files(path, self.sample),
            "orders.csv.gz": lambda path: shapes.write_gzip(path, self.sample),
            "once.csv": lambda path: shapes.write_plain(path, self.sample, 3),
            "tenfold.csv": lambda path: shapes.write_plain(path, self.sample, 30),
        }

    def scaled(self, count: int) -> int:
        return max(1, round(count * self.scale))

    @functools.cached_property
    def sample(self) -> list[shapes.Row]:
        return shapes.first_rows(Path(self.path("orders.csv")), self.scaled(150_000))

    def path(self, name: str) -> str:
        """The path of a file or folder. One that was left half made is never taken for whole."""
        path = self.folder / name
        if not path.exists():
            print(f"making {path}", file=sys.stderr)
            staging = self.folder / f"{name}.partial"
            shutil.rmtree(staging, ignore_errors=True)
            staging.mkdir(parents=True)
            self.writers[name](staging / name)
            (staging / name).rename(path)
            staging.rmdir()
        return str(path)
