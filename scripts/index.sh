#!/usr/bin/env bash
# Inverted index: term→doc:tf doc:tf … For the options, run this with --help.
source "$(dirname "$0")/lib.sh"
job index "$@"

# Checks that each id names one document, and lists the lengths that a stored index ranks by.
step -input input -output documents -numReduceTasks 1 \
  -mapper "documents_map ${STORED:+--lengths $TEXT_OPTIONS} ${STORE_TEXT:+--store-text}" \
  -reducer documents_reduce

case $METHOD in
  value-to-key)
    # Sort by term and document, but partition by the term alone.
    step -input input -output postings \
      -D stream.num.map.output.key.fields=2 \
      -D mapreduce.partition.keypartitioner.options=-k1,1 \
      -partitioner org.apache.hadoop.mapred.lib.KeyFieldBasedPartitioner \
      -mapper "index_map $TEXT_OPTIONS $POSTING_OPTIONS $COMBINE_OPTIONS" \
      -reducer index_reduce
    ;;
  buffered)
    step -input input -output postings \
      -mapper "index_buffered_map $TEXT_OPTIONS $POSTING_OPTIONS" \
      -reducer index_buffered_reduce
    ;;
esac
result postings
