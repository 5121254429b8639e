//! Tests on real HDFS and YARN. docs/cluster.md has the command that runs them.

mod bundle;
mod failures;
mod files;
mod jobs;
mod nodes;

use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use tempfile::TempDir;

use crate::support::Sandbox;

/// A sandbox, once it is sure that `hadoop` means the cluster: local mode would prove nothing.
fn on_yarn() -> Sandbox {
    let settings = std::env::var("HADOOP_CONF_DIR").unwrap_or_default();
    assert!(Path::new(&settings).join("yarn-site.xml").exists(), "needs with-hadoop.sh --yarn");
    Sandbox::new()
}

/// A new folder in the one place where both a test and its tasks can write.
fn shared_folder() -> TempDir {
    let folder = tempfile::tempdir_in(std::env::var("MRP_HADOOP_SHARED").unwrap()).unwrap();
    std::fs::set_permissions(&folder, PermissionsExt::from_mode(0o777)).unwrap();
    folder
}

/// Makes a `bin` for `--node-bin` in which PageRank's mapper and reducer first run the bash `line`,
/// when they are in round 1. It finds `$shared` and `$program` set.
fn sabotage_pagerank(sandbox: &Sandbox, line: &str) -> TempDir {
    let folder = shared_folder();
    let shared = folder.path().display();
    let built = Path::new(env!("CARGO_BIN_EXE_mrp")).parent().unwrap().display();
    sandbox.run(&format!("mkdir bin; ln -s '{built}'/*_map '{built}'/*_reduce bin"));
    for program in ["pagerank_map", "pagerank_reduce"] {
        sandbox.run(&format!("install bin/{program} {shared} && rm bin/{program}"));
        let script = format!(
            r#"#!/bin/bash
            shared={shared} program={program}
            if [[ $mapreduce_output_fileoutputformat_outputdir = */round-1 ]]; then {line}; fi
            exec $shared/$program "$@""#
        );
        write_program(sandbox, &format!("bin/{program}"), script);
    }
    sandbox.write("in", graph());
    folder
}

const PAGERANK: &str = "mrp pagerank in --method one-pass --format edges --iterations 2";

/// `lines` lines of six words from `vocabulary`, of which the first are the most common.
fn text(lines: usize, vocabulary: u32) -> String {
    let mut random = fastrand::Rng::with_seed(7);
    let mut word = |end| {
        let limit = random.u32(1..=vocabulary);
        format!("w{}{end}", random.u32(..limit))
    };
    (0..lines).flat_map(|_| [' ', ' ', ' ', ' ', ' ', '\n']).map(&mut word).collect()
}

/// A weighted graph in which every node is close to node 0, so that the jobs need few rounds.
fn graph() -> String {
    "0 1 2\n0 2 1.5\n0 3 1\n0 4 3\n1 2 1\n2 3 4\n3 4 2\n4 0 1\n5 6 1\n".to_owned()
}

pub fn write_program(sandbox: &Sandbox, name: &str, contents: impl AsRef<[u8]>) {
    sandbox.write(name, contents);
    std::fs::set_permissions(sandbox.path(name), PermissionsExt::from_mode(0o755)).unwrap();
}

#[test]
fn without_a_network_namespace_there_is_no_cluster() {
    let sandbox = Sandbox::new();
    write_program(&sandbox, "unshare", "#!/bin/sh\nexit 1\n");
    let script = crate::support::root().join("hadoop/with-hadoop.sh");
    let said = sandbox.error(&format!("PATH=$PWD:$PATH '{}' --yarn echo ran", script.display()));
    assert!(said.contains("needs a private network namespace"), "{said}");
}

#[test]
fn a_java_that_hadoop_cannot_use_is_named() {
    let sandbox = Sandbox::new();
    let script = crate::support::root().join("hadoop/with-hadoop.sh");
    for (hadoop, java, complaint) in [
        ("3.4.2", "1.8.0_412-b08", "needs Java 17, but jdk/bin/java is Java 8"),
        ("3.4.2", "25+36", "needs Java 17, but jdk/bin/java is Java 25"),
        ("2.10.2", "17.0.15+6", "needs Java 8, but jdk/bin/java is Java 17"),
    ] {
        let program = format!("#!/bin/sh\necho 'openjdk full version \"{java}\"' >&2\n");
        sandbox.write("java", program);
        sandbox.run("mkdir -p jdk/bin && install java jdk/bin");
        let line = format!("JAVA_HOME=jdk '{}' --hadoop {hadoop} echo ran", script.display());
        let said = sandbox.error(&line);
        assert!(said.contains(complaint), "{said}");
    }
}
