# shellcheck shell=bash
# The chain. Run it with: mrp run job.sh input.txt

# Hadoop cuts a combiner's lines by the reducer's rule, so both rules name two key fields.
step -input input -output frequencies \
  -D stream.num.map.output.key.fields=2 -D stream.num.reduce.output.key.fields=2 \
  -mapper 'python3 tf_mapper.py' -combiner 'python3 tf_reducer.py' -reducer 'python3 tf_reducer.py'
documents=$(counter frequencies documents)

step -input frequencies -output index -mapper cat -reducer "python3 index_reducer.py $documents"
result index
