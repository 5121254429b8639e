"""Reads houses, and the folder `centres`; writes a centre and what its mean needs."""

import sys


def main() -> None:
    for line in sys.stdin:
        fields = line.rstrip("\n").split("\t")
        # TODO: find the nearest of the centres, which you read before this loop.
        raise NotImplementedError(f"nothing is done yet with {fields}")


if __name__ == "__main__":
    main()
