"""Divides each centre's sums by its count, and counts the centres that have moved."""

import math
import sys
from itertools import groupby
from pathlib import Path


def read_centres() -> dict[str, tuple[float, float]]:
    lines = [line for part in Path("centres").glob("part-*") for line in part.open()]
    return {name: (float(x), float(y)) for name, x, y in map(str.split, lines)}


def main() -> None:
    centres = read_centres()
    records = (line.rstrip("\n").split("\t") for line in sys.stdin)
    for name, group in groupby(records, lambda record: record[0]):
        parts = [[float(number) for number in record[1:]] for record in group]
        sum_x, sum_y, count = map(sum, zip(*parts))
        place = (sum_x / count, sum_y / count)
        print(name, *place, sep="\t")
        if math.dist(place, centres[name]) > 1e-9:
            print("reporter:counter:mrp,moved,1", file=sys.stderr)


if __name__ == "__main__":
    main()
