#!/usr/bin/env bash
# usage: with-hadoop.sh [--hadoop 2.10.2] [--yarn [--nodes N]] COMMAND...
#
# Runs COMMAND with Apache Hadoop on PATH, and with HADOOP_HOME and HADOOP_STREAMING_JAR set.
# Needs Maven for the first run, and Java 17 for Hadoop 3.4.2 (the default) or Java 8 for 2.10.2.
#
# Hadoop is in local mode unless --yarn is given, which starts HDFS and YARN with one node, or up
# to nine, for COMMAND alone (Linux only). That cluster and COMMAND can reach only each other.
#
# MRP_HADOOP_QUICK=1 makes the JVMs start sooner and run slower: for tests, not for timing.
set -euo pipefail

here=$(cd "$(dirname "$0")" && pwd)

usage() { sed -n '2,/^set/s/^# \{0,1\}//p' "$0"; }

# YARN runs code for anyone who can reach it, and some of its ports ignore every host setting.
choose_namespaces() {
  local why
  isolate=(setpriv --pdeathsig KILL unshare --net --uts --pid --mount-proc --kill-child)
  [[ $(id -u) == 0 ]] || isolate+=(--map-root-user)
  why=$("${isolate[@]}" sh -c 'ip link set lo up && bwrap --bind / / true' 2>&1) && return
  echo "with-hadoop.sh: --yarn needs a private network namespace, because anyone who can reach" \
    "YARN can run code as you. That takes Linux with util-linux, iproute2 and bubblewrap," \
    "and either root or unprivileged user namespaces. Here it failed: $why" >&2
  exit 1
}

yarn='' mode=local nodes=1
while :; do
  case ${1-}:${2-} in
    --yarn:*) yarn=--yarn mode=yarn && shift ;;
    --nodes:[1-9]) yarn=--yarn mode=yarn nodes=$2 && shift 2 ;;
    --hadoop:2.10.2 | --hadoop:3.4.2) export MRP_HADOOP_VERSION=$2 && shift 2 ;;
    -h:* | --help:*) usage && exit ;;
    :* | -*) usage >&2 && exit 2 ;;
    *) break ;;
  esac
done
[[ -z $yarn ]] || choose_namespaces

HADOOP_HOME=$("$here/install.sh")
export MRP_HADOOP_ARCHIVE=$HADOOP_HOME/$mode.jsa
# Java 8 cannot archive an application's classes.
[[ -f $MRP_HADOOP_ARCHIVE || ${MRP_HADOOP_TRIAL-} || ${MRP_HADOOP_VERSION-} == 2.* ]] ||
  "$here/archive-classes.sh" "$MRP_HADOOP_ARCHIVE" $yarn

jars=("$HADOOP_HOME"/share/hadoop/tools/lib/hadoop-streaming-*.jar)
MRP_HADOOP_TMP=$(mktemp -d "${TMPDIR:-/tmp}/hadoop.XXXXXX")
# A signal can end this script while its child still runs and writes there.
trap 'pkill -KILL -P $$ && sleep 1; chmod -R u+w "$MRP_HADOOP_TMP"; rm -rf "$MRP_HADOOP_TMP"' EXIT
export HADOOP_HOME MRP_HADOOP_TMP HADOOP_STREAMING_JAR=${jars[0]}
export HADOOP_CONF_DIR=$HADOOP_HOME/etc/hadoop PATH=$HADOOP_HOME/bin:$PATH

if [[ $yarn ]]; then
  "${isolate[@]}" "$here/cluster.sh" "$nodes" "$@"
else
  "$@"
fi
