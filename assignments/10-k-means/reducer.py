"""Reads records, sorted by centre; writes centre, x and y, and the counter `moved`."""

import sys


def main() -> None:
    for line in sys.stdin:
        fields = line.rstrip("\n").split("\t")
        # TODO: find each centre's new place, and compare it with the one in `centres`.
        raise NotImplementedError(f"nothing is done yet with {fields}")


if __name__ == "__main__":
    main()
