"""Gives each of the N pages the rank 1/N, and counts the rank of the dangling ones."""

import sys


def main() -> None:
    rank = 1 / int(sys.argv[1])
    for line in sys.stdin:
        page, links = line.split()
        print(page, rank, links, sep="\t")
        if links == "-":
            print(f"reporter:counter:mrp,dangling,{round(rank * 1e9)}", file=sys.stderr)


if __name__ == "__main__":
    main()
