"""The mean and secondary sort, on plain TSV, on CSV as spreadsheets save it, and on JSON Lines."""

from __future__ import annotations

from typing import TYPE_CHECKING

from harness.case import Case, Command, mrp
from harness.compare import close_numbers
from harness.inputs import JSON_ORDERS, READINGS, VALUES, Input, seeded, write_table
from harness.peers import duckdb, polars, quoted, read_tsv, scan_tsv

if TYPE_CHECKING:
    from pathlib import Path

    from duckdb import DuckDBPyConnection
    from polars import LazyFrame


def write_sales(folder: Path) -> None:
    """Quoted CSV with a header, long keys that hold commas, and dates with times."""
    import polars as pl

    rng, rows = seeded(), 4_000_000
    seconds = pl.Series(1_600_000_000 + 7 * rng.permutation(rows))
    sales = {
        "when": pl.from_epoch(seconds).dt.strftime("%Y-%m-%d %H:%M:%S"),
        "store": "Harbour Road, unit " + pl.Series(rng.integers(0, 500, rows)).cast(pl.String),
        "item": "item " + pl.Series(rng.integers(0, 9000, rows)).cast(pl.String),
        "cost": rng.integers(1, 50_000, rows) / 100,
    }
    pl.DataFrame(sales).write_csv(folder / "sales.csv", quote_style="non_numeric")


def write_floats(folder: Path) -> None:
    """Numbers with all their 17 digits, as Python prints them."""
    rng, rows = seeded(), 10_000_000
    write_table(folder / "floats.tsv", key=rng.integers(0, 1000, rows), value=rng.normal(size=rows))


def write_many_keys(folder: Path) -> None:
    rng, rows = seeded(), 5_000_000
    write_table(folder / "keys.tsv", key=rng.permutation(rows), value=rng.integers(0, 999, rows))


SALES = Input("sales.csv", write_sales)
FLOATS = Input("floats.tsv", write_floats)
MANY_KEYS = Input("keys.tsv", write_many_keys)


def read_sales(path: str) -> str:
    columns = {"when": "TIMESTAMP", "store": "VARCHAR", "item": "VARCHAR", "cost": "DOUBLE"}
    return f"read_csv({quoted(path)}, header=true, auto_detect=false, columns={columns})"


def mean_in_sql(_: DuckDBPyConnection, path: str) -> str:
    return f"SELECT k, avg(v) FROM {read_tsv(path, k='VARCHAR', v='DOUBLE')} GROUP BY k ORDER BY k"


def mean_in_frames(path: str) -> LazyFrame:
    return scan_tsv(path, k="String", v="Float64").group_by("k").mean().sort("k")


def mean_of_sales_in_sql(_: DuckDBPyConnection, path: str) -> str:
    return f"SELECT store, avg(cost) FROM {read_sales(path)} GROUP BY store ORDER BY store"


def mean_of_sales_in_frames(path: str) -> LazyFrame:
    import polars as pl

    return pl.scan_csv(path).group_by("store").agg(pl.col("cost").mean()).sort("store")


def mean_of_orders_in_sql(_: DuckDBPyConnection, path: str) -> str:
    orders = f"read_ndjson({quoted(path)})"
    return f"SELECT product, avg(amount) FROM {orders} GROUP BY product ORDER BY product"


def mean_of_orders_in_frames(path: str) -> LazyFrame:
    import polars as pl

    return pl.scan_ndjson(path).group_by("product").agg(pl.col("amount").mean()).sort("product")


def sort_in_sql(_: DuckDBPyConnection, path: str) -> str:
    return f"FROM {read_tsv(path, k='VARCHAR', t='BIGINT', v='VARCHAR')} ORDER BY k, t"


def sort_in_frames(path: str) -> LazyFrame:
    return scan_tsv(path, k="String", t="Int64", v="String").sort("k", "t")


def sort_sales_in_sql(_: DuckDBPyConnection, path: str) -> str:
    return f'SELECT store, "when", item FROM {read_sales(path)} ORDER BY store, "when"'


def sort_sales_in_frames(path: str) -> LazyFrame:
    import polars as pl

    time = pl.col("when").str.to_datetime("%Y-%m-%d %H:%M:%S")
    return pl.scan_csv(path).select("store", "when", "item").sort("store", time)


AWK_MEAN = r"""mawk -F '\t' '{ sum[$1] += $2; n[$1]++ }
    END { for (k in n) printf "%s\t%.17g\n", k, sum[k] / n[k] }' "$INPUT" | LC_ALL=C sort"""
MEAN_PEERS = [duckdb(mean_in_sql), polars(mean_in_frames)]
SORT_PEERS = [duckdb(sort_in_sql), polars(sort_in_frames)]
# The peers add in floating point, so their last digits differ from the exact mean's.
CLOSE = close_numbers(absolute=1e-12)

CASES = [
    Case("mean", VALUES, mrp("mean"), MEAN_PEERS, CLOSE),
    Case("mean-floats", FLOATS, mrp("mean"), MEAN_PEERS, CLOSE),
    Case("mean-distinct-keys", MANY_KEYS, mrp("mean"), MEAN_PEERS, CLOSE),
    Case(
        "mean-csv",
        SALES,
        mrp("mean --key store --value cost"),
        [duckdb(mean_of_sales_in_sql), polars(mean_of_sales_in_frames)],
        CLOSE,
    ),
    Case(
        "mean-jsonl",
        JSON_ORDERS,
        mrp("mean --key product --value amount"),
        [duckdb(mean_of_orders_in_sql), polars(mean_of_orders_in_frames)],
        CLOSE,
    ),
    Case(
        "mean-pipe",
        VALUES,
        Command("mean_map, mean_reduce", 'mean_map <"$INPUT" | LC_ALL=C sort | mean_reduce'),
        [Command("mawk", AWK_MEAN)],
        CLOSE,
    ),
    Case("secondary-sort", READINGS, mrp("secondary-sort"), SORT_PEERS),
    Case(
        "secondary-sort-csv",
        SALES,
        mrp("secondary-sort --key store --time when --value item"),
        [duckdb(sort_sales_in_sql), polars(sort_sales_in_frames)],
    ),
]
