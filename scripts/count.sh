#!/usr/bin/env bash
# The rows of each key: key→rows. For the options, run this with --help.
source "$(dirname "$0")/lib.sh"
job count "$@"

# The key may have several fields. Partitioning by the first keeps the merged result in order.
sum="wc_reduce --key-fields $KEY_FIELDS"
step -input input -output counts \
  -D stream.num.map.output.key.fields="$KEY_FIELDS" \
  -D stream.num.reduce.output.key.fields="$KEY_FIELDS" \
  -D mapreduce.partition.keypartitioner.options=-k1,1 \
  -partitioner org.apache.hadoop.mapred.lib.KeyFieldBasedPartitioner \
  -mapper "count_map $COMBINE_OPTIONS" ${COMBINER:+-combiner "$sum"} -reducer "$sum"
result counts
