# shellcheck shell=bash disable=SC2154
# The loop. Run it with: mrp run job.sh input.txt --max-rounds 20

# The first centres are the houses 1 to 4.
step -input input -output "$this" -mapper "awk '\$1 <= 4'" -numReduceTasks 0

# next_round names the output of $this round and of the $last one.
while next_round; do
  # TODO: ship the last round's centres to the tasks.
  step -input input -output "$this" -mapper 'python3 mapper.py' -reducer 'python3 reducer.py'
  # TODO: leave the loop only if no centre has moved.
  break
done
result "$this"
