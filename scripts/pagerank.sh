#!/usr/bin/env bash
# PageRank: node→rank. For the options, run this with --help.
source "$(dirname "$0")/lib.sh"
job pagerank "$@"

# The round before has already counted the mass that the links will carry.
one_pass() {
  sent=$(counter_options "$last" 'mass to send')
  step -input "$last" -output "$this" \
    -mapper "pagerank_map $COMBINE_OPTIONS" \
    ${COMBINER:+-combiner pagerank_combine} \
    -reducer "pagerank_reduce $jump $sent"
  discard "$last"
}

two_pass() {
  step -input "$last" -output "$this-sums" \
    -mapper "pagerank_map $COMBINE_OPTIONS" \
    ${COMBINER:+-combiner pagerank_combine} \
    -reducer pagerank_sum_reduce
  sent=$(counter_options "$this-sums" 'mass sent')
  step -input "$this-sums" -output "$this" -numReduceTasks 0 -mapper "pagerank_jump_map $jump $sent"
  discard "$last" "$this-sums"
}

start=$this pass=${METHOD/-/_}
if [[ $IN_BLOCKS ]]; then
  source "$(dirname "$0")/pages.sh"
  rank_one_block
  start=start pass=in_blocks
fi

step -input input -output graph \
  -mapper "adjacency_map $GRAPH_OPTIONS $MEMORY_OPTIONS" -reducer adjacency_reduce

# A jump lands on any node, or on the $SEEDS nodes of --teleport.
nodes=$(counter_options graph nodes)
[[ -z $SEEDS ]] || nodes=--nodes=$SEEDS
if [[ $nodes = --nodes=0 ]]; then
  result graph
  exit
fi
jump="$SURFER_OPTIONS $nodes"

step -input graph -output "$start" \
  -mapper "pagerank_start_map $TELEPORT_OPTIONS" -reducer "pagerank_reduce $jump --mass-sent=0"
discard graph
[[ -z $IN_BLOCKS ]] || cut_into_blocks

leaders='' named=''
while [[ $round != "$ITERATIONS" ]] && next_round; do
  "$pass"
  if [[ $UNTIL_STABLE ]]; then
    [[ -z $IN_BLOCKS ]] || name_pages
    step -input "${named:-$this}" ${leaders:+-input "$leaders"} -output "$this-leaders" -numReduceTasks 1 \
      -mapper "leaders_map --top $UNTIL_STABLE" \
      -reducer "leaders_reduce --top $UNTIL_STABLE"
    [[ -z $leaders ]] || discard "$leaders"
    leaders=$this-leaders
    moved=$(counter "$leaders" moved)
    ((moved > 0)) || break
  elif [[ -z $ITERATIONS ]]; then
    change=$(counter "$this" change)
    ((change >= TOLERANCE)) || break
  fi
done

[[ -z $IN_BLOCKS ]] || name_pages
step -input "${named:-$this}" -output ranks -mapper ranks_map
result ranks
