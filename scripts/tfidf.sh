#!/usr/bin/env bash
# TF-IDF: term→doc→weight. For the options, run this with --help.
source "$(dirname "$0")/lib.sh"
job tfidf "$@"

# A step that sorts by two fields, such as term and document, but partitions by the first alone.
step_by_first() {
  step -D stream.num.map.output.key.fields=2 \
    -D mapreduce.partition.keypartitioner.options=-k1,1 \
    -partitioner org.apache.hadoop.mapred.lib.KeyFieldBasedPartitioner "$@"
}

# A norm needs all the weights of a document, so it is found after them.
stats=$STAT_OPTIONS
[[ $STAT != *norm* ]] || stats=--stat=tf,idf

case $METHOD in
  three-jobs)
    step -input input -output tf -D stream.num.map.output.key.fields=2 \
      -mapper "tfidf_tf_map $TEXT_OPTIONS" -reducer tfidf_tf_reduce
    documents=$(counter_options tf documents)

    step_by_first -input tf -output df -mapper tfidf_df_map -reducer tfidf_df_reduce
    discard tf

    step_by_first -input df -output weights \
      -mapper "tfidf_weight_map $documents $LOG_OPTIONS $stats" -reducer tfidf_weight_reduce
    ;;
  fused)
    step -input input -output documents -mapper documents_map -reducer documents_reduce
    documents=$(counter_options documents documents)

    step_by_first -input input -output weights \
      -mapper "tfidf_map $TEXT_OPTIONS $COMBINE_OPTIONS" \
      -reducer "tfidf_reduce $documents $LOG_OPTIONS $stats"
    ;;
esac

if [[ $STAT == *norm* ]]; then
  step_by_first -input weights -output norms \
    -mapper tfidf_norm_map -reducer "tfidf_norm_reduce $STAT_OPTIONS"
  discard weights
  step_by_first -input norms -output statistics -mapper cat -reducer tfidf_weight_reduce
  result statistics
else
  result weights
fi
