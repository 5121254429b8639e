"""Reads a word, an id and tf, sorted by word only; writes each word with its weights."""

import sys


def main() -> None:
    documents = int(sys.argv[1])
    for line in sys.stdin:
        fields = line.rstrip("\n").split("\t")
        # TODO: collect a word's recipes, and emit them in order when the word changes.
        raise NotImplementedError(f"nothing is done yet with {fields} of {documents}")


if __name__ == "__main__":
    main()
