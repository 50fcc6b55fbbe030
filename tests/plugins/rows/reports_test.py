"""`aggregate` and `sort` against DuckDB, on seeded tables and queries."""

import json
import math
import os
import random

from duckdb_client import duckdb
from transform_case import OUT, TransformCase

SEEDS = int(os.environ.get("WEIR_SEEDS", 6))
TYPES = {"place": "int", "flag": "bool", "few": "int", "many": "int", "ratio": "float", "price": "decimal(12,2)",
         "word": "text", "day": "date"}
WORDS = ["", "a", "A", "a ", "a\0", "ab", "é", "z", "\uffff", "😀", "x" * 300]
# Each as weir and as DuckDB spell it. Those of DuckDB that depend on order are told it.
SUMMARIES = {"count(*)": None, "count(word)": None, "count(distinct few)": None, "count(distinct word)": None,
             "sum(many)": None, "sum(price)": None, "sum(few * price)": None, "sum(ratio)": None, "avg(price)": None,
             "avg(many)": None, "min(word)": None, "max(word)": None, "min(day)": None, "max(price)": None,
             "min(ratio)": None, "max(many) - min(many)": None, "first(word)": "first(word order by place)",
             "last(day)": "last(day order by place)", "list(few)": "list(few order by place)"}
WAYS = [("--threads", threads, "--memory", memory) for threads in (1, 4) for memory in ("256MiB", "64KiB")]


def random_rows(chance):
    makers = {"flag": lambda: chance.random() < 0.5, "few": lambda: chance.randint(-3, 3),
              "many": lambda: chance.randint(-3000, 3000), "ratio": lambda: chance.uniform(-1e6, 1e6),
              "price": lambda: f"{chance.randint(-99999, 99999) / 100:.2f}", "word": lambda: chance.choice(WORDS),
              "day": lambda: f"{chance.randint(1965, 1975)}-0{chance.randint(1, 9)}-01"}
    return [{"place": place, **{name: None if chance.random() < 0.1 else make() for name, make in makers.items()}}
            for place in range(chance.choice([0, 1, 12_000, 12_000, 12_000]))]


class AgainstDuckDb(TransformCase):
    def check(self, rows, step, query):
        source = self.source(rows, types=TYPES, host={"chunk_rows": 500})
        outputs = set()
        for way in WAYS:
            self.job([source, step, OUT], *way)
            outputs.add(self.read("out.jsonl"))
        self.assertEqual(len(outputs), 1, step)
        columns = json.dumps(TYPES | {"ratio": "double"}).replace('"', "'")
        duckdb(f"create view t as from read_json('in.jsonl', columns = {columns}, format = 'newline_delimited');"
               f"copy ({query}) to 'judged.jsonl' (format json)", cwd=self.dir)
        ours, theirs = self.read_rows("out.jsonl"), self.read_rows("judged.jsonl")
        self.assertEqual(len(ours), len(theirs), step)
        for our, their in zip(ours, theirs):
            for (name, a), b in zip(our.items(), their.values(), strict=True):
                is_near = isinstance(a, float) and b is not None and math.isclose(a, b, rel_tol=1e-11, abs_tol=1e-6)
                self.assertTrue(a == b or is_near, (step, name, our, their))

    def test_aggregate(self):
        for seed in range(SEEDS):
            chance = random.Random(seed)
            by = chance.sample(sorted(TYPES), seed % 3)
            chosen = chance.sample(sorted(SUMMARIES), 9)
            step = {"transform": "aggregate", "by": by, "columns": {f"c{n}": sql for n, sql in enumerate(chosen)}}
            values = ", ".join(by + [f"{SUMMARIES[sql] or sql} as c{n}" for n, sql in enumerate(chosen)])
            grouped = f"group by {', '.join(by)} order by min(place)" if by else ""
            self.check(random_rows(chance), step, f"select {values} from t {grouped}")

    def test_sort(self):
        for seed in range(SEEDS):
            chance = random.Random(seed)
            by = [name + chance.choice(["", " desc", " nulls first", " desc nulls first"])
                  for name in chance.sample(sorted(TYPES.keys() - {"place"}), 1 + seed % 3)]
            self.check(random_rows(chance), {"transform": "sort", "by": by}, f"from t order by {', '.join(by)}, place")
