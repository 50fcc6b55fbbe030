"""weir against itself on SQLite and PostgreSQL: long reads, the order of an upsert's keys, and refused rows."""

import contextlib
import functools
import random
import sqlite3
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from inputs import Inputs
from programs import weir
from races import durable_postgres
from results import Result, against, finding
from timing import alternate, byte_digest, digest_of

HEADER = "id,quantity,sku\n"
CREATE = """
drop table if exists stock;
create table stock (id bigint primary key, quantity bigint check (quantity > 0), sku text);
"""
FILL = """
insert into stock with recursive series (n) as (select 1 union all select n + 1 from series where n < {rows})
select n, {quantity}, 'SKU-' || n from series;
"""


@dataclass
class Database:
    name: str
    address: str
    run: Callable[[str], object]
    number: Callable[[str], int]


Start = Callable[[], contextlib.AbstractContextManager[Database]]


@contextlib.contextmanager
def sqlite(path: str = "stock.db") -> Iterator[Database]:
    with contextlib.closing(sqlite3.connect(path)) as connection:
        yield Database("SQLite", path, connection.executescript,
                       lambda query: int(connection.execute(query).fetchall()[0][0]))
    Path(path).unlink()


@contextlib.contextmanager
def postgres() -> Iterator[Database]:
    with durable_postgres() as server:
        yield Database("PostgreSQL", server.url(), lambda script: server.sql(script + "checkpoint"),
                       lambda query: int(server.sql(query)[0]))


@contextlib.contextmanager
def durable_mariadb() -> Iterator[Any]:
    """A server with MariaDB's own settings, in place of those of the tests."""
    from mysql_server import MySqlServer  # type: ignore[import]

    with MySqlServer("--innodb-flush-log-at-trx-commit=1", "--innodb-buffer-pool-size=128M",
                     "--innodb-log-file-size=96M") as server:
        yield server


@contextlib.contextmanager
def mariadb() -> Iterator[Database]:
    with durable_mariadb() as server:
        session = "set max_recursive_iterations = 1000000000, sql_mode = 'PIPES_AS_CONCAT';"
        yield Database("MariaDB", server.url(), lambda script: server.sql(session + script),
                       lambda query: int(server.sql(query)[0]))


def lines(ids: Iterable[int], quantity: Callable[[int], int] = lambda n: n % 9 + 1) -> Iterator[str]:
    yield HEADER
    yield from (f"{n},{quantity(n)},SKU-{n}\n" for n in ids)


def write(name: str, text: Iterable[str]) -> str:
    with open(name, "w") as file:
        file.writelines(text)
    return name


def export(database: Database, inputs: Inputs, rounds: int) -> Result:
    rows = inputs.scaled(20_000_000)
    database.run(CREATE + FILL.format(rows=rows, quantity="n % 9 + 1"))
    query = "query=select * from stock order by id"
    [read] = alternate([weir("copy", database.address, "out.csv", "-i", query)], rounds, byte_digest)
    return finding(f"{database.name}: {rows:,} rows to CSV", f"{read.seconds:.1f} s",
                   against("64 MiB", read.mib <= 64), [read], read.digest == digest_of(lines(range(1, rows + 1))))


def key_order(database: Database, inputs: Inputs, rounds: int) -> Result:
    """Half of the keys are in the table already."""
    rows = inputs.scaled(1_000_000)
    ids = range(1, rows + 1)
    files = [write("shuffled.csv", lines(random.Random(7).sample(ids, rows))), write("sorted.csv", lines(ids))]
    options = ["-o", "table=stock", "-o", "mode=upsert", "-o", "key=id"]
    shuffled, in_order = alternate([weir("copy", file, database.address, *options) for file in files], rounds,
                                   lambda: database.number("select count(*) from stock where quantity = id % 9 + 1"),
                                   lambda: database.run(CREATE + FILL.format(rows=rows // 2, quantity=99)))
    return finding(f"{database.name}: upsert of {rows:,} rows, keys shuffled against sorted",
                   f"{shuffled.seconds:.2f} s against {in_order.seconds:.2f} s", "", [shuffled, in_order],
                   shuffled.digest == in_order.digest == rows)


def refusals(database: Database, inputs: Inputs, rounds: int) -> Result:
    def loaded_and_refused() -> object:
        rejects = Path("out.rejects.jsonl")
        return database.number("select count(*) from stock"), rejects.read_bytes().count(b"\n")

    rows = inputs.scaled(1_000_000)
    ids = range(1, rows + 1)
    files = [write("faulty.csv", lines(ids, lambda n: n % 1000)), write("clean.csv", lines(ids, lambda n: n % 999 + 1))]
    options = ["-o", "table=stock", "--rejects", "out.rejects.jsonl"]
    faulty, clean = alternate([weir("copy", file, database.address, *options) for file in files], rounds,
                              loaded_and_refused, lambda: database.run(CREATE))
    return finding(f"{database.name}: load of {rows:,} rows, one in 1,000 refused against none",
                   f"{faulty.seconds:.2f} s against {clean.seconds:.2f} s", "", [faulty, clean],
                   faulty.digest == (rows - rows // 1000, rows // 1000) and clean.digest == (rows, 0))


def on_each_database(study: Callable[[Database, Inputs, int], Result], inputs: Inputs, rounds: int,
                     starts: Iterable[Start] = (sqlite, postgres)) -> list[Result]:
    results = []
    for start in starts:
        with start() as database:
            results.append(study(database, inputs, rounds))
    return results


STORES = {study.__name__: functools.partial(on_each_database, study) for study in (export, key_order, refusals)}
