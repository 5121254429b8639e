"""Reads pages; writes a page, a TAB, and either its own record or a share of a rank."""

import sys


def main() -> None:
    for line in sys.stdin:
        fields = line.rstrip("\n").split("\t")
        # TODO: pass the page along, and send each of its links a share.
        raise NotImplementedError(f"nothing is done yet with {fields}")


if __name__ == "__main__":
    main()
