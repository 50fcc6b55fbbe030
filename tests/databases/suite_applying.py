"""The mode `changes`, fed from a log in a file, against a model that takes one change at a time."""

import json
import random

from database_case import DatabaseCase
from suite_model import SEEDS

TYPES = {"id": "int", "n": "int", "big": "text", "_unchanged": "list<text>"}


def change(op, id=None, n=None, big=None, old=None, unchanged=()):
    return {"id": id, "n": n, "big": big, "_op": op, "_old_key": None if old is None else {"id": old},
            "_unchanged": list(unchanged)}


def keyed_changes(chance, rows, count):
    """Random changes, which are also made to `rows`."""
    for _ in range(count):
        id, other = chance.randrange(25), chance.randrange(25)
        values = {"n": chance.choice([None, 1, 2, 3]), "big": chance.choice([None, "a", "B"])}
        if chance.random() < 0.01:
            rows.clear()
            yield change("truncate")
        elif id not in rows:
            rows[id] = values
            yield change("insert", id, **values)
        elif chance.random() < 0.2:
            del rows[id]
            yield change("delete", id)
        else:
            unchanged = chance.choice([[], [], ["big"], ["big"], ["n"], ["n", "big"]])
            sent = {name: value for name, value in values.items() if name not in unchanged}
            new = other if other not in rows and chance.random() < 0.4 else id
            rows[new] = rows.pop(id) | sent
            yield change("update", new, **sent, old=None if new == id else id, unchanged=unchanged)


def as_lines(rows):
    return sorted("|".join("" if value is None else str(value) for value in row) for row in rows)


class Applying(DatabaseCase):
    def apply(self, changes, *flags, keyed=True, batch=None, **checks):
        self.write("log.jsonl", "".join(json.dumps(each) + "\n" for each in changes))
        options = {"key": ["id"]} if keyed else {}
        if batch:
            options["batch"] = {"max_rows": batch}
        types = TYPES | {"_old_key": "struct<id: int>"} if keyed else TYPES
        return self.job([{"source": "jsonl", "path": "log.jsonl", "types": types},
                         self.into("t", mode="changes", **options)], *flags, **checks)

    def applied(self):
        return sorted(self.select("select * from t"))

    def test_changes_by_key_against_a_model(self):
        for seed in range(SEEDS):
            self.execute("drop table if exists t")
            chance, rows = random.Random(seed), {}
            for batch in (None, 7, None):
                self.apply(keyed_changes(chance, rows, 120), batch=batch)
                self.assertEqual(self.applied(), as_lines([id, row["n"], row["big"]] for id, row in rows.items()))

    def test_changes_with_no_key_take_one_of_equal_rows(self):
        chance, rows = random.Random(1), []
        for batch in (None, None, 20, None):
            changes = []
            for _ in range(60):
                if rows and chance.random() < 0.35:
                    changes.append(change("delete", *rows.pop(chance.randrange(len(rows)))))
                else:
                    rows.append((chance.randrange(3), chance.choice([None, 1]), chance.choice([None, "a", "A"])))
                    changes.append(change("insert", *rows[-1]))
            self.apply(changes, keyed=False, batch=batch)
            self.assertEqual(self.applied(), as_lines(rows))

    def test_a_refused_change_is_named_and_alone_set_aside(self):
        self.execute("create table t (id int primary key, n int check (n < 5), big text)")
        changes = [change("insert", 1, 1), change("update", 1, 2), change("update", 1, 9), change("insert", 2, 3)]
        self.apply(changes, status=1, says=["line 3", '"t"', '"id" is 1'])
        self.assertEqual(self.applied(), [])
        self.apply([*changes, change("merge", 3)], "--rejects", "bad.jsonl")
        self.assertEqual((self.applied(), sorted(bad["line"] for bad in self.read_rows("bad.jsonl"))),
                         (["1|2|", "2|3|"], [3, 5]))

    def test_changes_that_swap_unique_values(self):
        self.execute("create table t (id int primary key, n int unique, big text); insert into t values (1, 1, 'a');"
                     "insert into t values (2, 2, 'b')")
        self.apply([change("update", 1, 0, "a"), change("update", 2, 1, "b"), change("update", 1, 2, "a")])
        self.assertEqual(self.applied(), ["1|2|a", "2|1|b"])

    def test_the_mode_changes_needs_its_columns(self):
        self.copy("id\n1\n", "-o", "mode=changes", status=2, says=['"_op"', "postgres_changes"])
