"""What follows a stateful step runs on other threads, and nothing shows it."""

import json

from weir_case import WeirCase

ROWS = 40_000
NUMBERING = {"id": "numbered", "transform": "lua", "add": {"n": "int"},
             "script": "local n = 0 function process(row) assert(row.id % 9001 ~= 9000) n = n + 1 row.n = n "
                       "return row end"}


class AfterStateful(WeirCase):
    def outcome(self, steps, threads, *flags, **checks):
        for path in self.dir.glob("out*"):
            path.unlink()
        said = self.job(steps, "--threads", threads, "--report", "report.json", *flags, **checks).stderr
        files = {path.name: path.read_bytes() for path in self.dir.glob("out*")}
        report = json.loads(self.read("report.json"), object_hook=lambda entry: entry | {"seconds": None})
        return said, files, report if files else None

    def steps(self, first_check, second_check):
        self.write("in.csv", "id\n" + "".join(f"{n}\n" for n in range(ROWS)))
        return [{"source": "csv", "path": "in.csv"}, NUMBERING,
                {"transform": "validate", "where": first_check},
                {"destination": "csv", "path": "out.csv", "batch": {"max_rows": 777}},
                {"from": "numbered", "transform": "validate", "where": second_check},
                {"transform": "aggregate", "by": [], "columns": {"total": "sum(n / 7)"}},
                {"destination": "jsonl", "path": "out.jsonl"}]

    def test_rows_rejects_and_counts_are_those_of_one_thread(self):
        steps = self.steps("n % 5000 <> 17", "n % 7000 <> 3")
        alone = self.outcome(steps, 1, "--rejects", "out.bad")
        self.assertEqual(alone[1]["out.bad"].count(b"\n"), 4 + 8 + 6)
        for threads in (2, 5):
            self.assertEqual(self.outcome(steps, threads, "--rejects", "out.bad"), alone)

    def test_the_first_error_is_that_of_one_thread(self):
        for first, second, line in ((8000, 8500, 8002), (8500, 8000, 8002), (9500, 30_000, 9002), (8999, 8998, 9000)):
            steps = self.steps(f"id <> {first}", f"id <> {second}")
            alone = self.outcome(steps, 1, status=1, says=[f"line {line}"])
            self.assertEqual(self.outcome(steps, 4, status=1), alone)
