"""Adds up the counts of each word and recipe, so it can be the combiner too."""

import sys
from itertools import groupby


def main() -> None:
    records = (line.rstrip("\n").split("\t") for line in sys.stdin)
    for key, group in groupby(records, lambda record: record[:2]):
        print(*key, sum(int(count) for _, _, count in group), sep="\t")


if __name__ == "__main__":
    main()
