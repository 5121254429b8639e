"""Reads recipes; writes a word, an id and a count, and counts the recipes."""

import sys


def main() -> None:
    for line in sys.stdin:
        fields = line.rstrip("\n").split("\t")
        # TODO: add 1 to the counter `documents`, and emit the words.
        raise NotImplementedError(f"nothing is done yet with {fields}")


if __name__ == "__main__":
    main()
