//! What sets the nodes apart from the client, and clusters that a test starts in order to spoil them.

use super::{PAGERANK, on_yarn, sabotage_pagerank, write_program};
use crate::support::{Sandbox, root};

/// The output of the bash `script`, run on a new cluster of `nodes`.
fn on_own_cluster(sandbox: &Sandbox, nodes: u8, script: &str) -> String {
    sandbox.write("on-cluster.sh", script);
    let with_hadoop = root().join("hadoop/with-hadoop.sh");
    sandbox.run(&format!("'{}' --nodes {nodes} bash -e on-cluster.sh", with_hadoop.display()))
}

#[test]
#[ignore = "needs with-hadoop.sh --yarn"]
fn tasks_reach_neither_the_clients_files_nor_another_network() {
    let sandbox = on_yarn();
    let routes = "awk 'NR > 1 { print $1, $2 }' /proc/net/route";
    assert_eq!(sandbox.run(routes), "cluster 006433C6\n");
    let look = format!(
        "#!/bin/sh\ncat >/dev/null\n{routes}\nuname -n | tr -d 0-9\nls -d /usr {} {} || true\n",
        sandbox.path("in").display(),
        env!("CARGO_BIN_EXE_mrp")
    );
    write_program(&sandbox, "look", look);
    sandbox.write("in", "a\n");
    let step = "step -input input -output out -files look -mapper look -numReduceTasks 0";
    sandbox.write("job.sh", format!("{step}\nresult out\n"));
    let seen = sandbox.run("mrp run job.sh in --engine hadoop -o out && cut -f 1 out/part-*");
    assert_eq!(seen, "eth0 006433C6\nnode\n/usr\n");
}

#[test]
#[ignore = "needs with-hadoop.sh --yarn"]
fn a_node_without_the_locale_keeps_accents_or_says_that_it_cannot() {
    let sandbox = on_yarn();
    write_program(&sandbox, "show", "#!/bin/sh\ncat >/dev/null\necho \"$my_word\"\n");
    sandbox.write("in", "a\n");
    let step = "step -input input -output out -files show -mapper show -numReduceTasks 0";
    sandbox.write("job.sh", format!("{step}\nresult out\n"));
    let master = "-D yarn.app.mapreduce.am.env";
    let job = format!("mrp run job.sh in --engine hadoop -D my.word=café {master}.LC_ALL=missing");
    assert_eq!(sandbox.run(&job).trim_end(), "café");
    // As on Hadoop 2, which ignores our variables.
    let said = sandbox.error(&format!("{job} {master}.JAVA_TOOL_OPTIONS=-Da=b"));
    assert!(said.contains("Give it a UTF-8 locale"), "{said}");
}

#[test]
#[ignore = "needs with-hadoop.sh --yarn"]
fn the_first_job_on_a_fresh_hdfs_runs_and_resumes() {
    let sandbox = on_yarn();
    sandbox.write("in", "0 1\n1 2\n");
    // A student formats HDFS, and so is its superuser. The first job makes `/tmp` in passing.
    let script = "export HADOOP_USER_NAME=hdfs
        hadoop fs -rm -r /tmp >&2
        hadoop fs -mkdir /user/hdfs
        job='mrp bfs in --source 0 --target 2 --method rounds --engine hadoop'
        $job --max-rounds 1 2>&1 | grep -o 'stay on the cluster, in /user/hdfs/'
        $job --resume 2>said
        grep -o 'resuming after round-1' said
        hadoop fs -ls /user/hdfs";
    assert_eq!(
        on_own_cluster(&sandbox, 1, script),
        "stay on the cluster, in /user/hdfs/\n2\t2\nresuming after round-1\n"
    );
}

#[test]
#[ignore = "needs with-hadoop.sh --yarn"]
fn losing_a_node_in_a_pagerank_round_changes_no_digit() {
    let sandbox = on_yarn();
    // The first reducer names its node, and waits there for the end.
    let wait = "[[ $program = *reduce ]] && ln -s $HOSTNAME $shared/victim && sleep 3600";
    let shared = sabotage_pagerank(&sandbox, wait);
    let script = format!(
        "{PAGERANK} --engine hadoop --node-bin bin --reducers 2 --split-size 40 &
        until victim=$(readlink {}/victim); do kill -0 $!; sleep 0.2; done
        kill -KILL $(cat $MRP_HADOOP_TMP/logs/$victim-{{NodeManager,DataNode}}.pid)
        wait $!",
        shared.path().display()
    );
    assert_eq!(on_own_cluster(&sandbox, 3, &script), sandbox.run(PAGERANK));
}
