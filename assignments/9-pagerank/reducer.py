"""Reads records, sorted by page only; writes page, rank and links, and two counters."""

import sys


def main() -> None:
    pages, dangling = int(sys.argv[1]), int(sys.argv[2]) / 1e9
    for line in sys.stdin:
        fields = line.rstrip("\n").split("\t")
        # TODO: add up a page's shares. When the page changes, emit it with its new rank,
        # and add to the counters `change` and `dangling`.
        raise NotImplementedError(f"nothing is done yet with {fields}, {pages}, {dangling}")


if __name__ == "__main__":
    main()
