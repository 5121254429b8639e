"""Adjacency lists, degrees, triangles and subgraphs."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from harness.case import Case, mrp
from harness.compare import close_numbers, same_lines
from harness.inputs import EDGES
from harness.peers import duckdb, library, polars, read_tsv, scan_tsv

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection
    from polars import LazyFrame


def lists_in_sql(_: DuckDBPyConnection, path: str) -> str:
    return f"""WITH e AS MATERIALIZED (SELECT DISTINCT * FROM {read_tsv(path, s="TEXT", d="TEXT")})
        SELECT s, array_to_string(list_sort(list(d)), ' ')
        FROM (FROM e UNION ALL SELECT DISTINCT d, NULL FROM e) GROUP BY s"""


def lists_in_frames(path: str) -> LazyFrame:
    import polars as pl

    edges = scan_tsv(path, s="String", d="String").collect().lazy()
    lists = edges.group_by("s").agg("d")
    lists = lists.with_columns(pl.col("d").list.unique().list.sort().list.join(" "))
    targets = edges.select(s=pl.col("d")).unique()
    return lists.join(targets, on="s", how="full", coalesce=True)


def degrees_in_sql(_: DuckDBPyConnection, path: str) -> str:
    edges = f"SELECT DISTINCT * FROM {read_tsv(path, s='INTEGER', d='INTEGER')}"
    degrees = f"SELECT count(*) degree FROM (SELECT unnest([s, d]) id FROM ({edges})) GROUP BY id"
    return f"SELECT degree, count(*) FROM ({degrees}) GROUP BY 1 ORDER BY 1"


def degrees_in_arrays(path: str, output: str) -> None:
    import numpy as np

    edges = scan_tsv(path, s="UInt32", d="UInt32").collect()
    start, end = (column.to_numpy() for column in edges.get_columns())
    pairs = np.sort(start.astype(np.uint64) << np.uint64(32) | end)
    ends = pairs[np.append(True, pairs[1:] != pairs[:-1])].view(np.uint32)
    nodes = np.bincount(np.bincount(ends))
    with Path(output).open("w") as result:
        result.writelines(f"{degree}\t{nodes[degree]}\n" for degree in nodes[1:].nonzero()[0] + 1)


def triangles_in_networkit(path: str) -> list[tuple[int, float]]:
    import networkit as nk

    graph = nk.graphio.EdgeListReader("\t", 0, directed=False).read(path)
    scores = nk.centrality.LocalClusteringCoefficient(graph, turbo=True).run().scores()
    degrees = map(graph.degree, range(len(scores)))
    return [(round(c * d * (d - 1) / 2), c) for c, d in zip(scores, degrees, strict=True)]


def write_triangles(path: str, output: str) -> None:
    with Path(output).open("w") as result:
        for node, (triangles, clustering) in enumerate(triangles_in_networkit(path)):
            result.write(f"{node}\t{triangles}\t{clustering}\n")


def write_matches(path: str, output: str) -> None:
    corners = sum(triangles for triangles, _ in triangles_in_networkit(path))
    Path(output).write_text(f"matches\t{corners // 3}\n")


CASES = [
    Case(
        "adjacency",
        EDGES,
        mrp("adjacency"),
        [duckdb(lists_in_sql), polars(lists_in_frames)],
        same_lines,
    ),
    Case(
        "degrees",
        EDGES,
        mrp("degrees"),
        [duckdb(degrees_in_sql), library("Polars and NumPy", "polars numpy", degrees_in_arrays)],
    ),
    Case(
        "triangles",
        EDGES,
        mrp("triangles"),
        [library("NetworKit", "networkit", write_triangles)],
        close_numbers(),
    ),
    Case(
        "subgraphs",
        EDGES,
        mrp("subgraphs --pattern a-b,b-c,c-a --count"),
        [library("NetworKit", "networkit", write_matches)],
    ),
]
