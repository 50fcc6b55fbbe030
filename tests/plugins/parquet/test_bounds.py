"""A filter has row groups passed over by their statistics, and nothing shows it but the time."""

import datetime as dt
import decimal
import json
import math
import random

import pyarrow as pa
import pyarrow.parquet as pq
from weir_case import WeirCase

ROWS = 60
COLUMNS = {"i": (lambda n: n - 30, str), "u": (lambda n: 2**63 - 30 + n, str),
           "f": (lambda n: math.nan if n % 17 == 0 else n / 4, lambda value: str(0 if math.isnan(value) else value)),
           "d": (lambda n: decimal.Decimal(n - 30) / 4, str), "t": (lambda n: "azé😀"[n // 15] + f"{n:02}", repr),
           "day": (lambda n: dt.date(1969, 12, 1) + dt.timedelta(n), "'{}'".format),
           "at": (lambda n: dt.datetime(2025, 1, 1) + dt.timedelta(hours=n), "'{}'".format)}


class Bounds(WeirCase):
    def setUp(self):
        super().setUp()
        types = {"u": pa.uint64(), "at": pa.timestamp("ms")}
        table = pa.table({name: pa.array([None if 20 <= n < 30 else make(n) for n in range(ROWS)], types.get(name))
                          for name, (make, _) in COLUMNS.items()})
        pq.write_table(table, self.dir / "with.parquet", row_group_size=10, compression="none")
        pq.write_table(table, self.dir / "without.parquet", row_group_size=10, write_statistics=False)

    def result(self, name, condition):
        self.weir("copy", name, "out.csv", "--where", condition, "--report", "report.json")
        steps = json.loads(self.read("report.json"))["steps"]
        return self.read("out.csv"), [(step["rows_in"], step["rows_out"]) for step in steps]

    def test_rows_and_counts_are_those_of_a_file_without_statistics(self):
        chance = random.Random(1)

        def comparison():
            name = chance.choice(list(COLUMNS))
            make, spell = COLUMNS[name]
            a, b = (spell(make(chance.choice([0, 9, 10, 19, 30, 39, 40, 59]))) for _ in range(2))
            op = chance.choice(["=", "<", "<=", ">", ">=", "<>"])
            return chance.choice([f'"{name}" {op} {a}', f'{a} {op} "{name}"', f'"{name}" between {a} and {b}',
                                  f'"{name}" not between {a} and {b}'])

        for _ in range(60):
            condition = chance.choice(["{}", "{}", "{} and {}", "{} or {}", "not {}"]).format(comparison(),
                                                                                              comparison())
            with self.subTest(condition):
                self.assertEqual(self.result("with.parquet", condition), self.result("without.parquet", condition))

    def test_a_group_that_is_passed_over_is_not_read(self):
        path = self.dir / "with.parquet"
        content = bytearray(path.read_bytes())
        start = pq.read_metadata(path).row_group(0).column(0).data_page_offset
        content[start:start + 8] = b"\xff" * 8
        path.write_bytes(content)
        self.assertEqual(self.result("with.parquet", "i >= 29"), self.result("without.parquet", "i >= 29"))
        self.weir("copy", "with.parquet", "out.csv", "--where", "i + 0 >= 29", status=1)

    def test_validate_sees_every_row(self):
        self.job([{"source": "parquet", "path": "with.parquet"}, {"transform": "validate", "where": "i > 0"},
                  {"destination": "csv", "path": "out.csv"}], status=1, says=["i is -30"])
