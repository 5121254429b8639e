#!/usr/bin/env bash
# PageRank: node→rank. For the options, run this with --help.
source "$(dirname "$0")/lib.sh"
job pagerank "$@"

# All the mass, in the units that records and counters hold.
ONE=1000000000000000000

one_pass() {
  sent=$(counter "$last" 'mass to send')
  step -input "$last" -output "$this" \
    -mapper "pagerank_map $COMBINE_OPTIONS" \
    ${COMBINER:+-combiner pagerank_combine} \
    -reducer "pagerank_reduce $jump --lost $((ONE - sent))"
  discard "$last"
}

two_pass() {
  step -input "$last" -output "$this-sums" \
    -mapper "pagerank_map $COMBINE_OPTIONS" \
    ${COMBINER:+-combiner pagerank_combine} \
    -reducer pagerank_sum_reduce
  sent=$(counter "$this-sums" 'mass sent')
  step -input "$this-sums" -output "$this" -numReduceTasks 0 \
    -mapper "pagerank_jump_map $jump --lost $((ONE - sent))"
  discard "$last" "$this-sums"
}

# Sets $unrest to 0 if the stopping rule is met.
measure() {
  if [[ $ITERATIONS ]]; then
    unrest=$((ITERATIONS - round))
  elif [[ $UNTIL_STABLE ]]; then
    step -input "$this" ${leaders:+-input "$leaders"} -output "$this-leaders" -numReduceTasks 1 \
      -mapper "leaders_map --top $UNTIL_STABLE" \
      -reducer "leaders_reduce --top $UNTIL_STABLE"
    [[ -z $leaders ]] || discard "$leaders"
    leaders=$this-leaders
    unrest=$(counter "$leaders" moved)
  else
    change=$(counter "$this" change)
    unrest=$((change >= TOLERANCE))
  fi
}

step -input input -output graph \
  -mapper "adjacency_map $GRAPH_OPTIONS $MEMORY_OPTIONS" -reducer adjacency_reduce
nodes=$(counter graph nodes)
if ((nodes + SEEDS == 0)) && [[ -z $DRY_RUN ]]; then
  result graph
  exit
fi
jump="$SURFER_OPTIONS --nodes $((SEEDS ? SEEDS : nodes))"
step -input graph -output "$this" \
  -mapper "pagerank_start_map $TELEPORT_OPTIONS" \
  -reducer "pagerank_reduce $jump --lost $ONE"
discard graph

leaders='' unrest=${ITERATIONS:-1}
while ((unrest)) && next_round; do
  "${METHOD/-/_}"
  # Rounding holds back less than two units a node, which the next round gives out again.
  mass=$(counter "$this" mass)
  ((ONE - mass <= 2 * nodes && mass <= ONE)) || fail "the ranks of $this sum to ${mass}e-18, not 1"
  measure
done

step -input "$this" -output ranks -mapper ranks_map
result ranks
