"""Passes each page along, and shares its rank among its links."""

import sys


def main() -> None:
    for line in sys.stdin:
        page, rank, links = line.split()
        print(page, rank, links, sep="\t")
        if links != "-":
            targets = links.split(",")
            for target in targets:
                print(target, float(rank) / len(targets), sep="\t")


if __name__ == "__main__":
    main()
