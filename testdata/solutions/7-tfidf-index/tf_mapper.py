"""Emits each word of each recipe, and counts the recipes."""

import sys


def main() -> None:
    for line in sys.stdin:
        recipe, *words = line.split()
        print("reporter:counter:mrp,documents,1", file=sys.stderr)
        for word in words:
            print(word, recipe, 1, sep="\t")


if __name__ == "__main__":
    main()
