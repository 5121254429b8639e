"""Adds up a page's shares, and takes its own record wherever it comes."""

import sys
from itertools import groupby


def count(name: str, amount: float) -> None:
    print(f"reporter:counter:mrp,{name},{round(amount * 1e9)}", file=sys.stderr)


def main() -> None:
    pages, dangling = int(sys.argv[1]), int(sys.argv[2]) / 1e9
    records = (line.rstrip("\n").split("\t") for line in sys.stdin)
    for page, group in groupby(records, lambda record: record[0]):
        received, old_rank, links = 0.0, 0.0, "-"
        for _, number, *rest in group:
            if rest:
                old_rank, links = float(number), rest[0]
            else:
                received += float(number)
        rank = 0.15 / pages + 0.85 * (dangling / pages + received)
        print(page, rank, links, sep="\t")
        count("change", abs(rank - old_rank))
        if links == "-":
            count("dangling", rank)


if __name__ == "__main__":
    main()
