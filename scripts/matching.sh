#!/usr/bin/env bash
# Maximum bipartite matching: left→right. For the options, run this with --help.
source "$(dirname "$0")/lib.sh"
job matching "$@"
source "$(dirname "$0")/flows.sh"

solve_or_list '' "matching_blocks_reduce $MEMORY_OPTIONS" --two-sides
if [[ $solved ]]; then
  result "$solved"
  exit
fi

# A matching is a flow in which each right node has one unit, and each left node wants one.
cut_network
push_and_relabel start --two-sides

name_arcs --two-sides
step -input lines -output pairs -mapper cat
result pairs
