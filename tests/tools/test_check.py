"""`weir check`, and that `weir run` says the same."""

import json
import os
import subprocess

from weir_case import WeirCase

SHOP = {"id": "shop", "source": "csv", "path": "in.csv"}
OUT = {"destination": "jsonl", "path": "out.jsonl"}
TOUCH = [{"action": "exec", "command": ["touch", "ran"]}]


class Check(WeirCase):
    def setUp(self):
        super().setUp()
        self.write("in.csv", "zip,price,day\n00713,12.50,2025-03-14\n")

    def check(self, job, *flags, **checks):
        self.write("job.json", job if isinstance(job, str) else json.dumps(job, indent=1))
        return self.weir("check", "job.json", *flags, **checks)

    def test_a_sound_job_leaves_no_trace(self):
        steps = [SHOP, {"destination": "sqlite", "path": "new/shop.db", "table": "t"},
                 {"destination": "csv", "path": "new/{batch}.csv"}]
        done = self.check({"before": TOUCH, "steps": steps, "after": TOUCH, "on_error": TOUCH})
        self.assertEqual((done.stdout, done.stderr), ("", "note: found no mistake in job.json\n"))
        self.assertEqual(self.weir("check", "job.json", "--quiet").stderr, "")
        self.assertEqual(self.names(), ["in.csv", "job.json"])

    def test_mistakes_of_every_stage_come_at_once_and_run_agrees(self):
        said = self.check("""{"befor": [], "steps": [
{"id": "shop", "source": "csv", "path": "in.csv"},
{"transform": "filter", "where": "day * 2 > 1"},
{"transform": "select", "from": "shop", "columns": ["prise"]},
{"transform": "limit", "rowz": 3},
{"transform": "filter", "where": "price >"},
{"destination": "jsnol", "path": "out.jsonl"},
{"destination": "csv", "from": "shpo", "path": "out.csv"}]}""", status=2).stderr
        errors = said.split("error: ")[1:]
        expected = [(1, '"before"?'), (3, "date"), (4, '"price"?'), (5, '"rows"?'), (6, "price >"),
                    (7, '"jsonl"?'), (8, '"shop"?')]
        self.assertEqual(len(errors), len(expected), said)
        for error, (line, words) in zip(errors, expected):
            self.assertRegex(error, rf"^job.json, line {line}, column \d+: .*\n    .+\n +\^\n")
            self.assertIn(words, error)
        self.assertEqual(self.weir("run", "job.json", status=2).stderr, said)
        self.assertEqual(self.names(), ["in.csv", "job.json"])

    def test_what_the_manual_calls_wrong(self):
        floats = {"source": "rows", "rows": [{"n": 0.5}]}
        ints = {"source": "rows", "rows": [{"n": 1}]}
        piped = {"source": "csv", "path": "-"}
        route = {"transform": "route", "outputs": {"dear": "price > 10"}}
        for words, job in {
            "float": {"steps": [ints, floats, OUT]},
            "both write": {"steps": [SHOP, OUT, OUT | {"path": "./out.jsonl"}]},
            "standard input already": {"steps": [piped, piped, OUT]},
            "pasted into code": {"params": {"n": 1}, "steps": [SHOP, {"transform": "filter", "where": "${n}"}]},
            "-p n=VALUE": {"params": {"n": None}, "steps": [SHOP]},
            "is not set": {"steps": [SHOP | {"path": "${env.WEIR_TEST_UNSET}"}]},
            'only in "on_error"': {"steps": [SHOP], "after": [{"action": "log", "message": "${error}"}]},
            "cycle": {"steps": [SHOP, {"id": "a", "transform": "flatten", "from": "a"}]},
            "only named outputs": {"steps": [SHOP, route, OUT]},
            '"route.dear"?': {"steps": [SHOP, route, OUT | {"from": "route.daer"}]},
            "{batch}": {"commit": {"rows": 5}, "steps": [SHOP, {"destination": "json", "path": "out.json"}]},
            "a size": {"steps": [SHOP, OUT | {"batch": {"max_size": "1 MiX"}}]},
            "1000 steps": {"steps": [SHOP] * 1001},
            '"zip"?': {"steps": [SHOP, {"destination": "sqlite", "path": "a.db", "table": "t",
                                        "mode": "upsert", "key": ["zap"]}]},
        }.items():
            with self.subTest(words):
                said = self.check(job, status=2, says=[words, "job.json, line "]).stderr
                self.assertEqual(self.weir("run", "job.json", status=2).stderr, said)

    def test_a_job_that_is_no_job(self):
        for text, place in {"": "line 1, column 1", "zip,price\n": "line 1, column 1", "[]": "line 1, column 1",
                            '{"steps": [],\n "steps": []}': "line 2, column 2",
                            '{"steps":\n' + "[" * 100_000: "line 2, column "}.items():
            self.write("job.json", text)
            for command in ("check", "run", "graph"):
                with self.subTest(text=text[:30], command=command):
                    self.weir(command, "job.json", status=2, says=["job.json, " + place])

    def test_a_missing_input_is_a_note_only_where_before_may_bring_it(self):
        for source in (SHOP | {"path": "later.csv"}, {"source": "sqlite", "path": "later.db", "table": "t"}):
            self.check({"steps": [source, OUT]}, status=1, says=["error: later."])
            self.check({"before": TOUCH, "steps": [source, OUT]}, says=["note: later.", '"before"'])
        self.assertEqual(self.names(), ["in.csv", "job.json"])

    def test_before_does_not_excuse_a_damaged_input_or_another_mistake(self):
        self.write("cut.csv.gz", b"\x1f\x8b\x08")
        self.check({"before": TOUCH, "steps": [SHOP | {"path": "cut.csv.gz"}]}, status=1, says=["truncated"])
        steps = [{"source": "csv", "path": "later.csv"}, OUT, SHOP, {"transform": "flatten", "from": "shop"},
                 {"transform": "select", "columns": ["nope"]}]
        self.check({"before": TOUCH, "steps": steps}, status=2, says=["note: later.csv", '"nope"'])

    def test_a_pipe_is_left_unread(self):
        os.mkfifo(self.dir / "pipe.csv")
        for path in ("-", "pipe.csv"):
            self.write("job.json", json.dumps({"steps": [SHOP | {"path": path}, OUT]}))
            process = self.start("check", "job.json", stdin=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
            self.assertEqual(process.wait(60), 0)
            self.assertIn("reads a pipe", process.stderr.read())

    def test_secrets_stay_masked(self):
        step = {"source": "postgres", "url": "postgres://me:hunter2-long@localhost/db", "tabel": "t"}
        self.assertNotIn("hunter2", self.check(json.dumps({"steps": [step]}), status=2).stderr)
