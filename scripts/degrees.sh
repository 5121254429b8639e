#!/usr/bin/env bash
# The degree distribution: degree→nodes. For the options, run this with --help.
source "$(dirname "$0")/lib.sh"
job degrees "$@"
source "$(dirname "$0")/blocks.sh"

if [[ $METHOD == blocks ]]; then
  one_block "--tell-direction $GRAPH_OPTIONS $MEMORY_OPTIONS" \
    "degrees_blocks_reduce $DIRECTION_OPTIONS ${PER_NODE:+--per-node} $MEMORY_OPTIONS"
  if [[ $fits ]]; then
    result block
    exit
  fi
fi

step -input input -output adjacency \
  -mapper "adjacency_map $GRAPH_OPTIONS $MEMORY_OPTIONS" \
  -reducer adjacency_reduce

# A file can itself say that its edges lead both ways, as a symmetric matrix does.
one_way=$(counter adjacency "one-way edges read")
edges=$(counter adjacency edges)
if ((edges > 0 && one_way == 0)); then UNDIRECTED=true; fi

step -input adjacency -output degrees \
  -mapper "degree_map $DIRECTION_OPTIONS ${UNDIRECTED:+--undirected} $COMBINE_OPTIONS" \
  ${COMBINER:+-combiner wc_reduce} \
  -reducer wc_reduce
discard adjacency

if [[ $PER_NODE ]]; then
  result degrees
else
  # m edges give at most about 2√m different degrees, and one reducer keeps them in order.
  step -input degrees -output distribution -numReduceTasks 1 \
    -mapper "histogram_map $COMBINE_OPTIONS" \
    ${COMBINER:+-combiner wc_reduce} \
    -reducer histogram_reduce
  result distribution
fi
