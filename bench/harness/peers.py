"""The peers that several subjects share, each from a text file to a sorted text file.

Libraries are imported only in the process that runs them, so that none adds to another's memory.
"""

from __future__ import annotations

import importlib
from collections.abc import Callable
from typing import TYPE_CHECKING

from harness.case import Command, Function

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection
    from polars import LazyFrame


HADOOP_RESULT = 'hadoop fs -cat "$WORK/out/part-*"'
# mrp sets this for its own steps.
BUFFERS = "-D io.file.buffer.size=131072"


def quoted(text: str) -> str:
    """`text` as an SQL string."""
    return "'" + text.replace("'", "''") + "'"


def read_tsv(path: str, **columns: str) -> str:
    """DuckDB's reader for a headerless TSV file with the given column types."""
    return (
        f"read_csv({quoted(path)}, delim='\t', header=false, quote='', escape='',"
        f" auto_detect=false, columns={columns})"
    )


def scan_tsv(path: str, **columns: str) -> LazyFrame:
    """Polars' reader for the same; types go by name, such as "String" and "Int64"."""
    import polars as pl

    schema = {name: getattr(pl, kind) for name, kind in columns.items()}
    return pl.scan_csv(path, separator="\t", has_header=False, quote_char=None, schema=schema)


def duckdb(query: Callable[[DuckDBPyConnection, str], str]) -> Function:
    """`query(connection, input path)` may make tables, and returns the result's SQL."""

    def set_up() -> Callable[[str, str], object]:
        db = importlib.import_module("duckdb").connect()
        db.sql("SET enable_progress_bar = false")
        return lambda path, output: db.sql(
            f"COPY ({query(db, path)}) TO {quoted(output)} (DELIMITER '\t', HEADER false, QUOTE '')"
        )

    return Function("DuckDB", set_up)


def polars(plan: Callable[[str], LazyFrame]) -> Function:
    """`plan(input path)` returns the result's frame."""

    def run(path: str, output: str) -> None:
        plan(path).sink_csv(output, separator="\t", include_header=False, quote_style="never")

    return library("Polars", "polars", run)


def library(name: str, modules: str, run: Callable[[str, str], object]) -> Function:
    """`run(input path, output path)`, with the `modules` imported before the clock starts."""

    def set_up() -> Callable[[str, str], object]:
        for module in modules.split():
            importlib.import_module(module)
        return run

    return Function(name, set_up)


def java(name: str, main_class: str, options: str = "", source: str = '"$INPUT"') -> Command:
    """A job in bench/java, run as `CLASS [-D ...] INPUT OUTPUT`."""
    return Command(
        name,
        f'hadoop jar "$PEERS_JAR" {main_class} {BUFFERS} {options} {source} "$WORK/out"',
        result=HADOOP_RESULT,
    )
