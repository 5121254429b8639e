#!/usr/bin/env bash
# Connected components: node→smallest node of its component. For the options, run this with --help.
source "$(dirname "$0")/lib.sh"
job components "$@"

# A graph that is larger than one block goes on to the rounds, whose mappers keep only a forest.
if [[ $METHOD == blocks ]]; then
  step -input input -output block -numReduceTasks 1 \
    -mapper "blocks_map $GRAPH_OPTIONS $MEMORY_OPTIONS" \
    -reducer "components_blocks_reduce $MEMORY_OPTIONS"
  too_large=$(counter block 'too large')
  if ((too_large == 0)); then
    result block
    exit
  fi
fi

# Each node's neighbours reach one reducer, the smallest first.
by_node=(
  -D stream.num.map.output.key.fields=2
  -D 'mapreduce.partition.keypartitioner.options=-k1,1'
  -partitioner org.apache.hadoop.mapred.lib.KeyFieldBasedPartitioner
)

step -input input -output "$this" "${by_node[@]}" \
  -mapper "components_map $GRAPH_OPTIONS $COMBINE_OPTIONS" -reducer largestar_reduce
unsettled=$(counter "$this" unsettled)

while [[ $unsettled -gt 0 || $DRY_RUN ]] && next_round; do
  step -input "$last" -output "$this-small" "${by_node[@]}" -mapper cat -reducer smallstar_reduce
  step -input "$this-small" -output "$this" "${by_node[@]}" \
    -mapper "largestar_map $COMBINE_OPTIONS" -reducer largestar_reduce
  discard "$last" "$this-small"
  unsettled=$(counter "$this" unsettled)
done

step -input "$this" -output components -mapper labels_map
result components
