"""Graph jobs in memory: Polars reads and writes, and SciPy computes.

That beats NetworKit and DuckDB, whose readers or joins cost more than the algorithm.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from harness.case import Function
from harness.peers import library


def scipy(values: Callable[[Any, int], Any], source: int | str = 0) -> Function:
    """`values(matrix, source's row)` gives one for each node.

    Nodes are the numbers from 0, or any names if `source` is a name. A third column holds weights.
    """

    def run(path: str, output: str) -> None:
        import numpy as np
        import polars as pl
        from scipy.sparse import csr_array

        edges = pl.read_csv(path, separator="\t", has_header=False, quote_char=None)
        columns, names, row = edges.get_columns(), None, source
        if isinstance(source, str):
            names = pl.concat([columns[0].unique(), columns[1].unique()]).unique()
            numbering = pl.Enum(names)
            columns[:2] = (column.cast(numbering).to_physical() for column in columns[:2])
            row = names.index_of(source) or 0
        src, dst, *weights = (column.cast(pl.Int32).to_numpy() for column in columns)
        nodes = int(max(src.max(), dst.max())) + 1
        matrix = csr_array((weights[0] if weights else np.ones(len(src)), (src, dst)), (nodes,) * 2)
        result = {
            "node": np.arange(nodes) if names is None else names,
            "value": values(matrix, int(row)),
        }
        pl.DataFrame(result).write_csv(output, separator="\t", include_header=False)

    return library("Polars and SciPy", "polars scipy.sparse.csgraph", run)
