"""SQLite through Python's sqlite3, and PostgreSQL through psql. See text_stores.py for what a store does.

A database also has EXISTING, the types of the columns that are loaded into, and create() and read_all(), for
many tables at once.
"""

import contextlib
import datetime
import json
import sqlite3
from decimal import Decimal
from uuid import UUID

import awkward
from cells import DAY, EPOCH, Clock, Json, Moment, Padded, Real, parse_clock, parse_json, parse_moment
from text_stores import by_id, json_text


class Sqlite:
    name = "sqlite"
    TEXTS = ["TEXT", "VARCHAR(2)", "BLOB", "", "strict TEXT", "strict ANY"]
    EXISTING = TEXTS + ["INTEGER", "REAL", "NUMERIC", "DECIMAL(10,2)", "DECIMAL(38,0)", "DECIMAL(38,20)", "BOOLEAN",
                        "DATE", "DATETIME", "TIMESTAMP", "TIMESTAMPTZ", "JSON", "JSON TEXT", "STRING",
                        "strict INTEGER", "strict REAL", "strict BLOB"]

    def __init__(self, folder):
        self.path = folder / "tables.db"

    def step(self, table):
        return {"path": str(self.path), "table": table}

    @contextlib.contextmanager
    def connect(self):
        with contextlib.closing(sqlite3.connect(self.path)) as connection, connection:
            connection.execute("pragma synchronous = off")
            yield connection

    def columns(self, random):
        """Any value may stand under any declaration."""
        plain = awkward.typed_columns(random, ["bool", "int", "float", "binary"] * 2)
        plain += random.sample(awkward.text_columns(random), 14)
        mixed = [random.choice(plain).values + random.choice(plain).values for _ in range(6)]
        declarations = [declared for declared in self.EXISTING if not declared.startswith("strict")]
        return [awkward.Column(random.choice(declarations), values) for values in [c.values for c in plain] + mixed]

    def create(self, tables, names):
        with self.connect() as connection:
            for table, declared in tables.items():
                columns = ", ".join(f"{name} {declared.removeprefix('strict')}" for name in names)
                option = "strict" if declared.startswith("strict") else ""
                connection.execute(f"create table {table} (id TEXT, {columns}) {option}")

    def write(self, table, columns, rows):
        with self.connect() as connection:
            declarations = ", ".join(f"{name} {column.type}" for name, column in columns.items())
            connection.execute(f"create table {table} (id TEXT, {declarations})")
            connection.executemany(f"insert into {table} values (?{', ?' * len(columns)})",
                                   [[id, *map(row.get, columns)] for id, row in rows.items()])

    def read_all(self, tables):
        return {table: self.read(table) for table in tables}

    def read(self, table):
        with self.connect() as connection:
            columns = connection.execute("select name, type from pragma_table_info(?)", [table]).fetchall()
            records = connection.execute(f"select * from {table} order by rowid").fetchall()
        return by_id([{name: self.cell(value, declared) for (name, declared), value in zip(columns, record)
                       if value is not None} for record in records])

    @staticmethod
    def cell(value, declared):
        """Text is taken for a time, or for JSON, where its column says so and it is one."""
        with contextlib.suppress(ValueError):
            if isinstance(value, str) and declared.startswith("JSON"):
                return Json(parse_json(value))
            if isinstance(value, str) and declared.startswith(("DATE", "TIMESTAMP")):
                return parse_moment(value)
        return value


def literal(cell):
    """A cell as PostgreSQL reads it."""
    if isinstance(cell, Moment):
        day = EPOCH + datetime.timedelta(cell.nanos // DAY)
        return f"{day} {literal(Clock(cell.nanos % DAY))}+00"
    if isinstance(cell, Clock):
        return (datetime.datetime.min + datetime.timedelta(microseconds=cell.nanos // 1000)).time().isoformat()
    if isinstance(cell, list):
        elements = ["NULL" if element is None else '"' + escaped(literal(element)) + '"' for element in cell]
        return "{" + ",".join(elements) + "}"
    if isinstance(cell, bytes):
        return "\\x" + cell.hex()
    return json_text(cell) if isinstance(cell, Json) else str(cell)


def escaped(text):
    return text.replace("\\", "\\\\").replace('"', '\\"')


def quoted(cell):
    """PostgreSQL has no NUL."""
    if cell is None:
        return "null"
    text = literal(cell).replace("\0", "").replace("\\u0000", "")
    return "E'" + escaped(text).replace("'", "''").replace("\r", "\\r").replace("\n", "\\n") + "'"


def parse_dated(text):
    return Decimal(text) if text.endswith("infinity") else parse_moment(text)


class OnAServer:
    def __init__(self, server):
        self.server = server

    def step(self, table):
        return {"url": self.server.url(), "table": table}

    def columns(self, random):
        return awkward.typed_columns(random, self.TYPES) + random.sample(awkward.text_columns(random), 8)


class Postgres(OnAServer):
    name = "postgres"
    TEXTS = ["text", "varchar(3)", "name"]
    EXISTING = TEXTS + ["char(3)", "smallint", "integer", "bigint", "real", "double precision", "numeric",
                        "numeric(10,2)", "numeric(38,0)", "numeric(50,25)", "numeric(4,-2)", "money", "boolean",
                        "bytea", "date", "timestamp(0)", "timestamp", "timestamptz", "time(0)", "time", "uuid", "json",
                        "jsonb", "smallint[]", "real[]", "numeric(4,2)[]", "varchar(3)[]", "text[]", "jsonb[]"]
    TYPES = {
        "bool": "boolean", "int": "bigint", "uint": "numeric", "float": "float8", "real": "real",
        "decimal(18,2)": "numeric(18,2)", "decimal(38,0)": "numeric(38,0)", "decimal(38,20)": "numeric(38,20)",
        "decimal(76,30)": "numeric", "binary": "bytea", "date": "date", "timestamp": "timestamp",
        "timestamptz": "timestamptz", "time": "time", "uuid": "uuid", "json": "jsonb", "list<int>": "bigint[]",
        "list<float>": "float8[]", "list<text>": "text[]",
    }
    # From the text of a value, by the name that the catalog has for its type. Any other is text.
    PARSERS = {
        "bool": lambda text: text == "true", "int2": int, "int4": int, "int8": int, "float8": float,
        "numeric": Decimal, "money": lambda text: Decimal(text.replace("$", "").replace(",", "")),
        "bytea": lambda text: bytes.fromhex(text[2:]), "date": parse_dated, "timestamp": parse_dated,
        "timestamptz": parse_dated, "time": parse_clock, "uuid": UUID, "bpchar": Padded, "float4": Real,
        "json": lambda text: Json(parse_json(text)), "jsonb": lambda text: Json(parse_json(text)),
    }

    def create(self, tables, names):
        self.server.sql("".join(f"create table {table} (id text, {', '.join(f'{name} {declared}' for name in names)});"
                                for table, declared in tables.items()))

    def write(self, table, columns, rows):
        types = {name: self.TYPES.get(column.type, "text") for name, column in columns.items()}
        declarations = ", ".join(f"{name} {type}" for name, type in types.items())
        values = [", ".join(f"{quoted(row.get(name))}::{type}" for name, type in types.items())
                  for row in rows.values()]
        records = ", ".join(f"('{id}', {cells})" for id, cells in zip(rows, values))
        self.server.sql(f"create table {table} (id text, {declarations}); insert into {table} values {records}")

    def read(self, table):
        return self.read_all([table])[table]

    def read_all(self, tables):
        """In one run of psql, which makes each table's query from the catalog. Every value comes as its text."""
        script = "set time zone 'UTC';"
        for table in tables:
            script += f"""
                select format('select encode(convert_to(json_build_array(%L::json, json_agg(r))::text, %L), %L)
                               from (select %s from {table}) r', json_object_agg(attname, typname), 'UTF8', 'hex',
                              string_agg(format('%I::text%s', attname, case typcategory when 'A' then '[]' end), ', '))
                from pg_attribute join pg_type on pg_type.oid = atttypid
                where attrelid = '{table}'::regclass and attnum > 0 \\gexec
                """
        answers = [json.loads(bytes.fromhex(line)) for line in self.server.sql(script)]
        return {table: self.rows(*answer) for table, answer in zip(tables, answers, strict=True)}

    def rows(self, types, records):
        return by_id([{name: self.cell(text, types[name]) for name, text in record.items() if text is not None}
                      for record in records or []])

    def cell(self, text, type):
        if isinstance(text, list):
            return [self.cell(element, type) for element in text]
        return None if text is None else self.PARSERS.get(type.removeprefix("_"), str)(text)
