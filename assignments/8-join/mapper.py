"""Reads members or loans; writes a member's number, a tag and the other fields."""

import os
import sys


def main() -> None:
    table = os.path.basename(os.environ["mapreduce_map_input_file"])
    for line in sys.stdin:
        fields = line.rstrip("\n").split("\t")
        # TODO: emit the record under the member's number, with a tag for its table.
        raise NotImplementedError(f"nothing is done yet with {fields} of {table}")


if __name__ == "__main__":
    main()
