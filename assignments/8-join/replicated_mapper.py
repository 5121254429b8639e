"""Reads loans, and the file members.txt; writes loan, name and book."""

import sys


def main() -> None:
    for line in sys.stdin:
        fields = line.rstrip("\n").split("\t")
        # TODO: look the member up in a dictionary, which you fill before this loop.
        raise NotImplementedError(f"nothing is done yet with {fields}")


if __name__ == "__main__":
    main()
