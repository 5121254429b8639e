"""Times every job on tiny, usual and tenfold inputs, on each engine, and on one core."""

import argparse
import fnmatch
import os
import statistics
import string
import sys
import tempfile
from itertools import islice
from pathlib import Path

from harness import process
from harness.case import WRAPPERS, build, environment
from harness.inputs import DOCS, EDGES, ORDERS, READINGS, TEXT, VALUES, Input, derived, repeated

COPIES = 10
SIZES = ["tiny", "usual", "tenfold"]


def write_ciphered(source: Path, path: Path) -> None:
    """Each copy has its letters shifted, so there are ten times the keys too."""
    letters, text = string.ascii_lowercase.encode(), source.read_bytes()
    with path.open("wb") as out:
        for copy in range(COPIES):
            cipher = bytes.maketrans(letters, letters[copy:] + letters[:copy])
            # A TAB ends a document's id, which one more digit keeps unique.
            out.write(text.translate(cipher).replace(b"\t", b"%d\t" % copy))


def write_disjoint_graphs(source: Path, path: Path) -> None:
    """Ten copies with their edges interleaved, which is ten times the triangles too."""
    import polars as pl

    edges = pl.read_csv(source, separator="\t", has_header=False).to_numpy()
    nodes = edges.max() + 1
    copies = edges.repeat(COPIES, axis=0)
    for copy in range(COPIES):
        copies[copy::COPIES] += copy * nodes
    pl.DataFrame(copies).write_csv(path, separator="\t", include_header=False)


def write_first_lines(source: Path, path: Path, count: int = 20) -> None:
    with source.open("rb") as lines:
        path.write_bytes(b"".join(islice(lines, count)))


def sizes_of(usual: Input, tenfold: Input) -> dict[str, Input]:
    tiny = derived(f"tiny-{usual.name}", usual, write_first_lines)
    return dict(zip(SIZES, [tiny, usual, tenfold], strict=True))


TEXTS = sizes_of(TEXT, derived("ciphers.txt", TEXT, write_ciphered))
DOCUMENTS = sizes_of(DOCS, derived("ciphers.tsv", DOCS, write_ciphered))
GRAPHS = sizes_of(EDGES, derived("graphs.tsv", EDGES, write_disjoint_graphs))
SHOP = sizes_of(ORDERS, repeated("orders-x10.csv", ORDERS, COPIES))
FIRST_NODE = '--source "$(head -n 1 "$INPUT" | cut -f 1)"'
JOBS = {
    "wordcount": TEXTS,
    "mean": sizes_of(VALUES, repeated("values-x10.tsv", VALUES, COPIES)),
    "cooccur": TEXTS,
    "relfreq": TEXTS,
    "pmi": TEXTS,
    "secondary-sort": sizes_of(READINGS, repeated("readings-x10.tsv", READINGS, COPIES)),
    "count --by product": SHOP,
    "distinct --by customer,product": SHOP,
    "sort --by amount:desc,id": SHOP,
    "sort --by amount:desc,id --top 3 --per product": SHOP,
    'join --on customer "${INPUT%/*}/customers.csv"': SHOP,
    "index": DOCUMENTS,
    "tfidf": DOCUMENTS,
    "adjacency": GRAPHS,
    f"bfs {FIRST_NODE}": GRAPHS,
    f"sssp {FIRST_NODE}": GRAPHS,
    "pagerank --iterations 10": GRAPHS,
    "degrees": GRAPHS,
    "triangles": GRAPHS,
    "components": GRAPHS,
    "mst": GRAPHS,
    f'maxflow {FIRST_NODE} --sink "$(head -n 1 "$INPUT" | cut -f 2)"': GRAPHS,
    "matching": GRAPHS,
    "communities": GRAPHS,
    "subgraphs --pattern a-b,b-c,c-a --count": GRAPHS,
}


def run(job: str, source: Input, engine: str, prefix: list[str], watch: bool) -> process.Usage:
    env = {**environment(), "INPUT": str(source.path())}
    wrapper = WRAPPERS["local" if engine == "hadoop" else None]
    with tempfile.TemporaryDirectory(prefix="mrp-bench-") as work:
        script = f'mrp {job} "$INPUT" --engine {engine} -o {work}/out'
        return process.run(prefix + wrapper + process.bash(script), env, Path(os.devnull), watch)


def measure(job: str, engine: str, sizes: list[str], runs: int) -> dict[str, str]:
    def seconds(size: str, prefix: list[str]) -> float:
        usages = (run(job, JOBS[job][size], engine, prefix, watch=False) for _ in range(runs))
        return statistics.median(usage.seconds for usage in usages)

    # As in a race, a first run warms the file cache and watches memory.
    watched = run(job, JOBS[job][sizes[-1]], engine, [], watch=True) if engine == "local" else None
    times = {size: seconds(size, []) for size in sizes}
    row = {"Job": f"`{job.split()[0]}`", **{size.title(): f"{times[size]:.2f}" for size in sizes}}
    if "usual" in times and "tenfold" in times:
        row["Tenfold ÷ usual"] = f"{times['tenfold'] / times['usual']:.1f}"
    if watched:
        row["Peak MB"] = f"{watched.peak_bytes / 1e6:.0f}"
        row["One core ÷ all"] = (
            f"{seconds(sizes[-1], ['taskset', '-c', '0']) / times[sizes[-1]]:.2f}"
        )
    return row


def main() -> None:
    parser = argparse.ArgumentParser(prog="bench/run.sh scale", description=__doc__)
    add = parser.add_argument
    add("jobs", nargs="*", metavar="JOB", default=["*"], help="names or globs (default: all)")
    add("--engine", choices=["local", "pipe", "hadoop"], default="local")
    add("--sizes", nargs="+", choices=SIZES, default=SIZES)
    add("--runs", type=int, default=3, help="timed runs, of which the median counts")
    add("--no-build", action="store_true", help="use the release build as it is")
    options = parser.parse_args()
    jobs = [j for j in JOBS if any(fnmatch.fnmatch(j.split()[0], p) for p in options.jobs)]
    if not jobs:
        sys.exit(f"no such job; there are: {', '.join(job.split()[0] for job in JOBS)}")
    if not options.no_build:
        build()
    for job in jobs:
        row = measure(job, options.engine, sorted(options.sizes, key=SIZES.index), options.runs)
        if job == jobs[0]:
            print(f"| {' | '.join(row)} |\n| --- |{' ---: |' * (len(row) - 1)}")
        print(f"| {' | '.join(row.values())} |", flush=True)


if __name__ == "__main__":
    main()
