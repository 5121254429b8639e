//! Random jobs on Hadoop and on `mrp stream`. `MRP_STREAM_SEEDS=1000..1500` tries other seeds.

use std::io::Read;

use bstr::{BString, ByteSlice};

use super::random_job::random_job;
use super::*;

/// The lines of each file, with those that differ only in their values (`=` and digits) sorted.
fn contents(sandbox: &Sandbox, output: &str) -> BTreeMap<String, Vec<BString>> {
    let value = regex::bytes::Regex::new("=[0-9]+").unwrap();
    let lines = |name: &str| {
        let mut bytes = Vec::new();
        let file = std::fs::File::open(sandbox.path(output).join(name)).unwrap();
        let mut unpacked: Box<dyn Read> = match name.rsplit('.').next() {
            Some("gz") => Box::new(flate2::read::MultiGzDecoder::new(file)),
            Some("bz2") => Box::new(bzip2::read::MultiBzDecoder::new(file)),
            Some("deflate") => Box::new(flate2::read::ZlibDecoder::new(file)),
            _ => Box::new(file),
        };
        unpacked.read_to_end(&mut bytes).unwrap();
        let mut lines: Vec<BString> = bytes.lines_with_terminator().map(BString::from).collect();
        let same_key =
            |a: &BString, b: &BString| value.replace_all(a, b"") == value.replace_all(b, b"");
        lines.chunk_by_mut(same_key).for_each(<[_]>::sort);
        lines
    };
    files(sandbox, output).into_keys().map(|name| (name.clone(), lines(&name))).collect()
}

/// What `mrp stream` does differently from what Hadoop did in `job`, if anything.
fn difference(sandbox: &Sandbox, job: &str) -> Option<String> {
    let file = |name| sandbox.read(&format!("{job}/{name}"));
    let (output, hadoops) = (format!("{job}/out"), format!("{job}/hadoop-out"));
    if sandbox.path(&output).exists() {
        fs::rename(sandbox.path(&output), sandbox.path(&hadoops)).unwrap();
    }
    let run = sandbox.mrp(&["stream"]).args(file("args").lines()).assert();
    let (log, status) = (stderr(&run), run.get_output().status.code().unwrap());
    if status.to_string() != file("status") {
        return Some(format!("Hadoop's status is {}, ours {status}: {log}", file("status")));
    }
    if status != 0 {
        return None;
    }
    let (expected, found) = (contents(sandbox, &hadoops), contents(sandbox, &output));
    if expected != found {
        return Some(format!("Hadoop wrote {expected:?}\nbut we wrote {found:?}"));
    }
    // Hadoop's file counters include read-ahead and checksums, and it lacks those of no task.
    let mut ours =
        log.lines().filter(|line| line.starts_with("\t\t") && !line.starts_with("\t\tBytes"));
    let theirs = file("counters");
    let agrees = |line: &str| match line.strip_suffix("=0") {
        Some(name) if !theirs.contains(name) => true,
        _ => theirs.lines().any(|other| other == line),
    };
    let odd = ours.find(|line| !agrees(line));
    odd.map(|line| format!("we counted {line}, but Hadoop:\n{theirs}"))
}

#[test]
#[ignore = "needs Hadoop"]
fn random_jobs_give_hadoops_files_counters_and_status() {
    let seeds = std::env::var("MRP_STREAM_SEEDS").unwrap_or("0..260".into());
    let (first, end) = seeds.split_once("..").unwrap();
    let sandbox = Sandbox::new();
    let mut jobs = Vec::new();
    for seed in first.parse().unwrap()..end.parse().unwrap() {
        let job = format!("seed-{seed}");
        sandbox.write(&format!("{job}/args"), random_job(seed, &sandbox, &job).join("\n"));
        jobs.push(job);
    }
    sandbox.write("RunJobs.java", include_str!("RunJobs.java"));
    let script = r#"set -e; export LC_ALL=C.UTF-8 MRP_HADOOP_QUICK=1 HADOOP_ROOT_LOGGER=OFF,console
        export HADOOP_CLASSPATH="$HADOOP_STREAMING_JAR:classes"
        javac --release 17 -proc:none -d classes -cp "$(hadoop classpath)" RunJobs.java
        hadoop differential.RunJobs "$@""#;
    sandbox.shell(script).arg("bash").args(&jobs).assert().success();

    let report = |job: &String| {
        let difference = difference(&sandbox, job)?;
        Some(format!(
            "{job}: {:?}\n{difference}\n",
            sandbox.read(&format!("{job}/args")).replace('\n', " ")
        ))
    };
    let differences: Vec<_> = jobs.iter().filter_map(report).collect();
    assert!(differences.is_empty(), "{} differ:\n{}", differences.len(), differences.join("\n"));
    let succeeded = jobs.iter().filter(|job| sandbox.read(&format!("{job}/status")) == "0").count();
    assert!(succeeded * 6 >= jobs.len() * 5, "only {succeeded} jobs succeeded");
}
