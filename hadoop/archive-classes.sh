#!/usr/bin/env bash
# usage: archive-classes.sh FILE [--yarn]
#
# Saves the classes that one small job loads as a class-data archive, which halves the start-up
# of every later JVM. with-hadoop.sh does this once for each mode.
set -euo pipefail

here=$(cd "$(dirname "$0")" && pwd)
archive=$1
shift
private=$(mktemp -d "${TMPDIR:-/tmp}/hadoop-trial.XXXXXX")
trial=$private/lists && mkdir "$trial"
trap 'rm -rf "$private" "$archive.$$"' EXIT
cd "$trial"
echo word >input

echo "with-hadoop.sh: running a trial job, so that later ones start sooner (once)" >&2
MRP_HADOOP_TRIAL=1 MRP_HADOOP_QUICK=1 MRP_HADOOP_SHARED=$trial \
  HADOOP_OPTS=-XX:DumpLoadedClassList=$trial/%p.list \
  "$here/with-hadoop.sh" "$@" sh -ec '
    hadoop fs -put input words
    mapred streaming -files input#shipped -input words -output output \
      -mapper cat -combiner cat -reducer cat
    hadoop fs -cat "output/part-*"' >log 2>&1 </dev/null || { cat log >&2 && exit 1; }

# Each JVM numbers its classes; the numbers clash, and built-in class loaders do not need them.
sed -e '/ source: /d' -e 's/ id: [0-9]*$//' ./*.list | awk '!seen[$0]++' >classes
"${JAVA_HOME:+$JAVA_HOME/bin/}java" -Xshare:dump -XX:SharedClassListFile=classes \
  "-XX:SharedArchiveFile=$archive.$$" -cp "$(<"${archive%/*}/classpath")" >log 2>&1 ||
  { tail log >&2 && exit 1; }
chmod a+r "$archive.$$"
mv -f "$archive.$$" "$archive"
