#!/usr/bin/env bash
# Prints the folder of a Hadoop made from Apache's Maven jars, building it on first use.
set -euo pipefail

here=$(cd "$(dirname "$0")" && pwd)
cache=${XDG_CACHE_HOME:-$HOME/.cache}/mapreduce-patterns
java=${JAVA_HOME:+$JAVA_HOME/bin/}java
version=${MRP_HADOOP_VERSION:-3.4.2}

need() {
  command -v "$1" >/dev/null && return
  echo "with-hadoop.sh: $1 was not found; install $2" >&2
  exit 1
}

fetch_jars() {
  local lib=$home/share/hadoop/common/lib tools=$home/share/hadoop/tools/lib
  mkdir -p "$lib" "$tools"
  mvn --batch-mode --quiet --file "$here/pom.xml" dependency:copy-dependencies "-Dhadoop.version=$version" \
    "-DoutputDirectory=$lib" "-DmarkersDirectory=$home/markers" >"$home/maven.log" 2>&1 ||
    { cat "$home/maven.log" && exit 1; }
  mv "$lib"/hadoop-streaming-*.jar "$tools"
  # Hadoop's own jars go first, where the class loader finds them soonest.
  printf '%s\n' "$lib"/hadoop-*.jar "$tools"/*.jar "$lib"/*.jar |
    awk '!seen[$0]++' | paste -s -d : - >"$home/classpath"
}

add_launchers() {
  mkdir -p "$home/bin" "$home/etc"
  for name in hadoop hdfs mapred yarn; do cp "$here/bin/hadoop" "$home/bin/$name"; done
  cp -R "$here/conf/local" "$home/etc/hadoop"
}

# Hadoop 2 needs classes that Java 9 hid, and Hadoop 3.4 a call that Java 23 refuses.
wanted=17 known='^(1[1-9]|2[0-2])$'
[[ $version != 2.* ]] || wanted=8 known='^8$'
need "$java" "Java $wanted"
build=$("$java" -fullversion 2>&1)
found=$(sed -n 's/.*version "\(1\.\)\{0,1\}\([0-9]*\).*/\2/p' <<<"$build")
if [[ ! $found =~ $known ]]; then
  echo "with-hadoop.sh: Hadoop $version needs Java $wanted, but $java is Java $found; set JAVA_HOME" >&2
  exit 1
fi

recipe=$({ cat "$here"/{pom.xml,install.sh,bin/hadoop} "$here"/conf/local/* && echo "$version $build"; } | cksum)
link=$cache/hadoop-${recipe%% *}

if [[ ! -d $link ]]; then
  need mvn Maven
  echo "with-hadoop.sh: fetching Hadoop into $cache (once)" >&2
  mkdir -p "$cache"
  home=$(cd "$(mktemp -d "$link.XXXXXX")" && pwd -P)
  # Making the link is atomic: of two first runs one wins, and nobody sees half a folder.
  trap '[[ $link -ef $home ]] || rm -rf "$home"' EXIT
  { fetch_jars; add_launchers; } >&2 </dev/null
  chmod -R a+rX "$home" # The daemons run as another user.
  [[ -d $link ]] || rm -f "$link"
  ln -sn "$home" "$link" 2>/dev/null || true
fi
cd "$link" && pwd -P
