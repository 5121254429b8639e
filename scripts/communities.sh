#!/usr/bin/env bash
# Communities by label propagation: node→label. For the options, run this with --help.
source "$(dirname "$0")/lib.sh"
job communities "$@"
source "$(dirname "$0")/blocks.sh"

one_block "$GRAPH_OPTIONS $MEMORY_OPTIONS" "communities_blocks_reduce $ITERATION_OPTIONS $MEMORY_OPTIONS"
if [[ $fits ]]; then
  result block
  exit
fi

# vote INPUT OUTPUT: every node takes the label that most of its neighbours have.
vote() { step -input "$1" -output "$2" "${in_order[@]}" -mapper votes_map -reducer votes_reduce; }

step -input input -output "$this" "${in_order[@]}" -mapper "ends_map $GRAPH_OPTIONS" -reducer voters_reduce

changed=1
while ((changed > 0 && round < ITERATIONS)) && next_round; do
  vote "$last" "$this"
  discard "$last"
  changed=$(counter "$this" changed)
done

# A vote counts the edges within the communities that it starts from, and the modularity needs that.
if ((changed > 0)); then
  vote "$this" recount
  discard recount
fi

step -input "$this" -output members -mapper members_map -reducer members_reduce
step -input members -output communities -mapper cat
result communities
