"""The orders in other shapes of CSV. Each keeps the columns that the filter job uses.

A reader is no quicker for having seen a row before, so most of these repeat a smaller set of rows.
"""

import csv
import gzip
import io
import itertools
from collections.abc import Iterable
from pathlib import Path

from orders import CSV_HEADER, Dice, create

Row = list[str]
HEADER = CSV_HEADER.split(",")
ROWS_PER_SMALL_FILE = 200


def first_rows(orders: Path, count: int) -> list[Row]:
    with orders.open(encoding="utf-8", newline="") as file:
        return list(itertools.islice(csv.reader(file), 1, count + 1))


def as_csv(rows: Iterable[Row], line_end: str = "\n", quote_all: bool = False) -> str:
    text = io.StringIO()
    quoting = csv.QUOTE_ALL if quote_all else csv.QUOTE_MINIMAL
    csv.writer(text, lineterminator=line_end, quoting=quoting).writerows(rows)
    return text.getvalue()


def write_repeated(path: Path, header: str, body: str, times: int) -> None:
    with create(path) as out:
        out.write(header)
        for _ in range(times):
            out.write(body)


def write_plain(path: Path, rows: list[Row], times: int) -> None:
    write_repeated(path, as_csv([HEADER]), as_csv(rows), times)


def write_quoted(path: Path, rows: list[Row]) -> None:
    write_repeated(path, as_csv([HEADER], quote_all=True), as_csv(rows, quote_all=True), 10)


def write_crlf(path: Path, rows: list[Row]) -> None:
    write_repeated(path, as_csv([HEADER], "\r\n"), as_csv(rows, "\r\n"), 10)


def write_wide(path: Path, rows: list[Row]) -> None:
    """200 columns: whole numbers, amounts and codes."""
    dice = Dice(seed=4)
    kinds = [lambda: str(dice.between(0, 99_999)), lambda: dice.money(99_999), dice.sku]
    extra = range(200 - len(HEADER))
    wide = (row + [kinds[i % 3]() for i in extra] for row in rows[:len(rows) // 20 + 1])
    write_repeated(path, as_csv([HEADER + [f"extra_{i}" for i in extra]]), as_csv(wide), 15)


def write_floats(path: Path, rows: list[Row]) -> None:
    """Eight more columns of doubles with all their digits."""
    dice = Dice(seed=5)
    measured = (row + [repr(dice.fraction() * 1000) for _ in range(8)] for row in rows[:len(rows) // 2 + 1])
    write_repeated(path, as_csv([HEADER + [f"reading_{i}" for i in range(8)]]), as_csv(measured), 10)


def write_long_text(path: Path, rows: list[Row]) -> None:
    """Notes of about 2 kB, with commas and line breaks."""
    dice = Dice(seed=6)
    wordy = (row[:-1] + [f"{dice.words(50, 250)},\n{dice.words(50, 250)}"]
             for row in rows[:len(rows) // 30 + 1])
    write_plain(path, list(wordy), 15)


def write_small_files(folder: Path, rows: list[Row]) -> None:
    pieces = [as_csv([HEADER, *rows[at:at + ROWS_PER_SMALL_FILE]])
              for at in range(0, len(rows), ROWS_PER_SMALL_FILE)]
    for number, piece in enumerate(pieces * 5):
        with create(folder / f"orders-{number:05d}.csv") as out:
            out.write(piece)


def write_gzip(path: Path, rows: list[Row]) -> None:
    path.write_bytes(gzip.compress((as_csv([HEADER]) + as_csv(rows) * 5).encode(), compresslevel=6, mtime=0))
