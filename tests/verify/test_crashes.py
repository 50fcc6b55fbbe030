"""A plugin that crashes in a run is named with its step, and nothing is changed or left behind."""

import contextlib
import json
import os
import sqlite3
import unittest
from pathlib import Path

from weir_case import WeirCase

FAULTY = Path(os.environ["FAULTY"])
STEPS = [{"id": "numbers", "source": "csv", "path": "in.csv"},
         {"destination": "csv", "path": "old.csv"},
         {"destination": "jsonl", "path": "new/folder/out.jsonl"},
         {"id": "flip", "transform": "negate", "column": "n"},
         {"id": "out", "destination": "digits", "column": "negative", "path": "digits.txt"}]
STATUS = {"segv": 139, "overflow": 139, "thread_segv": 139, "thread_overflow": 139, "abort": 134, "exit": 1}


@unittest.skipIf(os.environ.get("SANITIZE"), "a sanitizer keeps crashes for itself")
class Crashes(WeirCase):
    def setUp(self):
        super().setUp()
        # Several splits, so that workers have some.
        self.write("in.csv", "n\n" + "1234567\n" * 100_000)
        self.write("old.csv", "as it was\n")
        self.job(STEPS[:1], "--plugin-dir", FAULTY.parent)

    def crash(self, fault, function, says, *flags, steps=STEPS):
        env = {"FAULT": fault, "CRASH_IN": function, "TMPDIR": str(self.dir)}
        return self.job(steps, "--plugin-dir", FAULTY.parent, *flags, env=env, status=STATUS[fault], says=says)

    def assert_untouched(self):
        self.assertEqual(self.names(), ["in.csv", "job.json", "old.csv"])
        self.assertEqual(self.read("old.csv"), "as it was\n")

    def test_every_kind_of_crash_on_every_kind_of_thread(self):
        for fault in STATUS:
            for threads in (1, 3):
                with self.subTest(fault=fault, threads=threads):
                    self.crash(fault, "process",
                               [f'step "flip" (faulty/negate, in {FAULTY}) crashed', "no destination changed"],
                               "--threads", threads)
                    self.assert_untouched()

    def test_the_step_is_the_one_whose_code_ran(self):
        lines = [{"id": "text", "source": "lines", "path": "in.csv"}, {"destination": "csv", "path": "old.csv"}]
        for function, step, steps in (("create", "flip", STEPS), ("write", "out", STEPS), ("read", "text", lines)):
            with self.subTest(function):
                self.crash("segv", function, [f'step "{step}"', "segmentation fault"], "--rejects", "bad.jsonl",
                           steps=steps)
                self.assert_untouched()

    def test_an_older_report_is_replaced(self):
        self.write("report.json", '{"status": "ok"}')
        self.crash("abort", "process", ["aborted"], "--report", "report.json")
        report = json.loads(self.read("report.json"))
        self.assertEqual(report["status"], "failed")
        self.assertIn('step "flip"', report["error"])
        self.assertEqual(self.names(), ["in.csv", "job.json", "old.csv", "report.json"])

    def test_a_crash_in_or_after_a_commit_does_not_claim_that_nothing_changed(self):
        steps = [STEPS[0], {"destination": "ledger", "column": "n", "path": "ledger.txt"}]
        for function in ("commit", "destroy"):
            self.crash("segv", function, ['step "ledger"', "may have been"], steps=steps)

    def test_a_database_keeps_its_rows(self):
        self.weir("copy", "in.csv", "shop.db", "-o", "table=t")
        steps = [STEPS[0], {"destination": "sqlite", "path": "shop.db", "table": "t", "mode": "replace"}, *STEPS[3:]]
        self.crash("segv", "write", ['step "out"'], steps=steps)
        with contextlib.closing(sqlite3.connect(self.dir / "shop.db")) as database:
            self.assertEqual(database.execute("select count(*) from t").fetchone(), (100_000,))
