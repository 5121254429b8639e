# shellcheck shell=bash disable=SC2034 # the variables are for the caller
# What the scripts of graph jobs share for --method blocks. See docs/blocks.md.

# Records with the same first field reach one reducer, in the order of their second.
in_order=(
  -D stream.num.map.output.key.fields=2
  -D 'mapreduce.partition.keypartitioner.options=-k1,1'
  -partitioner org.apache.hadoop.mapred.lib.KeyFieldBasedPartitioner
)

# one_block MAPPER_OPTIONS REDUCER [FLAGS...]: the step `block`, in which one reducer gets the whole
# graph. $fits is empty if the graph is too large for that.
one_block() {
  local too_large
  [[ -z $DRY_RUN ]] || echo '# One block only. If this step counts "too large", it has no result, and the job needs more steps.'
  step -input input -output block -numReduceTasks 1 -mapper "blocks_map $1" -reducer "$2" "${@:3}"
  too_large=$(counter block 'too large')
  fits=''
  ((too_large > 0)) || fits=true
}
