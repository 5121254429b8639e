#!/usr/bin/env bash
# Minimum spanning forest: a→b→weight. For the options, run this with --help.
source "$(dirname "$0")/lib.sh"
job mst "$@"
source "$(dirname "$0")/blocks.sh"

one_block "--weighted $GRAPH_OPTIONS $MEMORY_OPTIONS" "mst_blocks_reduce $MEMORY_OPTIONS"
if [[ $fits ]]; then
  result block
  exit
fi

# The edges of a tree or of a part reach one reducer, in the order of their weights and names.
lightest_first=(
  -D stream.num.map.output.key.fields=4
  -D 'mapreduce.partition.keypartitioner.options=-k1,1'
  -partitioner org.apache.hadoop.mapred.lib.KeyFieldBasedPartitioner
)

step -input input -output "$this" -numReduceTasks 0 -mapper "mst_start_map --weighted $GRAPH_OPTIONS"

# Borůvka's step makes the trees fewer, and filtering makes the edges fewer.
chosen=()
while next_round; do
  step -input "$last" -output "$this-joined" "${lightest_first[@]}" \
    -mapper boruvka_map -reducer "boruvka_reduce --round $round"
  step -input "$this-joined" -output "$this-renamed" "${in_order[@]}" -mapper cat -reducer rename_reduce
  size=$(counter_options "$this-joined" nodes edges 'name bytes')
  step -input "$this-renamed" -output "$this" "${lightest_first[@]}" \
    -mapper "filter_map $size $MEMORY_OPTIONS" -reducer filter_reduce
  discard "$last" "$this-joined"
  chosen+=(-input "$this-renamed")
  left=$(counter "$this" 'edges left')
  ((left > 0)) || break
done

step "${chosen[@]}" -input "$this" -output forest "${in_order[@]}" -mapper mst_result_map
result forest
