"""Counting, joining and sorting the orders of a shop."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from harness.case import Case, Command
from harness.compare import Comparison, same_bytes, same_lines
from harness.inputs import ORDERS
from harness.peers import duckdb, polars, quoted

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection
    from polars import LazyFrame

    Tables = Callable[[str], LazyFrame]

TABLES = ["orders", "products", "customers"]


def beside(path: str, table: str) -> str:
    return path if table == "orders" else str(Path(path).with_name(f"{table}.csv"))


def case(
    name: str, ours: str, sql: str, plan: Callable[[Tables], LazyFrame], agree: Comparison
) -> Case:
    """In `sql`, a table's name stands in braces. Only ORDER BY asks DuckDB for an order."""

    def query(db: DuckDBPyConnection, path: str) -> str:
        db.sql("SET preserve_insertion_order = false")
        files = {name: f"read_csv({quoted(beside(path, name))}, header=true)" for name in TABLES}
        return sql.format(**files)

    def frames(path: str) -> LazyFrame:
        import polars as pl

        return plan(lambda table: pl.scan_csv(beside(path, table)))

    return Case(name, ORDERS, Command("mrp", f"mrp {ours}"), [duckdb(query), polars(frames)], agree)


def join(name: str, table: str, key: str) -> Case:
    def plan(tables: Tables) -> LazyFrame:
        import polars as pl

        return tables("orders").join(tables(table), on=key).select(key, pl.exclude(key))

    return case(
        name,
        f'join "$INPUT" "${{INPUT%/*}}/{table}.csv" --on {key}',
        f"SELECT {key}, * EXCLUDE {key} FROM {{orders}} a JOIN {{{table}}} b USING ({key})",
        plan,
        same_lines,
    )


def top_three(tables: Tables) -> LazyFrame:
    import polars as pl

    best = pl.all().top_k_by(["amount", "id"], 3, reverse=[False, True])
    rows = tables("orders").group_by("product").agg(best).explode("id", "customer", "amount")
    return rows.select("id", "customer", "product", "amount")


CASES = [
    case(
        "count",
        'count "$INPUT" --by product',
        "SELECT product, count(*) FROM {orders} GROUP BY 1 ORDER BY 1",
        lambda tables: tables("orders").group_by("product").len().sort("product"),
        same_bytes,
    ),
    case(
        "distinct",
        'distinct "$INPUT" --by customer,product',
        "SELECT DISTINCT customer, product FROM {orders}",
        lambda tables: tables("orders").select("customer", "product").unique(),
        same_lines,
    ),
    join("join-small", "products", "product"),
    join("join-large", "customers", "customer"),
    case(
        "sort",
        'sort "$INPUT" --by amount:desc,id',
        "FROM {orders} ORDER BY amount DESC, id",
        lambda tables: tables("orders").sort("amount", "id", descending=[True, False]),
        same_bytes,
    ),
    case(
        "sort-top",
        'sort "$INPUT" --by amount:desc,id --top 3 --per product',
        "FROM {orders} QUALIFY"
        " row_number() OVER (PARTITION BY product ORDER BY amount DESC, id) <= 3",
        top_three,
        same_lines,
    ),
]
