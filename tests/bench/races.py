"""weir, with default settings and no declared types, against the fastest peer found for each job."""

import contextlib
import shutil
import sqlite3
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from inputs import Inputs
from programs import Command, Step, duckdb, job, output_of, python, weir
from results import RACE_HEADINGS, Result, against
from timing import Digest, alternate, table_digest

CSV_OUT: Step = {"destination": "csv", "path": "out.csv"}
FILTER_STEPS: list[Step] = [{"transform": "filter", "where": "status = 'paid' and quantity > 1"},
                            {"transform": "derive", "columns": {"total": "quantity * unit_price"}}]
TOTALS = "select count(*), sum(order_id * quantity), sum(length(note)), max(ordered_at) from orders"
POSTGRES_RESET = """
drop table if exists orders;
create table orders (order_id bigint, customer_id bigint, ordered_at timestamp, country text, sku text,
                     quantity bigint, unit_price numeric, status text, note text);
checkpoint
"""

POLARS_FILTER = """
import sys, polars as pl
(pl.scan_csv(sys.argv[1]).filter((pl.col("status") == "paid") & (pl.col("quantity") > 1))
   .with_columns(total=(pl.col("quantity") * pl.col("unit_price")).round(2)).sink_csv("out.csv"))
"""
ADBC_SQLITE = """
import sys, adbc_driver_sqlite.dbapi as adbc, pyarrow as pa
from pyarrow import csv
rows = csv.open_csv(sys.argv[1], parse_options=csv.ParseOptions(newlines_in_values=True),
                    convert_options=csv.ConvertOptions(column_types={"ordered_at": pa.string()}))
with adbc.connect("out.db") as db, db.cursor() as cursor:
    cursor.adbc_ingest("orders", rows)
    db.commit()
"""
DUCKDB_EXPLODE = """
copy (select order_id, customer.country, unnest(items, recursive := true) from read_ndjson(%s,
      columns = {order_id: 'bigint', customer: 'struct(country text)',
                 items: 'struct(sku text, quantity int, unit_price double)[]'})) to 'out.csv'
"""
MAKE_XLSX = """
import sys, polars as pl
pl.read_csv(sys.argv[1], n_rows=int(sys.argv[2])).write_excel("orders.xlsx")
"""
POLARS_XLSX = """
import polars as pl
pl.read_excel("orders.xlsx").write_csv("out.csv")
"""
PYTHON_XML = """
import csv, glob, sys, xml.etree.ElementTree as xml
with open("out.csv", "w", newline="") as file:
    out = csv.writer(file)
    out.writerow(["id", "customer", "issued", "total", "currency"])
    for path in sorted(glob.glob(sys.argv[1])):
        out.writerows([e.get("id"), *(child.text for child in e)] for e in xml.parse(path).getroot())
"""


@dataclass
class Race:
    title: str
    ours: Command
    peer_name: str
    peer: Command
    digest: Digest
    max_ratio: float
    max_mib: int = 64
    reset: Callable[[], object] = lambda: None

    def run(self, rounds: int) -> list[Result]:
        ours, peer = alternate([self.ours, self.peer], rounds, self.digest, self.reset)
        ratio = ours.seconds / peer.seconds
        goal = against(f"{self.max_ratio}, {self.max_mib} MiB",
                       ratio <= self.max_ratio and ours.mib <= self.max_mib)
        cells = (self.title, self.peer_name, f"{ours.seconds:.3f} s", f"{peer.seconds:.3f} s", f"{ratio:.2f}",
                 goal, f"{ours.mib:.0f} MiB", f"{peer.mib:.0f} MiB")
        return [Result(RACE_HEADINGS, cells, ours.digest == peer.digest)]


def sql_text(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


def filter_job(name: str, path: str) -> Command:
    return job(name, {"source": "csv", "path": path}, *FILTER_STEPS, CSV_OUT)


def filter_race(title: str, name: str, max_ratio: float,
                pattern: str = "") -> Callable[[Inputs, int], list[Result]]:
    def run(inputs: Inputs, rounds: int) -> list[Result]:
        path = inputs.path(name) + pattern
        return Race(title, filter_job("filter", path), "Polars", python("peers", POLARS_FILTER, path),
                    table_digest(), max_ratio).run(rounds)
    return run


def sqlite_digest() -> object:
    with contextlib.closing(sqlite3.connect("out.db")) as connection:
        return connection.execute(TOTALS).fetchall()


def sqlite(inputs: Inputs, rounds: int) -> list[Result]:
    orders = inputs.path("orders.csv")
    return Race("CSV into SQLite", weir("copy", orders, "out.db"), "ADBC",
                python("adbc", ADBC_SQLITE, orders),
                sqlite_digest, 0.4).run(rounds)


def explode(inputs: Inputs, rounds: int) -> list[Result]:
    orders = inputs.path("orders.jsonl")
    ours = weir("copy", orders, "out.csv", "--explode", "items", "--flatten", "--select",
                "order_id,customer_country,items_sku,items_quantity,items_unit_price")
    return Race("JSON Lines, explode, CSV", ours, "DuckDB", duckdb(DUCKDB_EXPLODE % sql_text(orders)),
                table_digest(), 0.4).run(rounds)


def xlsx(inputs: Inputs, rounds: int) -> list[Result]:
    output_of(python("excel", MAKE_XLSX, inputs.path("orders.csv"), str(inputs.scaled(300_000))))
    return Race("Excel to CSV", weir("copy", "orders.xlsx", "out.csv"), "Polars", python("excel", POLARS_XLSX),
                table_digest(), 0.5).run(rounds)


def xml(inputs: Inputs, rounds: int) -> list[Result]:
    files = inputs.path("invoices") + "/*.xml"
    return Race("XML files to CSV", weir("copy", files, "out.csv", "-i", "record=invoice"), "ElementTree",
                python("peers", PYTHON_XML, files), table_digest(), 0.25).run(rounds)


@contextlib.contextmanager
def durable_postgres() -> Iterator[Any]:
    """A server with PostgreSQL's own settings. Those of the tests, such as having no fsync, would flatter a load."""
    from postgres_server import PostgresServer  # type: ignore[import]

    with PostgresServer() as server:
        server.admin("pg_ctl", "-w", "-l", "log", "-o", f"-k {server.dir} -p 5432 -h ''", "restart")
        yield server


def postgres(inputs: Inputs, rounds: int) -> list[Result]:
    orders = inputs.path("orders.csv")
    with durable_postgres() as server:
        copy = psql(server, copy_in("orders", orders))
        return Race("CSV into PostgreSQL", weir("copy", orders, server.url()), "psql", copy,
                    lambda: server.sql(TOTALS), 0.8, reset=lambda: server.sql(POSTGRES_RESET)).run(rounds)


def psql(server: Any, *commands: str) -> Command:
    return [*map(str, server.psql()), *(word for command in commands for word in ("-c", command))]


def copy_in(table: str, path: str) -> str:
    return f"\\copy {table} from {sql_text(path)} (format csv, header)"


def unload(inputs: Inputs, rounds: int) -> list[Result]:
    with durable_postgres() as server:
        server.sql(POSTGRES_RESET)
        output_of(psql(server, copy_in("orders", inputs.path("orders.csv")), "vacuum analyze orders", "checkpoint"))
        return Race("PostgreSQL to CSV", weir("copy", server.url(), "out.csv", "-i", "table=orders"), "psql",
                    psql(server, "\\copy orders to 'out.csv' (format csv, header)"),
                    table_digest("from 'out.csv' order by order_id"), 0.8).run(rounds)


def upsert(inputs: Inputs, rounds: int) -> list[Result]:
    """Half of the keys are in the table already."""
    orders = inputs.path("orders.csv")
    columns = "customer_id, ordered_at, country, sku, quantity, unit_price, status, note"
    apply = (f"insert into orders select * from new on conflict (order_id) do update set ({columns}) = "
             f"(excluded.{columns.replace(', ', ', excluded.')})")
    with durable_postgres() as server:
        def reset() -> None:
            output_of(psql(server, "set client_min_messages = error", POSTGRES_RESET,
                           "alter table orders add primary key (order_id)",
                           copy_in("orders", orders) + " where order_id % 2 = 0", "vacuum analyze orders",
                           "checkpoint"))

        ours = weir("copy", orders, server.url(), "-o", "mode=upsert", "-o", "key=order_id")
        peer = psql(server, "begin", "create temp table new (like orders)", copy_in("new", orders), apply, "commit")
        return Race("Upsert into PostgreSQL", ours, "psql", peer, lambda: server.sql(TOTALS), 0.8,
                    reset=reset).run(rounds)


def migrate(inputs: Inputs, rounds: int) -> list[Result]:
    if not shutil.which("pgloader"):
        sys.exit("this race needs pgloader: install the package of that name")
    Path("shop.db").unlink(missing_ok=True)
    output_of(weir("copy", inputs.path("orders.csv"), "shop.db", "--where", f"order_id <= {inputs.scaled(500_000)}",
                   "-o", "mode=upsert",
                   "-o", "key=order_id", "-i", "types.unit_price=float"))
    with durable_postgres() as server:
        peer = ["pgloader", "-q", "-D", str(Path.cwd()), "shop.db",
                f"postgresql://postgres@unix:{server.dir}:5432/postgres"]
        return Race("SQLite into PostgreSQL, with its keys", weir("copy", "shop.db", server.url(), "--tables", "*"),
                    "pgloader", peer, lambda: server.sql(TOTALS), 0.25,
                    reset=lambda: server.sql("drop table if exists orders; checkpoint")).run(rounds)


def parquet(inputs: Inputs, rounds: int) -> list[Result]:
    orders = inputs.path("orders.csv")
    digest = table_digest("select * replace (unit_price::decimal(9, 2) as unit_price) from 'out.parquet'")
    return Race("CSV to Parquet", weir("copy", orders, "out.parquet"), "DuckDB",
                duckdb(f"copy (from {sql_text(orders)}) to 'out.parquet'"), digest, 0.55,
                max_mib=192).run(rounds)


def startup(inputs: Inputs, rounds: int) -> list[Result]:
    ten = inputs.path("ten.csv")
    return Race("Ten rows", weir("copy", ten, "out.csv"), "DuckDB",
                duckdb(f"copy (from {sql_text(ten)}) to 'out.csv'"), table_digest(), 0.25).run(rounds)


RACES = {
    "filter": filter_race("CSV, filter, derive, CSV", "orders.csv", 0.4),
    "sqlite": sqlite,
    "explode": explode,
    "xml": xml,
    "postgres": postgres,
    "unload": unload,
    "upsert": upsert,
    "migrate": migrate,
    "parquet": parquet,
    "startup": startup,
    "xlsx": xlsx,
    "wide": filter_race("Filter: 200 columns", "wide.csv", 0.8),
    "quoted": filter_race("Filter: all quoted", "quoted.csv", 0.8),
    "crlf": filter_race("Filter: CRLF", "crlf.csv", 0.8),
    "floats": filter_race("Filter: floats", "floats.csv", 0.8),
    "long-text": filter_race("Filter: long text", "long-text.csv", 0.8),
    "small-files": filter_race("Filter: many small files", "small-files", 0.8, "/*.csv"),
    "gzip": filter_race("Filter: gzip", "orders.csv.gz", 1.0),
}
