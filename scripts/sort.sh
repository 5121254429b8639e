#!/usr/bin/env bash
# A table's rows in one order across all parts. For the options, run this with --help.
source "$(dirname "$0")/lib.sh"
job sort "$@"

# The whole line is the key, and its first field names the reducer. Without keyonlytext, Hadoop
# would add a TAB to a row of one cell.
sort_step() {
  step -input input -output sorted \
    -D stream.num.map.output.key.fields=1000000 \
    -D stream.reduce.output=keyonlytext \
    -D mapreduce.partition.keypartitioner.options=-k1,1 \
    -partitioner org.apache.hadoop.mapred.lib.KeyFieldBasedPartitioner \
    -reducer "sort_reduce ${TOP:+--top $TOP}" "$@"
}

mapper="sort_map $ORDER_OPTIONS"
[[ -z $TOP ]] || mapper="firsts_map $ORDER_OPTIONS --top $TOP --combine-memory $COMBINE_MEMORY"

if [[ $TOP && -z $PER ]]; then
  sort_step -mapper "$mapper" -numReduceTasks 1
else
  step -input input -output sample -numReduceTasks 0 -D stream.map.output=keyonlytext \
    -mapper "sample_map $ORDER_OPTIONS --every $SAMPLE_EVERY"
  sort_step -mapper "$mapper --sample sample" -files sample#sample
fi
TOP='' result sorted
