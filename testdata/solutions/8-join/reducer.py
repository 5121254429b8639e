"""Remembers one member's name for the loans that follow it."""

import sys
from itertools import groupby


def main() -> None:
    records = (line.rstrip("\n").split("\t") for line in sys.stdin)
    for _member, group in groupby(records, lambda record: record[0]):
        name = "?"
        for _, tag, *rest in group:
            if tag == "0":
                name = rest[0]
            else:
                loan, book = rest
                print(loan, name, book, sep="\t")


if __name__ == "__main__":
    main()
