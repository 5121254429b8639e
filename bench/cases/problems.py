"""The spanning forest, the maximum flow, the matching and the communities of a graph."""

from __future__ import annotations

import importlib
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from harness.case import Case, Function, mrp
from harness.compare import Comparison
from harness.inputs import EDGES, ROADS, WEIGHTED
from harness.peers import library

SOURCE, SINK = 0, 1
ITERATIONS = 10

Rows = Iterable[list[bytes]]


def in_memory(
    solve: Callable[[Any], dict[str, Any]],
    name: str = "SciPy",
    module: str = "scipy.sparse.csgraph",
) -> Function:
    """Polars reads the edges, and writes the columns that `solve(edges as a matrix)` gives."""

    def run(path: str, output: str) -> None:
        import numpy as np
        import polars as pl
        from scipy.sparse import coo_array

        edges = pl.read_csv(path, separator="\t", has_header=False, quote_char=None)
        src, dst, *weights = (column.cast(pl.Int32).to_numpy() for column in edges)
        nodes = int(max(src.max(), dst.max())) + 1
        values = weights[0] if weights else np.ones(len(src), np.int8)
        result = solve(coo_array((values, (src, dst)), (nodes, nodes)))
        pl.DataFrame(result).write_csv(output, separator="\t", include_header=False)

    return library(f"Polars and {name}", f"polars scipy.sparse {module}", run)


def forest_by_matrix(graph: Any) -> dict[str, Any]:
    from scipy.sparse import csgraph

    forest = csgraph.minimum_spanning_tree(graph.tocsr()).tocoo()
    return {"a": forest.row, "b": forest.col, "weight": forest.data}


def flows_by_matrix(graph: Any) -> dict[str, Any]:
    from scipy.sparse import csgraph

    flow = csgraph.maximum_flow(graph.tocsr(), SOURCE, SINK).flow.tocoo()
    is_used = flow.data > 0
    return {"a": flow.row[is_used], "b": flow.col[is_used], "flow": flow.data[is_used]}


def pairs_by_matrix(graph: Any) -> dict[str, Any]:
    import numpy as np
    from scipy.sparse import csgraph

    partners = csgraph.maximum_bipartite_matching(graph.tocsr(), "column")
    matched = np.flatnonzero(partners >= 0)
    return {"left": matched, "right": partners[matched]}


def labels_by_plp(graph: Any) -> dict[str, Any]:
    import numpy as np

    nk = importlib.import_module("networkit")
    ends = (graph.row.astype(np.uint64), graph.col.astype(np.uint64))
    plp = nk.community.PLP(nk.GraphFromCoo(ends, graph.shape[0]), maxIterations=ITERATIONS)
    labels = np.array(plp.run().getPartition().getVector())
    return {"node": np.arange(len(labels)), "label": labels}


def same(figure: Callable[[Rows], float]) -> Comparison:
    """For results that are not unique, but for this figure."""

    def compare(ours: Path, theirs: Path) -> str | None:
        left, right = (figure(map(bytes.split, it.open("rb"))) for it in (ours, theirs))
        return None if left == right else f"{figure.__name__}: ours is {left}, theirs is {right}"

    return compare


def total_weight(rows: Rows) -> float:
    return sum(float(weight) for _, _, weight in rows)


def flow_from_source(rows: Rows) -> float:
    return sum(float(flow) * ((int(a) == SOURCE) - (int(b) == SOURCE)) for a, b, flow in rows)


def lines(rows: Rows) -> float:
    return sum(1 for _ in rows)


FOREST_PEERS = [in_memory(forest_by_matrix)]
FLOWS = mrp(f"maxflow --source {SOURCE} --sink {SINK} --flows")
FLOW_PEERS = [in_memory(flows_by_matrix)]
# PLP changes one node at a time, so its labels are not ours. It is faster than igraph's variant.
LABEL_PEERS = [in_memory(labels_by_plp, "NetworKit", "networkit")]

CASES = [
    Case("mst", WEIGHTED, mrp("mst"), FOREST_PEERS, same(total_weight)),
    Case("mst-roads", ROADS, mrp("mst"), FOREST_PEERS, same(total_weight)),
    Case("maxflow", WEIGHTED, FLOWS, FLOW_PEERS, same(flow_from_source)),
    Case("maxflow-roads", ROADS, FLOWS, FLOW_PEERS, same(flow_from_source)),
    Case("matching", EDGES, mrp("matching"), [in_memory(pairs_by_matrix)], same(lines)),
    Case("communities", EDGES, mrp("communities"), LABEL_PEERS, same(lines)),
]
