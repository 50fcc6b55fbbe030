"""A case that looks into databases with Python's own sqlite3 module."""

import contextlib
import sqlite3

from weir_case import WeirCase


def inline(*rows, **options):
    return {"source": "rows", "rows": list(rows), **options}


def into(table, **options):
    return {"destination": "sqlite", "path": "out.db", "table": table, **options}


class SqliteCase(WeirCase):
    def connect(self, name="out.db", **options):
        connection = sqlite3.connect(self.dir / name, isolation_level=None, **options)
        return self.enterContext(contextlib.closing(connection))

    def script(self, sql, name="out.db"):
        self.connect(name).executescript(sql)

    def select(self, sql, name="out.db"):
        return self.connect(name).execute(sql).fetchall()

    def types_read(self):
        """The types that the source gives the table t, as a copy of it declares them."""
        self.weir("copy", "out.db", "copy.db", "-o", "table=t")
        return self.declared("copy.db")

    def declared(self, name="out.db"):
        return [row[0] for row in self.select("select type from pragma_table_info('t')", name)]

    def load(self, csv, *flags, **checks):
        """Copy CSV text into the table t of out.db."""
        self.write("t.csv", csv)
        return self.weir("copy", "t.csv", "out.db", *flags, **checks)

    def refused(self, csv, *flags):
        """Load CSV text, and give the lines of the bad rows."""
        self.load(csv, "--rejects", "bad.jsonl", *flags)
        return [row["line"] for row in self.read_rows("bad.jsonl")] if "bad.jsonl" in self.names() else []
