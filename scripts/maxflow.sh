#!/usr/bin/env bash
# Maximum flow: source→sink→value. For the options, run this with --help.
source "$(dirname "$0")/lib.sh"
job maxflow "$@"
source "$(dirname "$0")/flows.sh"

solve_or_list '--weighted --no-negative' \
  "maxflow_blocks_reduce $TERMINAL_OPTIONS $SHOWN_OPTIONS $MEMORY_OPTIONS"

found=$(counter "${solved:-links}" 'source found')
((found > 0)) || fail "--source: the graph has no node '$SOURCE'"
found=$(counter "${solved:-links}" 'sink found')
((found > 0)) || fail "--sink: the graph has no node '$SINK'"
if [[ $solved ]]; then
  result "$solved"
  exit
fi

cut_network

push_and_relabel start "$TERMINAL_OPTIONS"
# The value and the cut are known now, but some nodes hold more than they pass on.
[[ -z $FLOWS ]] || push_and_relabel return "$TERMINAL_OPTIONS"

name_arcs "$TERMINAL_OPTIONS $SHOWN_OPTIONS"
step -input lines -output flow "${in_order[@]}" -mapper cat
result flow
