"""A plan is committed to PostgreSQL once, in the rows' own transaction."""

import signal

from postgres_server import PostgresCase
from shard_case import KEEP_REJECTS, ShardCase, jsonl

FLAGS = (*KEEP_REJECTS, "--report", "out/report.json")


class Postgres(PostgresCase, ShardCase):
    def table(self, name, **options):
        return {"destination": "postgres", "url": self.url, "table": name, **options}

    def start_afresh(self):
        self.sql("drop table if exists t, u; create table t (id int primary key, n numeric(4, 1));"
                 "insert into t values (1200, 0)")

    def rows(self):
        return self.sql("select * from t order by ctid; select * from u order by ctid")

    def test_a_kill_before_or_after_the_transaction_ends(self):
        job = [self.numbers(), {"destination": "trap", "when": "early"}, self.table("t"), self.table("u"),
               {"destination": "trap", "when": "late"}, jsonl()]
        self.start_afresh()
        expected, rows = self.one_process(job, *FLAGS), self.rows()
        self.assertIn(b"duplicate key", expected["bad.jsonl"])
        for plans, traps in enumerate(([], ["early"], ["late"], ["early", "late", "early"]), start=1):
            self.start_afresh()
            self.stage(job, *FLAGS)
            for trap in traps:
                self.write(trap, "")
                self.weir("commit", "plan", status=-signal.SIGKILL)
            self.weir("commit", "plan")
            self.assert_outputs(expected)
            self.assertEqual(self.rows(), rows)
            self.assertEqual(self.sql("select count(distinct plan), count(*) from _weir_commits"),
                             [f"{plans}|{2 * plans}"])

    def test_a_repeat_does_not_replace_again(self):
        self.start_afresh()
        self.stage([self.numbers(), self.table("t", mode="replace"), {"destination": "trap", "when": "late"}])
        self.write("late", "")
        self.weir("commit", "plan", status=-signal.SIGKILL)
        self.sql("insert into t values (-1, 0)")
        self.weir("commit", "plan")
        self.assertEqual(self.sql("select count(*) from t"), ["2001"])

    def test_a_failed_commit_leaves_no_record(self):
        self.start_afresh()
        self.stage([self.numbers(), self.table("t")])
        self.weir("commit", "plan", status=1, says=["in/2.csv, line 202"])
        self.assertEqual(self.sql("select to_regclass('_weir_commits') is null, count(*) from t"), ["t|1"])
        self.sql("delete from t")
        self.weir("commit", "plan")
        self.assertEqual(self.sql("select count(*) from t"), ["2000"])
