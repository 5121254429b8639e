# shellcheck shell=bash disable=SC2034,SC2154 # it shares its variables with pagerank.sh
# PageRank with --method blocks. See docs/blocks.md.
source "$(dirname "$0")/blocks.sh"

# One reducer runs all the rounds. If it can hold the graph, the job ends here.
rank_one_block() {
  local reading="$GRAPH_OPTIONS $MEMORY_OPTIONS" unfinished
  local reducer="pagerank_blocks_reduce $SURFER_OPTIONS $TELEPORT_OPTIONS $STOP_OPTIONS $MEMORY_OPTIONS"
  one_block "$reading" "$reducer ${MAX_ROUNDS:+--max-rounds=$MAX_ROUNDS}"
  [[ $fits ]] || return 0
  unfinished=$(counter block 'not converged')
  ((unfinished == 0)) || fail "not converged after round $MAX_ROUNDS, so there is no result; raise --max-rounds"
  if [[ $CHART ]]; then
    # Hadoop allows too few counters to give each round one.
    step -input input -output changes -numReduceTasks 1 \
      -mapper "blocks_map $reading" -reducer "$reducer --changes"
  fi
  result block
  exit
}

# Each page gets a block and a number. The links learn their targets' numbers, then their sources'.
cut_into_blocks() {
  size=$(counter_options graph nodes edges 'name bytes')
  step -input start -output numbered \
    -mapper "pages_cut_map $size $MEMORY_OPTIONS" \
    -reducer "pages_number_reduce $size $MEMORY_OPTIONS"
  discard start
  step -input numbered -output links "${in_order[@]}" -mapper cat -reducer pages_links_reduce
  step -input numbered -output "$this" -numReduceTasks 0 -mapper 'sed -n /^[0-9]*.pages/p'
  counted=start
}

# The input of every round is the same packed links. The ranks come as a side file.
in_blocks() {
  sent=$(counter_options "$counted" 'mass to send')
  step -input links -output "$this" -files "$last#ranks" \
    -mapper "pagerank_pages_map --ranks ranks $MEMORY_OPTIONS" \
    -reducer "pagerank_pages_reduce --ranks ranks $jump $sent"
  discard "$last"
  counted=$this
}

# Sets $named to a step that has this round's pages by name.
name_pages() {
  [[ $named != "$this-named" ]] || return 0
  [[ -z $named ]] || discard "$named"
  named=$this-named
  step -input numbered -output "$named" -numReduceTasks 0 -files "$this#ranks" \
    -mapper 'pages_names_map --ranks ranks'
}
