"""The iterative graph jobs, from an edge list to a line for each node."""

from __future__ import annotations

import importlib
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any

from harness.case import Case, Command, Function, mrp
from harness.compare import close_numbers, same_lines
from harness.inputs import EDGES, ROADS, WEIGHTED
from harness.peers import duckdb, library, read_tsv
from harness.sparse import scipy

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

ITERATIONS = 10
ALPHA = 0.15
SOURCE = 0


def load_tables(db: DuckDBPyConnection, edges: str) -> None:
    """Makes the edges e(s, d) and the nodes v(id, degree)."""
    db.sql(f"CREATE TABLE e AS FROM {edges}")
    db.sql(
        "CREATE TABLE v AS SELECT id, sum(leaves) degree FROM"
        " (SELECT s id, 1 leaves FROM e UNION ALL SELECT d, 0 FROM e) GROUP BY id"
    )


def rank_in_sql(db: DuckDBPyConnection, path: str) -> str:
    load_tables(db, read_tsv(path, s="BIGINT", d="BIGINT"))
    return f"FROM ({rank_tables(db)}) ORDER BY id"


def search_in_sql(db: DuckDBPyConnection, path: str) -> str:
    load_tables(db, read_tsv(path, s="BIGINT", d="BIGINT"))
    return f"FROM ({search_tables(db, SOURCE)}) ORDER BY id"


def rank_tables(db: DuckDBPyConnection) -> str:
    n = db.sql("SELECT count(*) FROM v").fetchall()[0][0]
    db.sql(f"CREATE TABLE r AS SELECT id, degree, 1 / {n} p FROM v")
    for _ in range(ITERATIONS):
        db.sql(f"""CREATE OR REPLACE TABLE r AS
            WITH m AS (SELECT d id, sum(p / degree) mass FROM e JOIN r ON s = id GROUP BY d)
            SELECT id, degree, {ALPHA} / {n} + (1 - {ALPHA}) * (coalesce(mass, 0)
                + (SELECT coalesce(sum(p), 0) FROM r WHERE degree = 0) / {n}) p
            FROM v LEFT JOIN m USING (id)""")
    return "SELECT id, p FROM r"


def search_tables(db: DuckDBPyConnection, source: int) -> str:
    db.sql(f"CREATE TABLE seen AS SELECT {source}::BIGINT id, 0 hops")
    hops = 0
    while db.execute(f"""INSERT INTO seen SELECT d, {hops + 1} FROM
        (SELECT DISTINCT d FROM e JOIN seen ON s = id AND hops = {hops})
        ANTI JOIN seen ON d = id""").fetchall()[0][0]:
        hops += 1
    return "SELECT id, coalesce(hops::VARCHAR, 'inf') FROM v LEFT JOIN seen USING (id)"


def networkit(values: Callable[[Any, Any], Iterable[object]]) -> Function:
    """`values(networkit, graph)` gives one for each node. The whole graph is in memory."""

    def run(path: str, output: str) -> None:
        nk = importlib.import_module("networkit")
        graph = nk.graphio.EdgeListReader("\t", 0, directed=True).read(path)
        with open(output, "w") as out:
            out.writelines(f"{node}\t{value}\n" for node, value in enumerate(values(nk, graph)))

    return library("NetworKit", "networkit", run)


def rank_in_memory(nk: Any, graph: Any) -> Iterable[object]:
    sinks = nk.centrality.SinkHandling.DistributeSinks
    rank = nk.centrality.PageRank(graph, 1 - ALPHA, 0, False, sinks)
    rank.maxIterations = ITERATIONS
    return list(rank.run().scores())


def search_in_memory(nk: Any, graph: Any) -> Iterable[object]:
    distances = nk.distance.BFS(graph, SOURCE, storePaths=False).run().getDistances()
    nodes = len(distances)
    return (int(hops) if hops < nodes else "inf" for hops in distances)


def measure_in_memory(nk: Any, graph: Any) -> Iterable[object]:
    distances = nk.distance.Dijkstra(graph, SOURCE, storePaths=False).run().getDistances()
    return (int(length) if length < 1e300 else "inf" for length in distances)


def components_in_memory(nk: Any, graph: Any) -> Iterable[object]:
    labels = nk.components.WeaklyConnectedComponents(graph).run().getPartition().getVector()
    smallest: dict[int, int] = {}
    return (smallest.setdefault(label, node) for node, label in enumerate(labels))


def rank_by_matrix(graph: Any, _source: int) -> Any:
    import numpy as np

    nodes, degrees, incoming = graph.shape[0], np.diff(graph.indptr), graph.T
    ranks = np.full(nodes, 1 / nodes)
    for _ in range(ITERATIONS):
        received = incoming @ (ranks / np.maximum(degrees, 1)) + ranks[degrees == 0].sum() / nodes
        ranks = ALPHA / nodes + (1 - ALPHA) * received
    return ranks


def search_by_matrix(graph: Any, source: int) -> Any:
    from scipy.sparse import csgraph

    return csgraph.dijkstra(graph, indices=source, unweighted=True)


def measure_by_matrix(graph: Any, source: int) -> Any:
    from scipy.sparse import csgraph

    return csgraph.dijkstra(graph, indices=source)


def components_by_matrix(graph: Any, _source: int) -> Any:
    import numpy as np
    from scipy.sparse import csgraph

    count, labels = csgraph.connected_components(graph, connection="weak")
    smallest = np.full(count, len(labels))
    np.minimum.at(smallest, labels, np.arange(len(labels)))
    return smallest[labels]


def start_spark() -> Callable[[str, str], object]:
    """DataFrames in local mode on all cores. The session starts before the clock does."""
    sql, f = map(importlib.import_module, ["pyspark.sql", "pyspark.sql.functions"])
    builder = sql.SparkSession.builder.master("local[*]")
    builder.config("spark.ui.enabled", "false").config("spark.driver.memory", "4g")
    builder.config("spark.driver.host", "127.0.0.1").config("spark.driver.bindAddress", "127.0.0.1")
    spark = builder.getOrCreate()
    spark.conf.set("spark.sql.shuffle.partitions", spark.sparkContext.defaultParallelism)

    def run(path: str, output: str) -> None:
        edges = spark.read.csv(path, sep="\t", schema="id long, d long").cache()
        ends = edges.select("id", f.lit(1).alias("leaves")).union(edges.select("d", f.lit(0)))
        nodes = ends.groupBy("id").agg(f.sum("leaves").alias("degree")).cache()
        n = nodes.count()
        ranks = nodes.withColumn("p", f.lit(1 / n))
        for _ in range(ITERATIONS):
            lost = ranks.where("degree = 0").agg(f.sum("p")).first()[0] or 0
            shares = edges.join(f.broadcast(ranks), "id").groupBy(f.col("d").alias("id"))
            received = shares.agg(f.sum(f.col("p") / f.col("degree")).alias("mass"))
            rank = ALPHA / n + (1 - ALPHA) * (f.coalesce("mass", f.lit(0.0)) + lost / n)
            ranks = nodes.join(received, "id", "left").select("id", "degree", rank.alias("p"))
            ranks = ranks.localCheckpoint()
        with open(output, "w") as out:
            out.writelines(f"{row.id}\t{row.p}\n" for row in ranks.sort("id").collect())

    return run


PAGERANK = mrp(f"pagerank --iterations {ITERATIONS}")
# With so many rounds, cutting the graph is a small part of the time.
LONG_PAGERANK = "pagerank --iterations 100"
SSSP = mrp(f"sssp --source {SOURCE}")
SSSP_PEERS = [scipy(measure_by_matrix, SOURCE), networkit(measure_in_memory)]
COMPONENTS_PEERS = [scipy(components_by_matrix), networkit(components_in_memory)]
# SciPy writes the distance 3 as 3.0.
SAME_NUMBERS = close_numbers(relative=0)

CASES = [
    Case(
        "pagerank",
        EDGES,
        PAGERANK,
        [scipy(rank_by_matrix), duckdb(rank_in_sql), networkit(rank_in_memory)],
        agree=close_numbers(),
    ),
    Case(
        "pagerank-spark",
        EDGES,
        PAGERANK,
        [Function("Spark", start_spark)],
        agree=close_numbers(),
        by_default=False,
    ),
    Case(
        "bfs",
        EDGES,
        mrp(f"bfs --source {SOURCE}"),
        [scipy(search_by_matrix, SOURCE), duckdb(search_in_sql), networkit(search_in_memory)],
        agree=SAME_NUMBERS,
    ),
    Case("sssp", WEIGHTED, SSSP, SSSP_PEERS, SAME_NUMBERS),
    Case("sssp-roads", ROADS, SSSP, SSSP_PEERS, SAME_NUMBERS),
    # Twenty blocks, where the peers hold the whole graph; then nine, against the lecture's method.
    Case(
        "sssp-regions",
        ROADS,
        mrp(f"sssp --source {SOURCE} --task-memory 8"),
        SSSP_PEERS,
        SAME_NUMBERS,
    ),
    Case(
        "pagerank-blocks",
        EDGES,
        mrp(f"{LONG_PAGERANK} --task-memory 3"),
        [Command("--method one-pass", mrp(f"{LONG_PAGERANK} --method one-pass").script)],
    ),
    Case("components", EDGES, mrp("components"), COMPONENTS_PEERS, same_lines),
    Case("components-roads", ROADS, mrp("components"), COMPONENTS_PEERS, same_lines),
]
