"""Holds all members, and looks up the one of each loan."""

import sys


def main() -> None:
    with open("members.txt", encoding="utf-8") as members:
        names = {member: name for member, name, _ in (line.split("\t") for line in members)}
    for line in sys.stdin:
        loan, member, book = line.rstrip("\n").split("\t")
        print(loan, names.get(member, "?"), book, sep="\t")


if __name__ == "__main__":
    main()
