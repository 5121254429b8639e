#!/usr/bin/env bash
# Each different row, once. For the options, run this with --help.
source "$(dirname "$0")/lib.sh"
job distinct "$@"

# Without keyonlytext, Hadoop would add a TAB to a row of one cell.
step -input input -output rows \
  -D stream.num.map.output.key.fields="$KEY_FIELDS" \
  -D stream.reduce.output=keyonlytext \
  -D mapreduce.partition.keypartitioner.options=-k1,1 \
  -partitioner org.apache.hadoop.mapred.lib.KeyFieldBasedPartitioner \
  -mapper "count_map $COMBINE_OPTIONS" -reducer "distinct_reduce --key-fields $KEY_FIELDS"
result rows
