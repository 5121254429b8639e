#!/bin/sh
# Checks the programs in the current folder as rubric.toml says. Options go to `mrp check`.
exec mrp check --assignment "$(dirname "$0")" "$@"
