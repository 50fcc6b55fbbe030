"""The transform `duckdb_sql`."""

import signal
import subprocess
import time

from transform_case import OUT, TransformCase

SALES = [{"shop": "a", "year": 2024, "total": 2}, {"shop": "a", "year": 2025, "total": 3},
         {"shop": "b", "year": 2025, "total": 4}]


def sql(query, **options):
    return {"transform": "duckdb_sql", "query": query, **options}


class DuckDbSql(TransformCase):
    def test_a_join_and_a_window(self):
        self.job([self.source([{"shop": "a", "city": "Oslo"}], "shops"), self.source(SALES),
                  sql("select city, sum(total) over (order by year, shop) as so_far "
                      "from input left join shops using (shop) order by 2 -- the end", **{"with": {"shops": "shops"}}),
                  OUT])
        self.assertEqual(self.read_rows("out.jsonl"), [{"city": "Oslo", "so_far": 2}, {"city": "Oslo", "so_far": 5},
                                                       {"city": None, "so_far": 9}])

    def test_a_pivot_needs_its_values(self):
        self.assertEqual(self.through(SALES, sql("pivot input on year in (2024, 2025) using sum(total) order by shop")),
                         [{"shop": "a", "2024": 2, "2025": 3}, {"shop": "b", "2024": None, "2025": 4}])
        self.refused(SALES, sql("pivot input on year using sum(total)"), says=["PIVOT", "IN ("])

    def test_rows_pass_unchanged_and_in_order(self):
        rows = [{"n": n, "to": {"tags": ["x" * (n % 20)] * (n % 3), "at": "2025-03-04"} if n % 5 else None}
                for n in range(20_000)]
        self.assertEqual(self.through(rows, sql("from input"), flags=["--threads", 4]), rows)

    def test_decimals_are_summed_exactly(self):
        self.write("in.csv", "p\n" + "0.10\n" * 1000 + "99999999999999999.01\n")
        self.job([{"source": "csv", "path": "in.csv"}, sql("select sum(p) as p from input"), OUT])
        self.assertEqual(self.read("out.jsonl"), '{"p":100000000000000099.01}\n')

    def test_a_parameter_stays_a_value(self):
        query = "select :v as v, {'a':shop}.a as shop, [1, 2, 3][2:total] as part from input where total = 2"
        value = "'; drop table input; --"
        self.job({"params": {"v": value}, "steps": [self.source(SALES), sql(query), OUT]})
        self.assertEqual(self.read_rows("out.jsonl"), [{"v": value, "shop": "a", "part": [2]}])

    def test_it_reads_no_file_and_changes_no_setting(self):
        self.write("secret.csv", "a\n1\n")
        for query in ("from 'secret.csv'", "from read_text('secret.csv')", "from glob('*')", "install httpfs",
                      "copy input to 'copy.csv'", "set enable_external_access = true", "select 1; select 2"):
            with self.subTest(query):
                self.refused(SALES, sql(query), says=["query"])
        self.assertEqual(self.names(), ["in.jsonl", "job.json", "secret.csv"])

    def test_a_mistake_is_found_before_the_rows_and_a_failure_leaves_nothing(self):
        self.refused(SALES, sql("select totl from input"), says=["totl", "total"])
        self.refused(SALES, sql("select cast(shop as int) from input"), status=1, says=["Conversion"])
        self.refused(SALES, sql("select date 'infinity' as d"), status=1, says=['"d"', "infinity"])
        self.assertNotIn("out.jsonl", self.names())

    def test_more_than_fits_in_memory(self):
        (self.dir / "tmp").mkdir()
        query = "select md5(i::text) || repeat('x', 200) as v from range(1000000) r(i) order by v"
        rows = self.through(SALES, sql(query), {"transform": "aggregate", "columns": {"n": "count(v)"}},
                            flags=["--memory", "64MiB", "--temp-dir", "tmp"])
        self.assertEqual((rows, list((self.dir / "tmp").iterdir())), ([{"n": 1_000_000}], []))

    def test_a_long_query_can_be_cancelled(self):
        self.write("job.json", '{"steps": [{"source": "rows", "rows": [{"n": 1}]}, {"transform": "duckdb_sql", "query":'
                   '"select max(hash(i)) from range(9e15::bigint) r(i)"}, {"destination": "csv", "path": "out.csv"}]}')
        run = self.start("run", "job.json", stderr=subprocess.DEVNULL)
        time.sleep(1)
        run.send_signal(signal.SIGTERM)
        self.assertNotEqual(run.wait(30), 0)
        self.assertEqual(self.names(), ["job.json"])
