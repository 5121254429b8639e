#!/usr/bin/env bash
# Connected components: node→smallest node of its component. For the options, run this with --help.
source "$(dirname "$0")/lib.sh"
job components "$@"
source "$(dirname "$0")/blocks.sh"

# A graph that is larger than one block goes on to the rounds, whose mappers keep only a forest.
if [[ $METHOD == blocks ]]; then
  one_block "$GRAPH_OPTIONS $MEMORY_OPTIONS" "components_blocks_reduce $MEMORY_OPTIONS"
  if [[ $fits ]]; then
    result block
    exit
  fi
fi

# Each node's neighbours reach one reducer, the smallest first.
step -input input -output "$this" "${in_order[@]}" \
  -mapper "components_map $GRAPH_OPTIONS $COMBINE_OPTIONS $MEMORY_OPTIONS" -reducer largestar_reduce
unsettled=$(counter "$this" unsettled)

while [[ $unsettled -gt 0 || $DRY_RUN ]] && next_round; do
  step -input "$last" -output "$this-small" "${in_order[@]}" -mapper cat -reducer smallstar_reduce
  step -input "$this-small" -output "$this" "${in_order[@]}" \
    -mapper "largestar_map $COMBINE_OPTIONS $MEMORY_OPTIONS" -reducer largestar_reduce
  discard "$last" "$this-small"
  unsettled=$(counter "$this" unsettled)
done

step -input "$this" -output components -mapper labels_map
result components
