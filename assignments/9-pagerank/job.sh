# shellcheck shell=bash disable=SC2154
# The loop. Run it with: mrp run job.sh input.txt --max-rounds 20

# This step is only for N, which Hadoop counts by itself.
step -input input -output graph -mapper cat -numReduceTasks 0
pages=$(counter graph 'Map-Reduce Framework' 'Map input records')
step -input graph -output "$this" -mapper "python3 start.py $pages" -numReduceTasks 0

# next_round names the output of $this round and of the $last one.
while next_round; do
  dangling=$(counter "$last" dangling)
  step -input "$last" -output "$this" \
    -mapper 'python3 mapper.py' -reducer "python3 reducer.py $pages $dangling"
  change=$(counter "$this" change)
  ((change >= 10000000)) || break # 0.01, in billionths
done

step -input "$this" -output ranks -mapper 'cut -f1,2' -numReduceTasks 0
result ranks
