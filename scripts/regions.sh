# shellcheck shell=bash disable=SC2154 # lib.sh and blocks.sh set the variables
# Regions of a graph, and the searches of bfs and sssp in them. See docs/blocks.md.
source "$(dirname "$0")/blocks.sh"

# search_in_blocks REDUCER [--weighted]: the whole job, up to its result.
search_in_blocks() {
  local search="$1 $START_OPTIONS $ANSWER_OPTIONS $MEMORY_OPTIONS" weighted=${2-}
  local reading="${weighted:+--weighted --no-negative} $GRAPH_OPTIONS $MEMORY_OPTIONS" count

  one_block "$reading" "$search" "${in_order[@]}"
  if [[ $fits ]]; then
    require_nodes block
    result block
    return
  fi

  cut_into_regions "$reading" "$weighted"
  require_nodes "$this"

  # A round takes the search across one more border.
  while next_round; do
    step -input "$last" -output "$this" "${in_order[@]}" -mapper cat -reducer "$search --stage search"
    discard "$last"
    count=$(counter "$this" offers)
    ((count > 0)) || break
  done

  # With --paths, a round follows each path back across one more border.
  local stage=answer
  while next_round; do
    step -input "$last" -output "$this" "${in_order[@]}" -mapper cat -reducer "$search --stage $stage"
    discard "$last"
    count=$(counter "$this" traces) stage=trace
    ((count > 0)) || break
  done

  step -input "$this" -output distances -mapper answers_map
  result distances
}

# cut_into_regions READING WEIGHTED: leaves the blocks in $this.
cut_into_regions() {
  step -input input -output links -mapper "adjacency_map --reverse $1" -reducer "adjacency_reduce $2"
  step -input links -output clusters-0 \
    -mapper "clusters_map $2" -reducer "clusters_reduce $MEMORY_OPTIONS"
  place_links "$2"
  step -input tails -output "$this" \
    -mapper cat -reducer "regions_reduce $START_OPTIONS $ANSWER_OPTIONS $MEMORY_OPTIONS"
  discard tails
}

# place_links WEIGHTED: from `links` and their `clusters-0` to each block's edges in `tails`.
place_links() {
  local level=0 load

  # Contract neighbours into clusters until one task can hold them all.
  while load=$(counter "clusters-$level" 'millionths of a task') && ((load > 1000000)); do
    level=$((level + 1))
    step -input "clusters-$((level - 1))" -output "members-$level" \
      -mapper "contract_map --level $level" -reducer contract_reduce
    step -input "members-$level" -output "clusters-$level" \
      -mapper cat -reducer "clusters_reduce $MEMORY_OPTIONS"
    discard "clusters-$((level - 1))"
  done

  # Lay the clusters along a line, and hand their positions down to the nodes.
  step -input "clusters-$level" -output "positions-$level" -numReduceTasks 1 \
    -mapper cat -reducer "layout_reduce $MEMORY_OPTIONS"
  discard "clusters-$level"
  for (( ; level > 0; level--)); do
    step -input "positions-$level" -input "members-$level" -output "positions-$((level - 1))" \
      "${in_order[@]}" -mapper cat -reducer positions_reduce
    discard "positions-$level" "members-$level"
  done

  # Each edge learns the blocks of its two ends, and goes to the first of them.
  step -input positions-0 -input links -output heads -mapper cat -reducer "heads_reduce $1 $MEMORY_OPTIONS"
  discard positions-0 links
  step -input heads -output tails "${in_order[@]}" -mapper cat -reducer tails_reduce
  discard heads
}

# require_nodes STEP: fails unless that step has seen the nodes that the user named.
require_nodes() {
  local found
  found=$(counter "$1" 'source found')
  ((found > 0)) || fail "--source: the graph has no node '$SOURCE'"
  [[ $TARGET ]] || return 0
  found=$(counter "$1" 'target found')
  ((found > 0)) || fail "--target: the graph has no node '$TARGET'"
}
