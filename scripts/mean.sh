#!/usr/bin/env bash
# The mean of each key: key→mean. For the options, run this with --help.
source "$(dirname "$0")/lib.sh"
job mean "$@"

# step_sorted_by FIELDS FLAGS...: partitioning by the first field keeps the merged result in order.
step_sorted_by() {
  step -input input -output means -D stream.num.map.output.key.fields="$1" \
    -D mapreduce.partition.keypartitioner.options=-k1,1 \
    -partitioner org.apache.hadoop.mapred.lib.KeyFieldBasedPartitioner "${@:2}"
}

mapping="$COLUMN_OPTIONS $MEAN_OPTIONS $COMBINE_OPTIONS"
reducing="$MEAN_OPTIONS --key-fields $KEY_FIELDS"
if [[ $NEEDS_ALL_VALUES ]]; then
  # The value is part of the key, so the values arrive in order.
  step_sorted_by $((KEY_FIELDS + 1)) -mapper "stats_map $mapping" -reducer "stats_reduce $reducing"
elif ((KEY_FIELDS > 1)); then
  step_sorted_by "$KEY_FIELDS" -mapper "mean_map $mapping" \
    -D stream.num.reduce.output.key.fields="$KEY_FIELDS" \
    ${COMBINER:+-combiner "mean_combine $reducing"} -reducer "mean_reduce $reducing"
else
  step -input input -output means -mapper "mean_map $mapping" \
    ${COMBINER:+-combiner "mean_combine $MEAN_OPTIONS"} -reducer "mean_reduce $MEAN_OPTIONS"
fi
result means
