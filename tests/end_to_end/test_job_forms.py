"""Jobs in YAML, SQL in files, and the way from a line to a job."""

from weir_case import WeirCase

OUT = "  - {destination: jsonl, path: '-'}\n"


class Yaml(WeirCase):
    def run_yaml(self, text, **checks):
        self.write("job.yaml", text)
        return self.weir("run", "job.yaml", **checks).stdout

    def test_plain_scalars_where_any_value_may_stand(self):
        row = "{a: no, b: NO, c: 2025-03-04, d: 007, e: 7, f: true, g: ~, h: 1.50, i: '1'}"
        self.assertEqual(self.run_yaml(f"steps:\n  - {{source: rows, rows: [{row}]}}\n{OUT}"),
                         '{"a":"no","b":"NO","c":"2025-03-04","d":"007","e":7,"f":true,"g":null,"h":1.5,"i":"1"}\n')

    def test_a_plain_scalar_is_read_by_its_option(self):
        self.write("1.50", "a,b\n1e3,0x10\n")
        self.assertEqual(self.run_yaml(f"steps:\n  - {{source: csv, path: 1.50, 'null': [1e3, 0x10]}}\n{OUT}"),
                         '{"a":null,"b":null}\n')

    def test_an_error_is_at_its_line(self):
        self.run_yaml("steps:\n  - source: csv\n    path: é.csv\n    delimeter: x\n", status=2,
                      says=["job.yaml, line 4", '"delimiter"'])
        self.run_yaml("steps:\n  - source: csv\n\tpath: a\n", status=2, says=["line 3", "not YAML"])
        self.run_yaml("steps:\n  - source: csv\n    path: a\n    path: b\n", status=2, says=["line 4", "repeated"])
        self.run_yaml("steps: []\n---\nsteps: []\n", status=2, says=["line 2", "one document"])

    def test_a_file_as_windows_saves_it(self):
        text = f"# note\nsteps:\n  - source: rows\n    rows: [{{a: é}}]\n{OUT}"
        self.assertEqual(self.run_yaml("\ufeff" + text.replace("\n", "\r\n")), '{"a":"é"}\n')

    def test_aliases_copy_and_have_a_limit(self):
        self.assertEqual(self.run_yaml(f"steps:\n  - {{source: rows, rows: [&r {{a: 1}}, {{<<: *r, b: 2}}]}}\n{OUT}"),
                         '{"a":1,"b":null}\n{"a":1,"b":2}\n')
        levels = "".join(f"  a{n + 1}: &a{n + 1} [{', '.join([f'*a{n}'] * 10)}]\n" for n in range(12))
        self.run_yaml(f"params:\n  a0: &a0 x\n{levels}", status=2, says=["aliases", "limit"])
        self.run_yaml("steps: &a [*a]\n", status=2, says=["anchor"])
        self.run_yaml("steps: " + "[" * 100_000, status=2, says=["nested"])


class Forms(WeirCase):
    def test_sql_may_be_in_a_file(self):
        self.write("q.sql", "-- ${not a parameter}\nselect n from input where n > 1")
        self.write("s.sql", "create table made (n)")
        job = {"before": [{"action": "sqlite_exec", "path": "a.db", "sql_file": "s.sql"}],
               "steps": [{"source": "rows", "rows": [{"n": 1}, {"n": 2}]}, {"transform": "sql", "query_file": "q.sql"},
                         {"destination": "csv", "path": "-"}]}
        self.assertEqual(self.job(job).stdout, "n\n2\n")
        self.assertEqual(self.weir("copy", "a.db", "-", "--to", "csv", "-i", "table=made").stdout, "n\n")
        job["steps"][1]["query"] = "select 1"
        self.job(job, status=2, says=['"query"', '"query_file"'])
        job["steps"][1] = {"transform": "sql", "query_file": "missing.sql"}
        self.job(job, status=2, says=["missing.sql"])

    def test_a_printed_job_does_what_the_line_does(self):
        self.write("in ${x}.csv", "a,b\n1,2\n3,4\n5,6\n")
        line = ("copy", "in ${x}.csv", "out.csv", "--sort", "c desc", "--where", "c > 2", "--derive", "c=a * b",
                "--derive", "d='${y}'", "-o", "delimiter=;")
        self.write("job.json", self.weir(*line, "--print-job").stdout)
        self.assertNotIn("out.csv", self.names())
        for command in (line, ("run", "job.json")):
            self.weir(*command)
            self.assertEqual(self.read("out.csv"), "a;b;c;d\n5;6;30;${y}\n3;4;12;${y}\n")
            (self.dir / "out.csv").unlink()

    def test_the_schema_of_a_step_and_a_job_that_writes_nothing(self):
        steps = [{"source": "rows", "rows": [{"n": 1}]}, {"id": "d", "transform": "derive", "columns": {"m": "n / 2"}}]
        self.job(steps, says=["no destination"])
        self.weir("check", "job.json", says=["no destination"])
        self.assertRegex(self.weir("schema", "job.json", "--step", "d").stdout, r"m +float")
