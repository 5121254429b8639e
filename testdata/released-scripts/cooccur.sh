#!/usr/bin/env bash
# Co-occurrence: a→b→count. For the options, run this with --help.
source "$(dirname "$0")/lib.sh"
job cooccur "$@"

map_options="$NEIGHBOUR_OPTIONS $TEXT_OPTIONS $COMBINE_OPTIONS"

case $METHOD in
  pairs)
    # Hadoop cuts a combiner's lines by the reducer's rule, so that needs the wide key too.
    step -input input -output counts \
      -D stream.num.map.output.key.fields=2 \
      -D stream.num.reduce.output.key.fields=2 \
      -D mapreduce.partition.keypartitioner.options=-k1,1 \
      -partitioner org.apache.hadoop.mapred.lib.KeyFieldBasedPartitioner \
      -mapper "pairs_map $map_options" \
      ${COMBINER:+-combiner pairs_reduce} \
      -reducer "pairs_reduce $PAIR_FILTER"
    ;;
  stripes)
    step -input input -output counts \
      -mapper "stripes_map $map_options" \
      ${COMBINER:+-combiner stripes_combine} \
      -reducer "stripes_reduce $PAIR_FILTER"
    ;;
esac
result counts
