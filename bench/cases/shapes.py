"""The usual jobs on inputs of other shapes: real prose, other scripts, skewed keys, names, gzip."""

from __future__ import annotations

import gzip
import re
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from cases import rounds, tables, wordcount
from harness.case import Case, Function, mrp
from harness.compare import close_numbers
from harness.inputs import (
    EDGES,
    TEXT,
    TEXT_X10,
    Input,
    derived,
    read_dictionary,
    seeded,
    write_table,
)
from harness.peers import duckdb, polars, quoted, read_tsv, scan_tsv
from harness.sparse import scipy

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection
    from polars import LazyFrame

FORTUNES = Path("/usr/share/games/fortunes")


def prose(name: str, read: Callable[[], str], letters: str, times: int) -> Input:
    """Keeps ASCII, `letters` and common punctuation, for which WORD is Unicode's word rule."""

    def make(folder: Path) -> None:
        text = re.sub(f"[^\\n -~{letters}«»—…。、！？“”《》]", " ", read())
        (folder / name).write_text(text * times)

    return Input(name, make)


def fortunes(pattern: str, package: str) -> str:
    files = [file for file in sorted(FORTUNES.glob(pattern)) if file.suffix not in (".dat", ".u8")]
    if not files:
        sys.exit(f"{FORTUNES / pattern} is missing: install {package}")
    text = "".join(file.read_text(errors="ignore") for file in files)
    return re.sub("\x1b\\[[0-9;]*m", "", text)


LETTERS = "(?:[a-zа-яё](?:[':.][a-zа-яё])*)"
DIGITS = "(?:[0-9](?:[',.;][0-9])*)"
WORD = f"_*(?:{LETTERS}|{DIGITS})(?:_|{LETTERS}|{DIGITS})*|[一-鿿]"


def count_words_in_sql(_: DuckDBPyConnection, path: str) -> str:
    found = f"regexp_extract_all(lower(line), {quoted(WORD)})"
    words = f"SELECT unnest({found}) w FROM {read_tsv(path, line='VARCHAR')}"
    return f"SELECT w, count(*) FROM ({words}) GROUP BY w ORDER BY w"


def count_words_in_frames(path: str) -> LazyFrame:
    import polars as pl

    found = scan_tsv(path, w="String").select(pl.col("w").str.to_lowercase().str.extract_all(WORD))
    return found.explode("w").drop_nulls().group_by("w").len().sort("w")


def write_distinct_words(folder: Path) -> None:
    numbers = seeded().permutation(5_000_000).reshape(-1, 10)
    lines = (" ".join(f"w{number:x}" for number in line) + "\n" for line in numbers.tolist())
    (folder / "distinct.txt").write_text("".join(lines))


def write_long_keys(folder: Path) -> None:
    """Addresses of 60 bytes and more that differ only near their ends; a few are popular."""
    import polars as pl

    rng, rows = seeded(), 4_000_000
    pages = pl.Series(rng.zipf(1.2, rows) % 500_000).cast(pl.String)
    keys = "https://www.example.org/catalogue/products/by-number/item?id=" + pages
    write_table(folder / "long-keys.tsv", key=keys, value=rng.integers(0, 9999, rows))


def write_hot_key(folder: Path) -> None:
    """Nine rows in ten have the same key."""
    import polars as pl

    rng, rows = seeded(), 10_000_000
    numbers = rng.integers(0, 10_000, rows) * (rng.random(rows) < 0.1)
    keys = "sensor-" + pl.Series(numbers).cast(pl.String)
    times, values = 1_600_000_000 + rng.permutation(rows), rng.integers(0, 9999, rows)
    write_table(folder / "hot-key.tsv", key=keys, time=times, value=values)
    write_table(folder / "hot-values.tsv", key=keys, value=values)


def node_name(number: int) -> str:
    return f"Page_{number * 2654435761 % 2**32:x}" + "_(disambiguation)" * (number % 5 == 1)


def write_named_edges(source: Path, path: Path) -> None:
    with source.open() as edges, path.open("w") as out:
        for edge in edges:
            print(*(node_name(int(end)) for end in edge.split()), sep="\t", file=out)


def by_number(query: Callable[[DuckDBPyConnection], str]) -> Function:
    """Numbering the names once is faster than joining on them in every round."""

    def named(db: DuckDBPyConnection, path: str) -> str:
        db.sql(f"CREATE TABLE raw AS FROM {read_tsv(path, s='VARCHAR', d='VARCHAR')}")
        db.sql("CREATE TABLE names AS SELECT s name FROM raw UNION SELECT d FROM raw")
        numbered = "SELECT a.rowid s, b.rowid d FROM raw, names a, names b"
        rounds.load_tables(db, f"({numbered} WHERE a.name = raw.s AND b.name = raw.d)")
        values = f"({query(db)}) t(id, v)"
        return f"SELECT name, v FROM {values} JOIN names ON id = names.rowid ORDER BY name"

    return duckdb(named)


def search_from_name(db: DuckDBPyConnection) -> str:
    source = db.sql(f"SELECT rowid FROM names WHERE name = '{node_name(0)}'").fetchall()[0][0]
    return rounds.search_tables(db, source)


def write_gzip(source: Path, path: Path) -> None:
    path.write_bytes(gzip.compress(source.read_bytes(), compresslevel=6))


def write_small_files(source: Path, path: Path) -> None:
    lines, count = source.read_bytes().splitlines(keepends=True), 20_000
    path.mkdir()
    for number in range(count):
        (path / f"{number}.txt").write_bytes(b"".join(lines[number::count]))


FILES_PEERS = [
    duckdb(lambda db, folder: wordcount.count_in_sql(db, f"{folder}/*")),
    polars(lambda folder: wordcount.count_in_frames(f"{folder}/*")),
]
PROSE = prose("prose.txt", read_dictionary, "", 2)
RUSSIAN = prose("russian.txt", lambda: fortunes("ru/*", "fortunes-ru"), "А-яЁё", 20)
CHINESE = prose("chinese.txt", lambda: fortunes("chinese", "fortunes-zh"), "一-鿿", 40)
NAMED_EDGES = derived("named-edges.tsv", EDGES, write_named_edges)
PROSE_PEERS = [duckdb(count_words_in_sql), polars(count_words_in_frames)]

CASES = [
    Case("wordcount-prose", PROSE, mrp("wordcount"), PROSE_PEERS),
    Case("wordcount-russian", RUSSIAN, mrp("wordcount"), PROSE_PEERS),
    Case("wordcount-chinese", CHINESE, mrp("wordcount"), PROSE_PEERS),
    Case(
        "wordcount-distinct",
        Input("distinct.txt", write_distinct_words),
        mrp("wordcount"),
        wordcount.PEERS,
    ),
    Case(
        "wordcount-gzip",
        derived("text-x10.txt.gz", TEXT_X10, write_gzip),
        mrp("wordcount"),
        wordcount.PEERS,
    ),
    Case(
        "wordcount-files",
        derived("small-files", TEXT, write_small_files),
        mrp("wordcount"),
        FILES_PEERS,
    ),
    Case(
        "mean-long-keys",
        Input("long-keys.tsv", write_long_keys),
        mrp("mean"),
        tables.MEAN_PEERS,
        tables.CLOSE,
    ),
    Case(
        "mean-hot-key",
        Input("hot-values.tsv", write_hot_key),
        mrp("mean"),
        tables.MEAN_PEERS,
        tables.CLOSE,
    ),
    Case(
        "secondary-sort-hot-key",
        Input("hot-key.tsv", write_hot_key),
        mrp("secondary-sort"),
        tables.SORT_PEERS,
    ),
    Case(
        "pagerank-named",
        NAMED_EDGES,
        rounds.PAGERANK,
        [scipy(rounds.rank_by_matrix, node_name(0)), by_number(rounds.rank_tables)],
        close_numbers(),
    ),
    Case(
        "bfs-named",
        NAMED_EDGES,
        mrp(f"bfs --source {node_name(0)}"),
        [scipy(rounds.search_by_matrix, node_name(0)), by_number(search_from_name)],
        rounds.SAME_NUMBERS,
    ),
]
