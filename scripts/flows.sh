# shellcheck shell=bash disable=SC2154 # lib.sh and blocks.sh set the variables
# maxflow and matching on a graph that is more than one block. See docs/maxflow.md.
source "$(dirname "$0")/regions.sh"

# solve_or_list READING REDUCER ENDS_OPTIONS: $solved names the step in which REDUCER has got the
# whole graph. If it is empty, the graph is too large for that, and each node's arcs are in `links`.
# shellcheck disable=SC2034 # $solved is for the caller
solve_or_list() {
  local reading="$1 $GRAPH_OPTIONS $MEMORY_OPTIONS" count
  one_block "$reading" "$2"
  solved=${fits:+block}
  [[ -z $solved ]] || return 0
  step -input input -output links "${in_order[@]}" \
    -mapper "ends_map $reading ${3-}" -reducer "network_reduce ${TERMINAL_OPTIONS-}"

  # A mapper gives up by the size of its own split, and the result must not depend on the splits.
  count=$(counter links 'millionths of a task')
  ((count <= 1000000)) || return 0
  step -input input -output whole -numReduceTasks 1 -mapper "blocks_map --send-all $reading" -reducer "$2"
  count=$(counter whole 'too large')
  ((count > 0)) || solved=whole
}

# cut_network: from each node's arcs in `links` to each region's arcs in `names`.
cut_network() {
  local blocks
  tally=$(counter_options links 'capacity bound')
  step -input links -output clusters-0 \
    -mapper "network_sizes_map $tally $MEMORY_OPTIONS" -reducer "clusters_reduce $MEMORY_OPTIONS"
  blocks=$(counter_options clusters-0 'most blocks')
  discharge="flow_reduce $tally $blocks"
  place_links --weighted

  step -input tails -output names \
    -D stream.num.map.output.key.fields=6 \
    -D mapreduce.partition.keypartitioner.options=-k1,2 \
    -partitioner org.apache.hadoop.mapred.lib.KeyFieldBasedPartitioner \
    -mapper arcs_map -reducer arcs_reduce
  discard tails
}

# push_and_relabel start|return OPTIONS: rounds, until no flow moves and no level changes.
push_and_relabel() {
  local stage=$1 changes inputs
  while next_round; do
    case $stage in
      start) inputs=(-input names) ;;
      return) inputs=(-input names -input "$last") ;;
      continue) inputs=(-input "$last") ;;
    esac
    step "${inputs[@]}" -output "$this" "${in_order[@]}" -mapper cat -reducer "$discharge $2 --stage $stage"
    [[ $stage == start ]] || discard "$last"
    changes=$(counter "$this" changes) stage=continue
    ((changes > 0)) || break
  done
}

# name_arcs OPTIONS: the result's lines in `lines`, in no order.
name_arcs() {
  step -input names -input "$this" -output lines "${in_order[@]}" \
    -mapper cat -reducer "flow_result_reduce $tally $1"
}
