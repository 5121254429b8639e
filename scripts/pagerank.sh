#!/usr/bin/env bash
# PageRank: node→rank. For the options, run this with --help.
source "$(dirname "$0")/lib.sh"
job pagerank "$@"

# The round before has already counted the mass that the links will carry.
one_pass() {
  sent=$(counter_options "$last" 'mass to send')
  step -input "$last" -output "$this" \
    -mapper "pagerank_map $COMBINE_OPTIONS" \
    ${COMBINER:+-combiner pagerank_combine} \
    -reducer "pagerank_reduce $jump $sent"
  discard "$last"
}

two_pass() {
  step -input "$last" -output "$this-sums" \
    -mapper "pagerank_map $COMBINE_OPTIONS" \
    ${COMBINER:+-combiner pagerank_combine} \
    -reducer pagerank_sum_reduce
  sent=$(counter_options "$this-sums" 'mass sent')
  step -input "$this-sums" -output "$this" -numReduceTasks 0 -mapper "pagerank_jump_map $jump $sent"
  discard "$last" "$this-sums"
}

# The input of every round is the same packed links. The ranks come as a side file.
in_blocks() {
  sent=$(counter_options "$counted" 'mass to send')
  step -input links -output "$this" -files "step:$last#ranks" \
    -mapper "pagerank_pages_map --ranks ranks $MEMORY_OPTIONS" \
    -reducer "pagerank_pages_reduce --ranks ranks $jump $sent"
  discard "$last"
  counted=$this
}

# Each page gets a block and a number. The links learn their targets' numbers, then their sources'.
cut_into_blocks() {
  size=$(counter_options graph nodes edges 'name bytes')
  step -input start -output numbered \
    -mapper "pages_cut_map $size $MEMORY_OPTIONS" \
    -reducer "pages_number_reduce $size $MEMORY_OPTIONS"
  discard start
  step -input numbered -output links \
    -D stream.num.map.output.key.fields=2 \
    -D mapreduce.partition.keypartitioner.options=-k1,1 \
    -partitioner org.apache.hadoop.mapred.lib.KeyFieldBasedPartitioner \
    -mapper cat -reducer pages_links_reduce
  step -input numbered -output "$this" -numReduceTasks 0 -mapper 'sed -n /^[0-9]*.pages/p'
  counted=start
}

# Sets $named to a step that has this round's pages by name.
name_pages() {
  [[ $METHOD == blocks ]] || { named=$this && return; }
  [[ $named != "$this-named" ]] || return 0
  [[ -z $named ]] || discard "$named"
  named=$this-named
  step -input numbered -output "$named" -numReduceTasks 0 -files "step:$this#ranks" \
    -mapper 'pages_names_map --ranks ranks'
}

# one_block OUTPUT [OPTION]: all the rounds in one reducer, if it can hold the graph.
one_block() {
  local rules="$SURFER_OPTIONS $TELEPORT_OPTIONS $STOP_OPTIONS ${MAX_ROUNDS:+--max-rounds=$MAX_ROUNDS}"
  step -input input -output "$1" -numReduceTasks 1 \
    -mapper "blocks_map $GRAPH_OPTIONS $MEMORY_OPTIONS" \
    -reducer "pagerank_blocks_reduce $rules $MEMORY_OPTIONS ${2-}"
}

start=$this
if [[ $METHOD == blocks ]]; then
  one_block block
  too_large=$(counter block 'too large')
  if ((too_large == 0)); then
    unfinished=$(counter block 'not converged')
    ((unfinished == 0)) || fail "not converged after round $MAX_ROUNDS, so there is no result; raise --max-rounds"
    # Hadoop allows too few counters to give each round one.
    [[ -z $CHART ]] || one_block changes --changes
    result block
    exit
  fi
  start=start
fi

step -input input -output graph \
  -mapper "adjacency_map $GRAPH_OPTIONS $MEMORY_OPTIONS" -reducer adjacency_reduce

# A jump lands on any node, or on the $SEEDS nodes of --teleport.
nodes=$(counter_options graph nodes)
[[ -z $SEEDS ]] || nodes=--nodes=$SEEDS
if [[ $nodes = --nodes=0 ]]; then
  result graph
  exit
fi
jump="$SURFER_OPTIONS $nodes"

step -input graph -output "$start" \
  -mapper "pagerank_start_map $TELEPORT_OPTIONS" -reducer "pagerank_reduce $jump --mass-sent=0"
discard graph
[[ $METHOD != blocks ]] || cut_into_blocks

leaders='' named=''
while [[ $round != "$ITERATIONS" ]] && next_round; do
  case $METHOD in
    one-pass) one_pass ;;
    two-pass) two_pass ;;
    blocks) in_blocks ;;
  esac
  if [[ $UNTIL_STABLE ]]; then
    name_pages
    step -input "$named" ${leaders:+-input "$leaders"} -output "$this-leaders" -numReduceTasks 1 \
      -mapper "leaders_map --top $UNTIL_STABLE" \
      -reducer "leaders_reduce --top $UNTIL_STABLE"
    [[ -z $leaders ]] || discard "$leaders"
    leaders=$this-leaders
    moved=$(counter "$leaders" moved)
    ((moved > 0)) || break
  elif [[ -z $ITERATIONS ]]; then
    change=$(counter "$this" change)
    ((change >= TOLERANCE)) || break
  fi
done

name_pages
step -input "$named" -output ranks -mapper ranks_map
result ranks
