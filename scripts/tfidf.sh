#!/usr/bin/env bash
# TF-IDF: term→doc→weight. For the options, run this with --help.
source "$(dirname "$0")/lib.sh"
job tfidf "$@"

# A step that sorts by term and document, but partitions by the term alone.
step_by_term() {
  step -D stream.num.map.output.key.fields=2 \
    -D mapreduce.partition.keypartitioner.options=-k1,1 \
    -partitioner org.apache.hadoop.mapred.lib.KeyFieldBasedPartitioner "$@"
}

case $METHOD in
  three-jobs)
    step -input input -output tf -D stream.num.map.output.key.fields=2 \
      -mapper "tfidf_tf_map $TEXT_OPTIONS" -reducer tfidf_tf_reduce
    documents=$(counter_options tf documents)

    step_by_term -input tf -output df -mapper tfidf_df_map -reducer tfidf_df_reduce
    discard tf

    step_by_term -input df -output weights \
      -mapper "tfidf_weight_map $documents $LOG_OPTIONS" -reducer tfidf_weight_reduce
    ;;
  fused)
    step -input input -output documents -mapper documents_map -reducer documents_reduce
    documents=$(counter_options documents documents)

    step_by_term -input input -output weights \
      -mapper "tfidf_map $TEXT_OPTIONS $COMBINE_OPTIONS" \
      -reducer "tfidf_reduce $documents $LOG_OPTIONS"
    ;;
esac
result weights
