"""Adds up the houses of each centre, and emits the sums and the count at the end."""

import math
import sys
from pathlib import Path


def read_centres() -> dict[str, tuple[float, float]]:
    lines = [line for part in Path("centres").glob("part-*") for line in part.open()]
    return {name: (float(x), float(y)) for name, x, y in map(str.split, lines)}


def main() -> None:
    centres = read_centres()
    totals: dict[str, tuple[int, int, int]] = {}
    for line in sys.stdin:
        _house, x, y = map(int, line.split())
        _, nearest = min((math.dist((x, y), place), name) for name, place in centres.items())
        sum_x, sum_y, count = totals.get(nearest, (0, 0, 0))
        totals[nearest] = (sum_x + x, sum_y + y, count + 1)
    for name, (sum_x, sum_y, count) in totals.items():
        print(name, sum_x, sum_y, count, sep="\t")


if __name__ == "__main__":
    main()
