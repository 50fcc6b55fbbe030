"""Totals and sorting: against the peers, and in little memory."""

from inputs import Inputs
from programs import Step, duckdb, job, python, weir
from races import CSV_OUT, Race, sql_text
from results import Result, finding
from timing import alternate, table_digest

POLARS_REPORT = """
import sys, polars as pl
(pl.scan_csv(sys.argv[1], schema_overrides={"unit_price": pl.Decimal(18, 2)}).group_by("customer_id")
   .agg(orders=pl.len(), total=(pl.col("quantity") * pl.col("unit_price")).sum())
   .sort("customer_id").sink_csv("out.csv"))
"""
SORT_KEY = "country,ordered_at,order_id"


def report(inputs: Inputs, rounds: int) -> list[Result]:
    orders = inputs.path("orders.csv")
    totals = {"orders": "count(*)", "total": "sum(quantity * unit_price)"}
    ours = job("report", {"source": "csv", "path": orders},
               {"transform": "aggregate", "by": ["customer_id"], "columns": totals},
               {"transform": "sort", "by": ["customer_id"]}, CSV_OUT)
    return Race("CSV, totals by customer, sort, CSV", ours, "Polars", python("peers", POLARS_REPORT, orders),
                table_digest(), 0.7, max_mib=128).run(rounds)


def sort(inputs: Inputs, rounds: int) -> list[Result]:
    orders = inputs.path("orders.csv")
    peer = duckdb(f"copy (from {sql_text(orders)} order by {SORT_KEY}) to 'out.csv'")
    return Race("CSV, sort, CSV", weir("copy", orders, "out.csv", "--sort", SORT_KEY), "DuckDB", peer,
                table_digest(), 0.6, max_mib=320).run(rounds)


def spill(inputs: Inputs, rounds: int) -> list[Result]:
    count = inputs.scaled(20_000_000)
    with open("keys.csv", "w") as file:
        file.write("id,sku,n\n")
        # The factor has no divisor in common with the modulus, so the ids are scattered and all differ.
        file.writelines(f"{n * 2_654_435_761 % 2**32},SKU-{n % 9973},{n % 7}\n" for n in range(count))

    def count_rows() -> int:
        with open("out.csv") as rows:
            return sum(1 for _ in rows) - 1

    steps: dict[str, Step] = {
        "sorted": {"transform": "sort", "by": ["id"]},
        "grouped by a unique key": {"transform": "aggregate", "by": ["id"], "columns": {"n": "sum(n)"}},
        "deduplicated, keeping the first": {"transform": "dedupe", "key": ["id"]},
        "deduplicated, keeping the last": {"transform": "dedupe", "key": ["id"], "keep": "last"}}
    results = []
    for title, step in steps.items():
        command = [*job("spill", {"source": "csv", "path": "keys.csv"}, step, CSV_OUT), "--memory", "64MiB"]
        [run] = alternate([command], rounds, count_rows)
        results.append(finding(f"{count:,} rows {title}, under `--memory 64MiB`", f"{run.seconds:.1f} s", "", [run],
                               run.digest == count))
    return results


REPORTS = {"report": report, "sort": sort, "spill": spill}
