#!/usr/bin/env bash
# Breadth-first search: node→hops from the source. For the options, run this with --help.
source "$(dirname "$0")/lib.sh"
job bfs "$@"

if [[ $METHOD == blocks ]]; then
  source "$(dirname "$0")/regions.sh"
  search_in_blocks bfs_blocks_reduce
  exit
fi

step -input input -output "$this" \
  -mapper "adjacency_map $GRAPH_OPTIONS $MEMORY_OPTIONS" -reducer adjacency_reduce

while next_round; do
  step -input "$last" -output "$this" \
    -mapper "bfs_map $START_OPTIONS $ANSWER_OPTIONS $COMBINE_OPTIONS" \
    -reducer "bfs_reduce $ANSWER_OPTIONS"
  discard "$last"
  changed=$(counter "$this" changed)
  ((changed > 0)) || break
  if [[ $TARGET ]]; then
    reached=$(counter "$this" 'target reached')
    ((reached == 0)) || break
  fi
done

step -input "$this" -output distances -mapper "distances_map $ANSWER_OPTIONS"
result distances
