"""Every input row is in the output, filtered or in the rejects, exactly once."""

import base64
import json
import random
import sqlite3
from contextlib import closing

from weir_case import WeirCase

SOURCE = {"id": "in", "source": "csv", "path": "in*.csv", "types": {"n": "int"}}
OUT = {"destination": "jsonl", "path": "out.jsonl"}
FATES = {"7": "kept", "1": "filtered", "x": "in", "broken": "in", "0": "derive", "-2": "validate",
         "99": "sqlite"}
# For each source: what stands before, between and after the records; a record, which may take two lines; and
# one that the source can't parse.
LAYOUTS = {
    "csv": ("id,note,n\n", "\n", "", '%d,"a%sb",%s', "1,a,7,extra"),
    "jsonl": ("\n", "\n", "", '{"id": %d, "note": "a", "n": "%.0s%s"}', '{"id": '),
    "json": ("[\n", ",\n", "]", '{"id": %d, "note": "a",%s"n": "%s"}', '{"id": tru}'),
    "xml": ("<all>\n", "\n", "</all>", '<r id="%d"><note>a%sb</note><n>%s</n></r>',
            "<r><n>1</n><n>2</n></r>"),
}


class BadRows(WeirCase):
    def test_each_row_has_one_fate_for_any_thread_count(self):
        for source, layout in LAYOUTS.items():
            with self.subTest(source):
                options = {"source": source, "path": "in?"} | ({"record": "r"} if source == "xml" else {})
                self.check_fates(SOURCE | options, self.write_fates(*layout))

    def write_fates(self, before, between, after, record, broken):
        """Write two files, and give the fate, file and line of each row."""
        dice = random.Random(4)
        expected = []
        for name in ("in1", "in2"):
            records, line = [], 2
            for _ in range(25_000):
                n = dice.choices(list(FATES), [60, 10, 1, 1, 1, 1, 1])[0]
                records.append(broken if n == "broken" else record % (len(expected), dice.choice(" \n"), n))
                expected.append((FATES[n], name, line))
                line += 1 + records[-1].count("\n")
            self.write(name, before + between.join(records) + after)
        return expected

    def check_fates(self, source, expected):
        steps = [source, {"transform": "derive", "columns": {"share": "1 / n"}},
                 {"transform": "validate", "where": "n > 0"}, {"transform": "filter", "where": "n > 1"},
                 {"destination": "sqlite", "path": "out.db", "table": "t", "mode": "replace"}]
        with closing(sqlite3.connect(self.dir / "out.db")) as database:
            database.execute("create table if not exists t (id int, note text, n int check (n < 99), share)")
            for threads in (1, 4):
                self.job(steps, "--threads", threads, "--rejects", "bad.jsonl", "--report", "report.json")
                rejects = [(row["step"], row["file"], row["line"]) for row in self.read_rows("bad.jsonl")]
                self.assertTrue(rejects == [row for row in expected if row[0] not in ("kept", "filtered")])
                kept = [number for number, in database.execute("select id from t")]
                self.assertTrue(kept == [i for i, row in enumerate(expected) if row[0] == "kept"])
                report = json.loads(self.read("report.json"))["steps"]
                self.assertEqual(report[0]["rows_out"] + report[0]["rows_rejected"], len(expected))
                self.assertEqual([step["rows_in"] for step in report[1:]],
                                 [step["rows_out"] for step in report[:-1]])
                self.assertEqual(sum(step["rows_rejected"] for step in report), len(rejects))

    def test_a_reject_holds_the_whole_row_but_unused_columns_are_not_checked(self):
        self.write("in.csv", "id,n,note\n1,x,a\n-2,5,b\n")
        steps = [SOURCE, {"transform": "validate", "where": "id > 0"},
                 {"transform": "select", "columns": ["id"]}, OUT]
        self.job(steps, "--rejects", "bad.jsonl", says=["1 bad row"])
        self.assertEqual(self.read_rows("out.jsonl"), [{"id": 1}])
        self.assertEqual([row["row"] for row in self.read_rows("bad.jsonl")],
                         [{"id": -2, "n": 5, "note": "b"}])

    def test_rows_beyond_a_limit_are_not_checked(self):
        self.write("in.csv", "n\n1\n2\nx\n")
        self.job([SOURCE, {"transform": "limit", "rows": 2}, OUT])
        self.job([SOURCE, {"transform": "limit", "rows": 3}, OUT], status=1, says=["line 4"])

    def test_bytes_that_are_not_text_are_kept_exactly(self):
        self.write("in.csv", b"n,note\n1,ok\n2,caf\xe9\n")
        self.job([SOURCE, OUT], "--rejects", "bad.jsonl")
        (reject,) = self.read_rows("bad.jsonl")
        self.assertEqual((reject["text"], base64.b64decode(reject["base64"])), ("2,caf\ufffd", b"2,caf\xe9"))

    def test_the_budget(self):
        self.write("in.csv", "n\nx\n1\ny\n")
        self.job([SOURCE, OUT], "--max-rejects", 1, status=2, says=["--rejects"])
        self.job([SOURCE, OUT], "--rejects", "bad.jsonl", "--max-rejects", 1, status=1,
                 says=["line 4", "allows 1"])
        self.assertEqual((self.names(), len(self.read_rows("bad.jsonl"))),
                         (["bad.jsonl", "in.csv", "job.json"], 2))
        self.job([SOURCE, OUT], "--rejects", "bad.jsonl", "--max-rejects", 2)

    def test_an_origin_survives_explosions_and_waiting(self):
        self.write("in.jsonl", '{"a": [1, 2]}\n\n{"a": [3, 0]}\n')
        self.job([{"id": "in", "source": "jsonl", "path": "in.jsonl"},
                  {"transform": "explode", "column": "a"},
                  {"transform": "route", "outputs": {"big": "a > 1"}},
                  {"transform": "derive", "from": ["route.big", "route.rest"], "columns": {"b": "1 / a"}},
                  OUT],
                 status=1, says=["in.jsonl, line 3"])
