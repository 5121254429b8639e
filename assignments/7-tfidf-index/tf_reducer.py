"""Reads counts, sorted by word and id; writes a word, an id and their total."""

import sys


def main() -> None:
    for line in sys.stdin:
        fields = line.rstrip("\n").split("\t")
        # TODO: add up the counts of each word and id. This is the combiner too.
        raise NotImplementedError(f"nothing is done yet with {fields}")


if __name__ == "__main__":
    main()
