"""A step that stands for one step for each output of another, and a table for each name of a file."""

import json
import resource
import subprocess

from weir_case import WeirCase

STEPS = [{"id": "in", "source": "csv", "path": "in/**/*.csv", "tables": ["*"], "except": ["z*"]},
         {"id": "tag", "transform": "derive", "from": "in.*", "columns": {"t": "'{table}'"}},
         {"id": "out", "destination": "jsonl", "path": "out/{table}.jsonl"}]


class ManyOutputs(WeirCase):
    def setUp(self):
        super().setUp()
        for name, text in {"1/a": "n\n1\n", "2/a": "n\n2\n", "1/it's": "word\nx\n", "1/zoo": "n\n0\n"}.items():
            self.write(f"in/{name}.csv", text)

    def test_each_output_gets_its_own_steps(self):
        self.job(STEPS, "--report", "report.json")
        self.assertEqual(self.read_rows("out/a.jsonl"), [{"n": 1, "t": "a"}, {"n": 2, "t": "a"}])
        self.assertEqual(self.read_rows("out/it's.jsonl"), [{"word": "x", "t": "it's"}])
        steps = {step["id"]: step["rows_out"] for step in json.loads(self.read("report.json"))["steps"]}
        self.assertEqual(steps, {"in": 3, "tag:a": 2, "tag:it's": 1, "out:a": 2, "out:it's": 1})

    def test_the_other_commands_know_them(self):
        self.write("job.json", json.dumps({"steps": STEPS}))
        self.weir("check", "job.json")
        self.assertIn("word", self.weir("preview", "job.json").stdout)
        self.assertIn('s1 -->|"#42;"| s2', self.weir("graph", "job.json").stdout)
        self.assertEqual(self.names(), ["in", "job.json"])

    def test_a_mistake_or_a_bad_row_in_one_names_it_and_no_file_appears(self):
        self.job([STEPS[0], {"id": "f", "transform": "filter", "where": "n > 0"}, STEPS[2]], status=2, says=["f:it's"])
        self.write("in/1/late.csv", "n\n1\n2,3\n")
        self.job(STEPS, status=1, says=["late.csv, line 3"])
        self.assertNotIn("out", self.names())

    def test_a_path_must_tell_the_tables_apart(self):
        self.weir("copy", "in/1/*.csv", "out.csv", "--tables", "*", status=2, says=["{table}"])

    def test_more_tables_than_open_files(self):
        for n in range(120):
            self.write(f"many/t{n}.csv", f"n\n{n}\n")
        for source, destination in (("many/*.csv", "many.db"), ("many.db", "back/{table}.csv")):
            run = self.start("copy", source, destination, "--tables", "*", stderr=subprocess.PIPE,
                             preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (40, 40)))
            self.assertEqual((run.stderr.read(), run.wait()), (b"", 0))
        self.assertEqual([self.read(f"back/t{n}.csv") for n in range(120)], [f"n\n{n}\n" for n in range(120)])
