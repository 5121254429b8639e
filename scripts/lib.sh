# shellcheck shell=bash
# What a job's script can call. `mrp` parses and checks the options, prepares the input and
# cleans up, so a script holds only the wiring. See docs/scripts.md.
set -euo pipefail

# job NAME "$@": started by hand, the script has `mrp NAME` start it again, with its options set.
job() {
  [[ -z ${MRP_WORK-} ]] || return 0
  local root mrp
  root=$(dirname "$0")/..
  for mrp in "${MRP-}" "$root/bin/mrp" "$root/target/release/mrp" "$(command -v mrp || true)"; do
    if [[ -x $mrp ]]; then MRP_SCRIPT=$0 exec "$mrp" "$@"; fi
  done
  echo "${0##*/}: cannot find mrp; run \`cargo build --release\` first" >&2
  exit 1
}

# step FLAGS...: one Hadoop Streaming job, on the chosen engine. `-input input` is the job's own
# input; any other name is the -output of an earlier step.
step() { "$MRP" step "$@"; }

# counter STEP [GROUP] NAME: prints a counter's total over that step, or 0 if no task reported it.
counter() { "$MRP" counter "$@"; }

# counter_options STEP NAME...: prints those counters as options, "name bytes" as --name-bytes=N.
counter_options() { "$MRP" counter-options "$@"; }

# discard STEP...: deletes outputs that no later step reads.
discard() { "$MRP" discard "$@"; }

# fail MESSAGE: ends the job for a reason that resuming would not cure.
fail() {
  [[ -z $DRY_RUN ]] || return 0
  echo "mrp: $1" >&2
  rm -f "$MRP_WORK/_resumable"
  exit 1
}

# while next_round; do ...: counts $round from 1, and names the output of $this round and the $last.
# Once a round has ended, a job that is cut short keeps its rounds for --resume.
round=0 this=round-0
# shellcheck disable=SC2034 # $last is for the caller
next_round() {
  if [[ $DRY_RUN ]]; then
    ((round == 0)) || return 1
    echo '# One round only. Counters decide how many follow. The commands that follow the last are comments.'
  fi
  ((round == 0)) || : >"$MRP_WORK/_resumable"
  if [[ ${MAX_ROUNDS-} ]] && ((round >= 10#${MAX_ROUNDS#+})); then
    echo "mrp: not converged after round $round, so there is no result; raise --max-rounds" >&2
    exit 1
  fi
  last=$this round=$((round + 1)) this=round-$round
}

# result STEP: names the job's result, with names under --labels, and only its best lines under --top.
result() {
  local name=$1
  if [[ ${MRP_LABEL_OPTIONS-} ]]; then
    step -input "$name" -output labelled \
      -D stream.num.map.output.key.fields=2 \
      -D mapreduce.partition.keypartitioner.options=-k1,1 \
      -partitioner org.apache.hadoop.mapred.lib.KeyFieldBasedPartitioner \
      -mapper "relabel_map $MRP_LABEL_OPTIONS" -reducer relabel_reduce
    name=labelled
  fi
  if [[ $TOP ]]; then
    step -input "$name" -output top -numReduceTasks 1 \
      -mapper "topk_map --top $TOP --by $RANKED_FIELD ${MRP_TOP_OPTIONS-}" \
      -reducer "topk_reduce --top $TOP --by $RANKED_FIELD ${MRP_TOP_OPTIONS-}"
    name=top
  fi
  printf %s "$name" >"$MRP_WORK/_scripts/result"
}

if [[ ${MRP_WORK-} ]]; then
  # With a trap, bash waits for the running step to clean up before it exits.
  trap 'exit 1' INT TERM
  # shellcheck source=/dev/null
  source "$MRP_WORK/_scripts/options.sh"
fi
