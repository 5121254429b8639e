"""Holds and sorts a word's postings, whose number is n."""

import math
import sys
from itertools import groupby


def main() -> None:
    documents = int(sys.argv[1])
    records = (line.rstrip("\n").split("\t") for line in sys.stdin)
    for word, group in groupby(records, lambda record: record[0]):
        postings = sorted((recipe, int(tf)) for _, recipe, tf in group)
        idf = math.log(documents / len(postings))
        print(word, " ".join(f"{recipe}:{tf * idf}" for recipe, tf in postings), sep="\t")


if __name__ == "__main__":
    main()
