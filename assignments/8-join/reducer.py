"""Reads records, sorted by member and tag; writes loan, name and book."""

import sys


def main() -> None:
    for line in sys.stdin:
        fields = line.rstrip("\n").split("\t")
        # TODO: remember a member's name, and give it to that member's loans.
        raise NotImplementedError(f"nothing is done yet with {fields}")


if __name__ == "__main__":
    main()
