#!/bin/sh
# usage: sh mrp-task.sh PROGRAM [ARGUMENT]...
#
# Runs a mapper, combiner or reducer on a cluster. YARN keeps a task's stderr on its node, where
# the client often cannot read it, so the end of it is saved in $MRP_MESSAGES when the task fails.

program=$1
shift
[ ! -f "./$program" ] || program=./$program
# Outside a container, stderr reaches the client anyway.
[ -n "${CONTAINER_ID-}" ] || exec "$program" "$@"

run() {
  [ "${MRP_ACCENT-é}" != é ] || { "$program" "$@"; return; }
  echo "This node's Java turns letters that are not ASCII into ?. Give it a UTF-8 locale, as in" \
    "-D mapred.child.env=LC_ALL=en_US.UTF-8 -D yarn.app.mapreduce.am.env=LC_ALL=en_US.UTF-8" >&2
  return 1
}

log=.stderr-$$
{ { run "$@" 2>&1 >&3 3>&-; echo $? >"$log.status"; } | tee "$log" >&2; } 3>&1
read -r status <"$log.status" || status=1

said() { grep -av '^reporter:' "$log"; }

if [ "$status" != 0 ] || { [ -n "${MRP_SKIP_BAD_RECORDS-}" ] && said >/dev/null; }; then
  # A container's own JAVA_HOME, CLASSPATH and job.xml are enough to reach the job's file system.
  # The task may run as the NodeManager's user, but acts as the job's, as the task's own JVM does.
  # This JVM is as small as can be, since its address space counts against the container's.
  # shellcheck disable=SC2154 # Streaming sets the job's properties.
  {
    said | tail -n 20 | tail -c 4000
    [ "$status" = 0 ] || printf '\n%s\n' "${program#./} ended with status $status on $(uname -sm)"
  } | HADOOP_USER_NAME=$mapreduce_job_user_name MALLOC_ARENA_MAX=1 "$JAVA_HOME/bin/java" \
    -Xmx48m -XX:CompressedClassSpaceSize=32m -XX:ReservedCodeCacheSize=16m \
    -XX:TieredStopAtLevel=1 -XX:+UseSerialGC org.apache.hadoop.fs.FsShell -conf job.xml \
    -put - "$MRP_MESSAGES-$mapreduce_task_attempt_id-$$" >&2
fi
rm -f "$log" "$log.status"
exit "$status"
