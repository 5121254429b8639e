"""Tags a member with 0 and a loan with 1, so that the member sorts first."""

import os
import sys


def main() -> None:
    table = os.path.basename(os.environ["mapreduce_map_input_file"])
    for line in sys.stdin:
        if table == "members.txt":
            member, name, _town = line.rstrip("\n").split("\t")
            print(member, 0, name, sep="\t")
        else:
            loan, member, book = line.rstrip("\n").split("\t")
            print(member, 1, loan, book, sep="\t")


if __name__ == "__main__":
    main()
