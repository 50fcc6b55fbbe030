"""Plugins of each release, as built then and as built now, in today's host and in one whose structs have grown."""

import json
import os
import shutil
import subprocess
from pathlib import Path

from weir_case import ROOT, WEIR, WeirCase

BUILT = Path(os.environ["BUILT"])
BUNDLED = WEIR.parents[1] / "lib/weir/plugins"

IN_C = {"params": {"last": 5},
        "before": [{"action": "c_show", "file": "greeting.txt"}],
        "steps": [{"id": "side", "source": "rows", "rows": [{"n": 10}, {"n": 20}]},
                  {"id": "numbers", "source": "c_count"},
                  {"transform": "c_add", "from": "numbers", "with": {"terms": "side"}},
                  {"destination": "c_lines", "path": "out.txt", "batch": {"max_size": 8}}]}

IN_CPP = {"params": {"greeting": "hello"},
          "before": [{"action": "greet"}],
          "steps": [{"id": "days", "source": "days", "count": 3},
                    {"transform": "first", "rows": 2},
                    {"destination": "jsonl", "path": "days.jsonl"},
                    {"destination": "dates", "path": "days.txt"},
                    {"source": "lines", "path": "in.txt"},
                    {"transform": "letters", "columns": "line"},
                    {"destination": "bracketed", "path": "letters.txt"},
                    {"destination": "totals", "from": "letters.count", "batch": {"max_rows": 1}}]}


class OldPlugins(WeirCase):
    def in_todays_host(self, job, sdk):
        return self.job(job, "--plugin-dir", BUILT / sdk, "--rejects", "bad.jsonl").stderr

    def in_a_newer_host(self, job, sdk):
        self.write("job.json", json.dumps(job))
        done = subprocess.run([BUILT / "newer/bin/newer_host", "job.json", "bad.jsonl", BUILT / sdk, BUNDLED],
                              cwd=self.dir, capture_output=True, text=True, timeout=120,
                              env=os.environ | {"XDG_CACHE_HOME": str(self.dir)})
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stderr

    def each_way(self, job, files, check):
        for run in (self.in_todays_host, self.in_a_newer_host):
            for sdk in ("then", "now"):
                with self.subTest(host=run.__name__, sdk=sdk):
                    self.setUp()
                    for name, text in files.items():
                        self.write(name, text)
                    check(run(job, sdk))

    def reasons(self):
        return [row["reason"] for row in self.read_rows("bad.jsonl")]

    def test_c(self):
        def check(log):
            self.assertEqual(self.read("out.txt"), "31\n35\n0\n")
            self.assertEqual(sorted(self.reasons()), ["four", "three", "two"])
            for words in ("hello, ell", "shared once", "committed 5", "freed", "batch of 3", "prepared", "commit"):
                self.assertIn(words, log)

        self.each_way(IN_C, {"greeting.txt": "hello"}, check)

    def test_c_aborts(self):
        self.write("greeting.txt", "hello")
        self.job(IN_C, "--plugin-dir", BUILT / "then", status=1, says=["two", "aborted"])
        self.assertNotIn("out.txt", self.names())

    def test_c_in_shards(self):
        steps = [{"source": "c_count"}, {"destination": "csv", "path": "out.csv"}]
        self.write("job.json", json.dumps({"params": {"last": 4}, "steps": steps}))
        for words in ("plan job.json --shards 2 --dir plan --rejects bad.jsonl", "shard plan 1", "shard plan 0",
                      "commit plan"):
            self.weir(*words.split(), "--plugin-dir", BUILT / "then")
        self.assertEqual(self.read("out.csv"), "n\n1\n3\n4\n")

    def test_an_old_source_reads_a_folder_in_shards(self):
        self.write("lake/k=1/a.lines", "a\n")
        self.write("lake/k=2.5/a.lines", "b\n")
        self.write("job.json", json.dumps({"steps": [{"source": "lines", "path": "lake"},
                                                     {"destination": "csv", "path": "out.csv"}]}))
        for words in ("plan job.json --shards 2 --dir plan", "shard plan 1", "shard plan 0", "commit plan"):
            self.weir(*words.split(), "--plugin-dir", BUILT / "then")
        self.assertEqual(self.read("out.csv"), "line,k\na,1\nb,2.5\n")

    def test_old_steps_are_excused_an_empty_input(self):
        self.write("in.txt", "")
        steps = [{"source": "csv", "path": "in.txt"}, *IN_CPP["steps"][5:]]
        self.job(steps, "--plugin-dir", BUILT / "then", says=['"letters" gives no rows', '"bracketed" writes nothing'])

    def test_an_old_format_keeps_to_one_encoding(self):
        def appended(old, value, kind="text", name="plain", status=0, **options):
            self.write("out", old)
            self.job([{"source": "rows", "rows": [{"a": value}], "types": {"a": kind}},
                      {"destination": name, "path": "out", "mode": "append", **options}],
                     "--plugin-dir", BUILT / "formats", status=status)
            return (self.dir / "out").read_bytes()[len(old):]

        self.assertEqual(appended(b"\xe9", "é", encoding="latin1"), b"\xe9")
        self.assertEqual(appended(b"\xe9", "Ł", encoding="latin1", status=1), b"")
        self.assertEqual(appended(b"\xe9", "é", status=1), b"")
        self.assertEqual(appended("a".encode("utf-16"), "a", status=1), b"")
        # These may be right as they are.
        self.assertEqual(appended(b"\xe9", "a"), b"a")
        self.assertEqual(appended(b"\xff\x01", "/wE=", "binary"), b"\xff\x01")
        self.assertEqual(appended(b"\xe9", "é", name="own_encoding", encoding="mine"), "é".encode())

    def test_cpp(self):
        def check(log):
            self.assertEqual(self.read_rows("days.jsonl"), [{"day": "1970-01-01", "price": 0.99, "tags": ["a"]},
                                                            {"day": "1970-01-02", "price": 1.99, "tags": ["a"]}])
            self.assertEqual(self.read("days.txt"), "1970-01-01;1970-01-02")
            self.assertEqual(self.read("letters.txt"), "[a,b,c]")
            self.assertEqual(self.reasons(), ["it is empty", "it is a comment"])
            self.assertIn("hello", log)
            self.assertIn("committed 3", log)

        self.each_way(IN_CPP, {"in.txt": "ab\n\n#\nc\n"}, check)

    def test_the_tables_of_1_1(self):
        job = {"steps": [{"id": "t", "source": "counted", "tables": ["*"]},
                         {"destination": "tally_book", "from": "t.a"},
                         {"id": "side", "source": "pairs", "path": "echo://n=7/a"},
                         {"transform": "at_least", "least": "5"}, {"transform": "row_count"},
                         {"destination": "csv", "path": "count.csv", "mode": "append"}]}

        def check(_):
            self.assertEqual(self.read("count.csv"), "rows\n1\n")
            self.assertIn("rows\n3\n", self.read("book"))
            self.in_todays_host(job, "now")
            self.assertIn("rows\n3\n", self.read("book"))

        self.each_way(job, {}, check)

    def test_the_plugin_of_1_1_passes_the_verifier(self):
        listing = self.weir("plugin", "verify", BUILT / "then/every_table_then.so", "--allow-effects").stdout
        for check in ("resuming", "tables", "states", "kills", "gather", "bounds"):
            self.assertRegex(listing, rf"passed .*\b{check}\b")

    def test_todays_plugins_in_a_newer_host(self):
        shutil.copytree(ROOT / "examples", self.dir / "examples")
        job = {"steps": [{"source": "jsonl", "path": "examples/data/orders/*.jsonl"},
                         {"transform": "explode", "column": "items"}, {"transform": "flatten"},
                         {"transform": "sql", "query": "select * from input"},
                         {"destination": "csv", "path": "out.csv"}]}
        self.in_todays_host(job, "then")
        expected = self.read("out.csv")
        os.remove(self.dir / "out.csv")
        self.in_a_newer_host(job, "then")
        self.assertEqual(self.read("out.csv"), expected)

    def test_a_plugin_for_a_newer_sdk_is_refused_by_name(self):
        faulty = Path(os.environ["FAULTY"])
        env = {"FAULT": "newer", "XDG_CACHE_HOME": str(self.dir)}
        listing = self.weir("plugins", "--json", "--plugin-dir", faulty.parent, env=env).stdout
        [broken] = json.loads(listing)["broken"]
        self.assertEqual(broken["library"], str(faulty))
        self.assertIn("newer", broken["reason"])
        source = {"source": "rows", "rows": [{"n": 1}]}
        self.job([source], "--plugin-dir", faulty.parent, env=env)
        self.job([source, {"transform": "negate", "column": "n"}], "--plugin-dir", faulty.parent, env=env,
                 status=2, says=[faulty.name])
