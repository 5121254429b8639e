#!/usr/bin/env bash
# Shortest paths: node→distance from the source. For the options, run this with --help.
source "$(dirname "$0")/lib.sh"
job sssp "$@"

if [[ $METHOD == blocks ]]; then
  source "$(dirname "$0")/regions.sh"
  search_in_blocks sssp_blocks_reduce --weighted
  exit
fi

step -input input -output "$this" \
  -mapper "adjacency_map --weighted --no-negative $GRAPH_OPTIONS $MEMORY_OPTIONS" \
  -reducer "adjacency_reduce --weighted"

while next_round; do
  step -input "$last" -output "$this" \
    -mapper "sssp_map $START_OPTIONS $ANSWER_OPTIONS $COMBINE_OPTIONS" \
    -reducer sssp_reduce
  discard "$last"
  changed=$(counter "$this" changed)
  ((changed > 0)) || break
done

step -input "$this" -output distances -mapper "distances_map $ANSWER_OPTIONS"
result distances
