"""The functions that clean values, against Python's own."""

import datetime
import hashlib
import hmac
import random
import uuid
import zoneinfo

from transform_case import TransformCase


def derive(sql):
    return {"transform": "derive", "columns": {"v": sql}}


class Cleaning(TransformCase):
    def values(self, sql, texts):
        self.job([self.source([{"t": text} for text in texts], types={"t": "text"}), derive(sql),
                  {"transform": "derive", "columns": {"v": "cast(v as text)"}},
                  {"destination": "jsonl", "path": "out.jsonl"}])
        return [row["v"] for row in self.read_rows("out.jsonl")]

    def test_numbers_as_people_write_them(self):
        cases = {"$1,234.50": "1234.50", "(12.00)": "-12.00", "12-": "-12.00", "-$5": "-5.00", "1,00,000": "100000.00",
                 "1.234": None, "1,23": None, "12 pcs 5": None, "--1": None, "(1": None, "": None, "1" * 20: None}
        self.assertEqual(self.values("try(parse_number(t, 'decimal(18,2)'))", cases), list(cases.values()))
        self.assertEqual(self.values("parse_number(t, 'decimal(18,2)', ',')", ["1 234,50 €", "1.234,5"]),
                         ["1234.50"] * 2)

    def test_dates(self):
        self.assertEqual(self.values("try(parse_date(t, '%d %b %Y'))", ["04 Mar 2025", "30 Feb 2025", "04 Mar 2025 x"]),
                         ["2025-03-04", None, None])

    def test_zones(self):
        chance = random.Random(1)
        for name in ("Europe/Berlin", "America/Sao_Paulo", "Australia/Lord_Howe"):
            zone = zoneinfo.ZoneInfo(name)
            times = [datetime.datetime(2017, chance.choice([2, 3, 4, 10]), chance.randint(1, 28),
                                       chance.choice([0, 1, 2, 23]), 40) for _ in range(3000)]
            expected = []
            for time in times:
                early, late = (time.replace(tzinfo=zone, fold=fold).astimezone(datetime.UTC) for fold in (0, 1))
                expected.append(early.strftime("%Y-%m-%dT%H:%M:%SZ") if early == late else None)
            self.assertIn(None, expected)
            sql = f"try(to_utc(cast(t as timestamp), '{name}'))"
            self.assertEqual(self.values(sql, map(str, times)), expected)
            self.assertEqual(self.values(f"at_zone({sql}, '{name}')", map(str, times)),
                             [str(time) if utc else None for time, utc in zip(times, expected)])

    def test_an_unknown_zone(self):
        for zone in ("Europe/Berln", "../../etc/passwd", "/etc/localtime"):
            self.refused([{"t": "2025-01-01 00:00:00"}], derive(f"to_utc(cast(t as timestamp), '{zone}')"), says=[zone])

    def test_hashes(self):
        texts = ["", "é", "x" * 200]
        for sql, judge in [("md5(t)", hashlib.md5), ("sha256(t)", hashlib.sha256),
                           ("hmac_sha256(t, t)", lambda data: hmac.new(data, data, "sha256"))]:
            self.assertEqual(self.values(sql, texts), [judge(text.encode()).hexdigest() for text in texts])

    def test_each_row_has_its_own_uuid(self):
        values = self.values("uuid()", ["a"] * 1000)
        self.assertEqual((len(set(values)), {uuid.UUID(value).version for value in values}), (1000, {4}))
