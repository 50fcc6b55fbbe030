"""The promise: each cell comes back equal or the run names it, and two different cells never become one unseen.

Random tables of awkward values go from every reader to every writer. Other programs write the inputs and read the
results. WEIR_SEEDS asks for a longer search.
"""

import itertools
import json
import os
import re
import subprocess
from dataclasses import dataclass
from random import Random

import awkward
from cells import identity, is_blank, is_equal, may_be_typed, shortened
from database_stores import Postgres, Sqlite
from mysql_server import MySqlServer
from mysql_store import MySql
from postgres_server import PostgresCase
from text_stores import Csv, JsonArray, JsonLines, Xml
from weir_case import WEIR

SEEDS = range(int(os.environ.get("WEIR_SEEDS", 2)))
COLUMNS = 12
GROUPED = re.compile(r"\d{1,3}(,\d{3})+")
COLUMN_NAME = re.compile(r"\bc\d+\b")


@dataclass
class Table:
    store: object
    name: str
    declared: str | None = None  # The type of every column, in a table that is there before the run.

    def keeps_apart(self):
        """A column of numbers, say, rightly makes one of "1.5" and "1.50"."""
        return self.declared is None or self.declared in self.store.TEXTS


def faults_in(column, sent, got, target):
    """What befell the column's cells in the rows that arrived."""
    first_to_become = {}
    blanks_may_be_null = may_be_typed(row.get(column) for row in sent.values())
    for id, row in got.items():
        before, after = sent[id].get(column), row.get(column)
        if after is None and (before is None or is_blank(before) and blanks_may_be_null):
            continue
        if target.declared == "money" and isinstance(before, str) and GROUPED.fullmatch(before):
            before = before.replace(",", "")  # It is how money is spelt.
        if not is_equal(before, after) and not is_equal(shortened(before), after):
            yield f"{before!r:.80} became {after!r:.80}"
        elif target.keeps_apart():
            other = first_to_become.setdefault(repr(after), before)
            if identity(shortened(other)) != identity(shortened(before)):
                yield f"{other!r:.80} and {before!r:.80} both became {after!r:.80}"


class Promise(PostgresCase):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.mysql = cls.enterClassContext(MySqlServer())

    def setUp(self):
        super().setUp()
        self.numbers = itertools.count()
        self.faults = []
        self.cells_sent = 0
        self.cells_arrived = 0
        self.databases = [Sqlite(self.dir), Postgres(self.server), MySql(self.mysql)]
        self.writers = [Csv(self.dir), JsonArray(self.dir), JsonLines(self.dir), *self.databases]
        if os.environ.get("WEIR_WITH_PARQUET"):
            from parquet_store import Parquet
            self.writers.append(Parquet(self.dir))
        self.readers = [*self.writers, Xml(self.dir)]

    def table(self, store, declared=None):
        return Table(store, f"t{next(self.numbers)}", declared)

    def inputs(self, make_rows):
        """Gives a random generator, a table and its columns' names, for each seed and reader."""
        for self.seed in SEEDS:
            for store in self.readers:
                random = Random(f"{self.seed} {store.name} {make_rows.__name__}")
                columns = {f"c{i}": column for i, column in enumerate(random.sample(store.columns(random), COLUMNS))}
                table = self.table(store)
                store.write(table.name, columns, make_rows(random, columns))
                yield random, table, list(columns)
            self.sql("drop schema public cascade; create schema public")
            self.mysql.sql("drop database shop; create database shop")

    def load(self, source, loads):
        """Runs one job, in which each target gets its own list of columns. Gives what it said.

        A column that an error refuses to a target is taken off that list, and the job is run again.
        """
        while True:
            steps = [{"id": "input", "source": source.store.name, **source.store.step(source.name)}]
            for target, columns in loads:
                steps.append({"transform": "select", "from": "input", "columns": ["id", *columns]})
                steps.append({"id": target.name, "destination": target.store.name, **target.store.step(target.name)})
            self.write("job.json", json.dumps({"steps": steps}))
            done = subprocess.run([WEIR, "run", "job.json", "--rejects", "rejects.jsonl"], cwd=self.dir,
                                  capture_output=True, text=True, errors="replace", timeout=300)
            if done.returncode == 0:
                return done.stderr
            self.assertIn(done.returncode, (1, 2), done.stderr)
            self.assertTrue(self.drop_refused(loads, done.stderr), done.stderr)

    @staticmethod
    def drop_refused(loads, messages):
        dropped = []
        for error in messages.split("error: ")[1:]:
            for target, columns in loads:
                if f'"{target.name}"' in error:
                    refused = set(COLUMN_NAME.findall(error)).intersection(columns)
                    columns[:] = [column for column in columns if column not in refused]
                    dropped += refused
        return dropped

    def bad_rows(self, ids):
        """Pairs of a step and the id of a row that it refused."""
        for reject in self.read_rows("rejects.jsonl"):
            if "row" in reject:
                yield reject["step"], reject["row"]["id"]
            elif "record" in reject:
                yield reject["step"], ids[reject["record"] - 1]
            else:
                yield reject["step"], re.search(r"row\d+", reject["text"])[0]

    def cross(self, source, columns, targets):
        """Loads the columns into the targets, and records each fault that the run doesn't name. Gives the loads."""
        sent = source.store.read(source.name)
        existing = {target.name: target.declared for target in targets if target.declared is not None}
        if existing:
            targets[0].store.create(existing, columns)
        loads = [(target, list(columns)) for target in targets]
        said = self.load(source, loads)
        named = set(COLUMN_NAME.findall(said))
        bad_rows = set(self.bad_rows(list(sent)))
        results = targets[0].store.read_all(existing) if existing else {t.name: t.store.read(t.name) for t in targets}

        for target, loaded in loads:
            got = results[target.name]
            refused = {id for step, id in bad_rows if step in ("input", target.name)}
            self.assertEqual(list(got), [id for id in sent if id not in refused], f"seed {self.seed}, {target}")
            self.cells_sent += sum(cell is not None for row in sent.values() for cell in row.values())
            self.cells_arrived += sum(cell is not None for row in got.values() for cell in row.values())
            for column in loaded:
                faults = list(faults_in(column, sent, got, target))
                if not faults or column in named:
                    continue
                if len(columns) > 1 and re.search(r"\d+ (more|other)", said):
                    # A note lists only so many columns.
                    self.cross(source, [column], [self.table(target.store, target.declared)])
                    continue
                route = f"seed {self.seed}, {source.store.name} to {target.store.name} {target.declared or ''}"
                self.faults += [f"{route}: {fault}" for fault in faults]
        return loads

    def conclude(self, least_share):
        """Refusing everything would keep the promise too, so a share of the cells must arrive."""
        self.assertFalse(bool(self.faults), "\n" + "\n".join(dict.fromkeys(self.faults)))
        self.assertGreater(self.cells_arrived, least_share * self.cells_sent)

    def test_into_new_tables_and_out_again(self):
        """What weir wrote is an input too."""
        for random, source, columns in self.inputs(awkward.sparse_rows):
            targets = [self.table(store) for store in self.writers]
            written, loaded = random.choice(self.cross(source, columns, targets))
            self.cross(written, loaded, [self.table(random.choice(self.writers))])
        self.conclude(0.9)

    def test_full_rows(self):
        """Columns with few nulls or none take other paths."""
        for _, source, columns in self.inputs(awkward.dense_rows):
            self.cross(source, columns, [self.table(store) for store in self.writers])
        self.conclude(0.5)

    def test_into_existing_columns(self):
        """Each seed deals half of the types out among the readers. Every pair is met within 16 seeds."""
        hands = 2 * len(self.readers)
        for _, source, columns in self.inputs(awkward.sparse_rows):
            hand = (2 * self.readers.index(source.store) + self.seed) % hands
            for store in self.databases:
                self.cross(source, columns, [self.table(store, declared) for declared in store.EXISTING[hand::hands]])
        self.conclude(0.2)
