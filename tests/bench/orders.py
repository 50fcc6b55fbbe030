"""Made-up orders and invoices, as CSV, JSON Lines and XML.

Every draw comes from a seeded Random.random(), the one method whose sequence
Python promises to keep across versions, so a given scale gives the same bytes.
"""

import json
import random
from collections.abc import Sequence
from datetime import datetime, timedelta
from pathlib import Path
from typing import TextIO
from xml.sax.saxutils import escape

INVOICES_PER_FILE = 1_000
CUSTOMERS = 250_000

EPOCH = datetime(2025, 1, 1)
SECONDS_PER_YEAR = 365 * 24 * 3600

CSV_HEADER = "order_id,customer_id,ordered_at,country,sku,quantity,unit_price,status,note"
COUNTRIES = "US GB DE FR JP BR IN CA AU ES IT NL SE PL MX KR".split()
CURRENCIES = "USD EUR GBP JPY CHF".split()
SKU_FAMILIES = "BOOK TOOL GAME FOOD HOME TECH WEAR TOYS".split()
STATUSES = ["paid"] * 7 + ["pending"] * 2 + ["refunded"]
FIRST_NAMES = "Ada Ben Chloé Dev Emma Farid Grace Hugo Ines Jack Kenji Lena".split()
LAST_NAMES = "Adams Brown Costa Dubois Evans Ito Khan Müller Novak O'Neil".split()
COMPANY_SUFFIXES = ["Ltd", "GmbH", "Inc", "SA", "& Sons"]
WORDS = (
    "please deliver before noon leave with neighbour gift wrap fragile call ahead "
    "back door invoice separately urgent repeat customer weekend only reception"
).split()
NON_ASCII_WORDS = "café größe señor żółć 配達 спасибо 감사합니다 📦".split()


class Dice:
    """Seeded source of field values."""

    def __init__(self, seed: int) -> None:
        self.fraction = random.Random(seed).random

    def between(self, low: int, high: int) -> int:
        """Return an integer from low to high, both included."""
        return low + int(self.fraction() * (high - low + 1))

    def pick(self, options: Sequence[str]) -> str:
        return options[int(self.fraction() * len(options))]

    def moment(self) -> datetime:
        return EPOCH + timedelta(seconds=self.between(0, SECONDS_PER_YEAR - 1))

    def sku(self) -> str:
        return f"{self.pick(SKU_FAMILIES)}-{self.between(0, 99_999):05d}"

    def money(self, max_cents: int) -> str:
        units, cents = divmod(self.between(50, max_cents), 100)
        return f"{units}.{cents:02d}"

    def words(self, low: int, high: int) -> str:
        return " ".join([self.pick(WORDS) for _ in range(self.between(low, high))])

    def note(self) -> str:
        """Return a free-text field, already quoted for CSV where it needs to be."""
        kind = self.fraction()
        if kind < 0.20:
            return ""
        if kind < 0.25:
            return f'"{self.words(2, 4)}, {self.words(2, 4)}"'
        if kind < 0.30:
            return f'"{self.words(2, 4)}, ""{self.words(1, 3)}"""'
        if kind < 0.305:
            return f'"{self.words(2, 4)}\n{self.words(2, 4)}"'
        if kind < 0.355:
            return f"{self.words(3, 7)} {self.pick(NON_ASCII_WORDS)}"
        return self.words(3, 10)


def create(path: Path) -> TextIO:
    path.parent.mkdir(parents=True, exist_ok=True)
    return path.open("w", encoding="utf-8", newline="")


def write_orders_csv(path: Path, rows: int) -> None:
    dice = Dice(seed=1)
    with create(path) as out:
        out.write(CSV_HEADER + "\n")
        for order_id in range(1, rows + 1):
            out.write(
                f"{order_id},{dice.between(1, CUSTOMERS)},{dice.moment()},"
                f"{dice.pick(COUNTRIES)},{dice.sku()},{dice.between(1, 9)},"
                f"{dice.money(49_999)},{dice.pick(STATUSES)},{dice.note()}\n"
            )


def write_orders_jsonl(path: Path, orders: int) -> None:
    dice = Dice(seed=2)
    encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode
    with create(path) as out:
        for order_id in range(1, orders + 1):
            order = {
                "order_id": order_id,
                "customer": {
                    "id": dice.between(1, CUSTOMERS),
                    "name": f"{dice.pick(FIRST_NAMES)} {dice.pick(LAST_NAMES)}",
                    "country": dice.pick(COUNTRIES),
                },
                "ordered_at": str(dice.moment()),
                "items": [
                    {
                        "sku": dice.sku(),
                        "quantity": dice.between(1, 9),
                        "unit_price": float(dice.money(49_999)),
                    }
                    for _ in range(dice.between(1, 9))
                ],
            }
            out.write(encode(order) + "\n")


def write_invoices(directory: Path, files: int) -> None:
    dice = Dice(seed=3)
    for index in range(files):
        first_id = index * INVOICES_PER_FILE + 1
        with create(directory / f"invoices-{index:05d}.xml") as out:
            out.write('<?xml version="1.0" encoding="UTF-8"?>\n<invoices>\n')
            for invoice_id in range(first_id, first_id + INVOICES_PER_FILE):
                customer = f"{dice.pick(LAST_NAMES)} {dice.pick(COMPANY_SUFFIXES)}"
                out.write(
                    f'  <invoice id="{invoice_id}">\n'
                    f"    <customer>{escape(customer)}</customer>\n"
                    f"    <issued>{dice.moment().date()}</issued>\n"
                    f"    <total>{dice.money(999_999)}</total>\n"
                    f"    <currency>{dice.pick(CURRENCIES)}</currency>\n"
                    "  </invoice>\n"
                )
            out.write("</invoices>\n")
