#!/usr/bin/env bash
# Two tables joined on a key: key→left cells→right cells. For the options, run this with --help.
source "$(dirname "$0")/lib.sh"
job join "$@"

# The shuffle sorts by the key and the side's tag, but partitions by the key alone. Without
# keyonlytext, Hadoop would add a TAB to a row of one cell.
reduce_side() {
  step -input input -output joined \
    -D stream.num.map.output.key.fields=$((KEY_FIELDS + 1)) \
    -D stream.reduce.output=keyonlytext \
    -D mapreduce.partition.keypartitioner.options="-k1,$KEY_FIELDS" \
    -partitioner org.apache.hadoop.mapred.lib.KeyFieldBasedPartitioner \
    -reducer "join_reduce $JOIN_OPTIONS --key-fields $KEY_FIELDS" "$@"
}

case $METHOD in
  reduce-side)
    reduce_side -mapper join_map
    ;;
  bloom)
    step -input input -output filter -mapper "bloom_map $FILTER_OPTIONS" -reducer bloom_reduce
    reduce_side -mapper "join_map $FILTER_OPTIONS --filter filter" -files filter#filter
    ;;
  replicated)
    # mrp ships one side as the file mrp-replica, and the input is the other side.
    step -input input -output joined -numReduceTasks 0 -D stream.map.output=keyonlytext \
      -mapper "replicated_map $JOIN_OPTIONS --replica mrp-replica"
    ;;
esac
result joined
