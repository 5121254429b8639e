"""The benchmark's inputs: seeded, made on first use, and kept."""

from __future__ import annotations

import gzip
import os
import re
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from numpy.random import Generator

CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "mapreduce-patterns"
FOLDER = Path(os.environ.get("MRP_BENCH_INPUTS") or CACHE / "bench-inputs").resolve()
DICTIONARY = Path(os.environ.get("MRP_BENCH_DICTIONARY") or "/usr/share/dictd/gcide.dict.dz")


@dataclass(frozen=True)
class Input:
    """`make(folder)` writes the file `name`, and may write others with it."""

    name: str
    make: Callable[[Path], None]

    def path(self) -> Path:
        if not (FOLDER / self.name).exists():
            print(f"making {FOLDER / self.name}", file=sys.stderr)
            FOLDER.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=FOLDER) as unfinished:
                self.make(Path(unfinished))
                for made in Path(unfinished).iterdir():
                    made.replace(FOLDER / made.name)
        return FOLDER / self.name


def repeated(name: str, source: Input, times: int) -> Input:
    def make(folder: Path) -> None:
        with (folder / name).open("wb") as out:
            for _ in range(times):
                with source.path().open("rb") as copy:
                    shutil.copyfileobj(copy, out)

    return Input(name, make)


def read_dictionary() -> str:
    if not DICTIONARY.exists():
        sys.exit(f"{DICTIONARY} is missing: install dict-gcide, or set MRP_BENCH_DICTIONARY")
    return gzip.decompress(DICTIONARY.read_bytes()).decode("ascii", "ignore")


def write_text(folder: Path) -> None:
    """Lower-case words and spaces only, so that a peer's fastest splitter gives our result."""
    raw = read_dictionary().lower()
    paragraphs = (" ".join(re.findall("[a-z]+", p)) for p in raw.split("\n\n"))
    docs = [p for p in paragraphs if p]
    (folder / "text.txt").write_text("".join(f"{doc}\n" for doc in docs))
    (folder / "docs.tsv").write_text("".join(f"{i}\t{doc}\n" for i, doc in enumerate(docs, 1)))


def derived(name: str, source: Input, write: Callable[[Path, Path], object]) -> Input:
    """`write(source's path, new path)` makes it."""

    def make(folder: Path) -> None:
        write(source.path(), folder / name)

    return Input(name, make)


def write_table(path: Path, **columns: object) -> None:
    import polars as pl

    pl.DataFrame(columns).write_csv(path, separator="\t", include_header=False)


def write_readings(folder: Path, rng: Generator) -> None:
    import polars as pl

    def sensors(rows: int) -> object:
        return "sensor-" + pl.Series(rng.integers(0, 10_000, rows)).cast(pl.String)

    def values(rows: int) -> object:
        return rng.normal(15, 12, rows).round(1) + 0.0  # adding zero turns -0.0 into 0.0

    write_table(folder / "values.tsv", key=sensors(20_000_000), value=values(20_000_000))
    rows = 10_000_000
    times = 1_600_000_000 + rng.permutation(rows)
    write_table(folder / "readings.tsv", key=sensors(rows), time=times, value=values(rows))


def write_graph(path: Path, rng: Generator, scale: int) -> None:
    """R-MAT with Graph500's parameters, without loops or repeated edges."""
    import numpy as np

    count = 16 << scale
    src, dst = np.zeros((2, count), dtype=np.int64)
    for _ in range(scale):
        quadrant = rng.choice(4, count, p=[0.57, 0.19, 0.19, 0.05])
        src, dst = src * 2 + quadrant // 2, dst * 2 + quadrant % 2
    edges = np.unique((src << scale | dst)[src != dst])
    rng.shuffle(edges)
    ends = np.stack([edges >> scale, edges & ((1 << scale) - 1)])
    src, dst = np.unique(ends, return_inverse=True)[1].reshape(2, -1)
    write_table(path, src=src, dst=dst)


def write_roads(folder: Path, side: int = 1000) -> None:
    """A grid with a quarter of its streets missing: few neighbours, and paths of over 1,000 hops.

    Nodes are numbered at random, since real ids say little about where a node lies. Node 0 is at
    one corner and node 1 at the centre.
    """
    import numpy as np

    rng, cells = seeded(), np.arange(side * side).reshape(side, side)
    across, down = [cells[:, :-1], cells[:, 1:]], [cells[:-1], cells[1:]]
    ends = np.hstack([np.reshape(across, (2, -1)), np.reshape(down, (2, -1))])
    is_ring_road = np.isin(ends // side, [0, side // 2]).all(0) | (ends % side == 0).all(0)
    ends = ends[:, is_ring_road | (rng.random(ends.shape[1]) < 0.75)]
    lengths = np.tile(rng.integers(1, 1000, ends.shape[1]), 2)
    fixed = np.array([0, cells[side // 2, side // 2]])
    order = np.concatenate([fixed, rng.permutation(np.setdiff1d(ends, fixed))])
    names = np.zeros(side * side, dtype=np.int64)
    names[order] = np.arange(len(order))
    src, dst = np.hstack([names[ends], names[ends][::-1]])
    rows = np.lexsort([dst, src])
    write_table(folder / "roads.tsv", src=src[rows], dst=dst[rows], length=lengths[rows])


def write_weighted(source: Path, path: Path) -> None:
    import polars as pl

    src, dst = pl.read_csv(source, separator="\t", has_header=False)
    write_table(path, src=src, dst=dst, weight=seeded().integers(1, 1000, len(src)))


def seeded() -> Generator:
    import numpy as np

    return np.random.default_rng(1)


def write_tables(folder: Path) -> None:
    rng = seeded()
    write_readings(folder, rng)
    write_graph(folder / "edges.tsv", rng, scale=18)


TEXT = Input("text.txt", write_text)
DOCS = Input("docs.tsv", write_text)
TEXT_X10 = repeated("text-x10.txt", TEXT, 10)
VALUES = Input("values.tsv", write_tables)
READINGS = Input("readings.tsv", write_tables)
EDGES = Input("edges.tsv", write_tables)
WEIGHTED = derived("weighted.tsv", EDGES, write_weighted)
ROADS = Input("roads.tsv", write_roads)


def write_shop(folder: Path) -> None:
    """Orders, of which a few products get the most, and the products and customers they name."""
    import polars as pl

    def named(prefix: str, numbers: Iterable[int]) -> pl.Series:
        return prefix + pl.Series(numbers).cast(pl.String)

    rng, rows = seeded(), 5_000_000
    orders = pl.DataFrame(
        {
            "id": rng.permutation(rows),
            "customer": named("C", rng.integers(0, rows // 2, rows)),
            "product": named("P", (10_000 * rng.random(rows) ** 3).astype(int)),
            "amount": rng.lognormal(3, 1, rows).round(2),
        }
    )
    orders.write_csv(folder / "orders.csv")
    orders.write_ndjson(folder / "orders.jsonl")
    products = {
        "product": named("P", range(10_000)),
        "title": named("Product number ", range(10_000)),
    }
    pl.DataFrame(products).write_csv(folder / "products.csv")
    customers = {
        "customer": named("C", rng.permutation(rows // 2)),
        "town": named("Town ", rng.integers(0, 5000, rows // 2)),
    }
    pl.DataFrame(customers).write_csv(folder / "customers.csv")


ORDERS = Input("orders.csv", write_shop)
JSON_ORDERS = Input("orders.jsonl", write_shop)
