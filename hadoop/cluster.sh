#!/usr/bin/env bash
# usage: cluster.sh NODES COMMAND...
#
# The inside of `with-hadoop.sh --yarn`: starts HDFS and YARN, then runs the command on `master`.
# This is process 1 of its namespace, so the kernel ends every daemon and container when it exits.
set -euo pipefail

here=$(cd "$(dirname "$0")" && pwd)
tmp=$MRP_HADOOP_TMP logs=$MRP_HADOOP_TMP/logs subnet=198.51.100
fail() { echo "with-hadoop.sh: $1" >&2 && exit 1; }
[[ $$ == 1 ]] || fail "cluster.sh runs only inside the namespaces of with-hadoop.sh --yarn"
nodes=$(seq -f node%g "$1")
shift

java=$(readlink -f "$(command -v "${JAVA_HOME:+$JAVA_HOME/bin/}java")")
export HADOOP_CONF_DIR=$tmp/conf JAVA_HOME=${java%/bin/java} MRP_HADOOP_SHARED=${MRP_HADOOP_SHARED:-$tmp/shared}
# HDFS insists on folders for its web pages, which the Maven jars leave out.
mkdir -p "$logs" "$tmp"/conf/webapps/{hdfs,datanode,static} "$MRP_HADOOP_SHARED"
cp "$here/conf/local/log4j.properties" "$tmp/conf"
settings=("$here/conf/cluster.txt")
[[ $nodes != node1 ]] || settings+=("$here/conf/one-node.txt")
properties=$(sed -n 's|^\([^#=]*\)=\(.*\)|<property><name>\1</name><value>\2</value></property>|p' "${settings[@]}")
for file in {core,hdfs,yarn,mapred}-site capacity-scheduler; do
  echo "<configuration>$properties</configuration>" >"$tmp/conf/$file.xml"
done
chmod -R a+rX "$tmp/conf" && chmod 777 "$MRP_HADOOP_SHARED"

# Each node has a network namespace, joined to the master's by a bridge that leads nowhere else.
hostname master
printf '%s\n' "link set lo up" "link add name cluster up type bridge" \
  "address add $subnet.254/24 dev cluster" | ip -batch -
printf '%s\n' "127.0.0.1 localhost" "$subnet.254 master" >"$tmp/hosts"
ln -s /proc/1/ns/net "$tmp/master.net"
for node in $nodes; do
  touch "$tmp/$node.net" && unshare --net="$tmp/$node.net" ip link set lo up
  ip link add name "$node" master cluster up type veth peer name eth0 netns "$tmp/$node.net"
  printf '%s\n' "address add $subnet.${node#node}/24 dev eth0" "link set eth0 up" |
    nsenter --net="$tmp/$node.net" ip -batch -
  echo "$subnet.${node#node} $node" >>"$tmp/hosts"
done
chmod a+r "$tmp/hosts" && mount --bind "$tmp/hosts" /etc/hosts

# Only root has a second user to give.
other_user=(setpriv --reuid=65534 --regid=65534 --clear-groups)
"${other_user[@]}" true 2>/dev/null || other_user=(env)
visible=()
for folder in /usr /bin /sbin /lib /lib64 /etc /sys "$JAVA_HOME" "$HADOOP_HOME" "$tmp/conf"; do
  visible+=(--dir "$folder" --ro-bind-try "$folder" "$folder")
done

# daemon HOST USER CLASS [ARGUMENT]: like its containers, it has none of the caller's files or variables.
daemon() {
  local name=$1-${3##*.} options=${HADOOP_OPTS-}
  options=${options//%p/$name-%p} # In a file's name. Daemons have process ids in common.
  mkdir -p "$tmp/$name" && chmod 1777 "$tmp/$name" && umask 022
  exec setsid nsenter --net="$tmp/$1.net" bwrap --die-with-parent --unshare-pid --unshare-uts \
    --hostname "$1" --proc /proc --dev /dev --bind "$tmp/$name" /tmp --chdir /tmp "${visible[@]}" \
    --dir "$MRP_HADOOP_SHARED" --bind "$MRP_HADOOP_SHARED" "$MRP_HADOOP_SHARED" "${other_user[@]}" \
    env -i PATH=/usr/bin:/bin JAVA_HOME="$JAVA_HOME" HADOOP_CONF_DIR="$HADOOP_CONF_DIR" \
    HADOOP_HOME="$HADOOP_HOME" HADOOP_USER_NAME="$2" MRP_HADOOP_QUICK="${MRP_HADOOP_QUICK-}" \
    MRP_HADOOP_ARCHIVE="$MRP_HADOOP_ARCHIVE" HADOOP_OPTS="$options -Xmx768m" \
    MRP_HADOOP_JVM="$(hadoop jvm-options) $options -cp $(<"$HADOOP_HOME/classpath")" \
    "$HADOOP_HOME/bin/hadoop" "org.apache.hadoop.$3" "${@:4}" </dev/null >"$logs/$name" 2>&1
}

start() { daemon "$@" & echo $! >"$logs/$1-${3##*.}.pid" && disown; }

# await HOST-DAEMON TEXT: waits until the daemon has logged TEXT.
await() {
  until grep -qs "$2" "$logs/$1"; do
    for file in "$logs"/*.pid; do
      kill -0 "$(<"$file")" 2>/dev/null && continue
      tail -n 30 "${file%.pid}" >&2
      fail "$(basename "$file" .pid) stopped while the cluster was starting"
    done
    ((SECONDS < 600)) || { tail -n 30 "$logs/$1" >&2 && fail "$1 did not start in ten minutes"; }
    sleep 0.2
  done
}

start master yarn yarn.server.resourcemanager.ResourceManager
(daemon master hdfs hdfs.server.namenode.NameNode -format -nonInteractive) ||
  { tail -n 30 "$logs/master-NameNode" >&2 && fail "HDFS could not be formatted"; }
start master hdfs hdfs.server.namenode.NameNode
for node in $nodes; do
  start "$node" hdfs hdfs.server.datanode.DataNode
  start "$node" yarn yarn.server.nodemanager.NodeManager
done
for node in $nodes; do await "$node-DataNode" 'Successfully sent block report'; done
# The caller is not the superuser of HDFS, but may write at its top.
HADOOP_USER_NAME=hdfs hadoop fs -chmod 1777 / </dev/null
hadoop fs -D fs.permissions.umask-mode=000 -mkdir -p /tmp/hadoop-yarn/staging/history . </dev/null
start master hdfs mapreduce.v2.hs.JobHistoryServer
for node in $nodes; do await "$node-NodeManager" 'Registered with ResourceManager'; done
await master-JobHistoryServer 'Instantiated HistoryClientService'

"$@"
exit # Without this bash could replace itself with the command, which may not reap orphans.
