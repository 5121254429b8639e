//! The cases in `testdata/fault-cases`, whose README gives their form.

use std::path::Path;
use std::sync::Mutex;
use std::time::Duration;
use std::{fs, thread};

use itertools::Itertools;
use regex::Regex;

use crate::support::{Sandbox, root};

/// A command that hangs fails its case, and the other cases still report.
const PATIENCE: Duration = Duration::from_secs(300);

fn check(case: &Path) -> Result<(), String> {
    let sandbox = Sandbox::new();
    sandbox.shell(r#"cp -R "$1"/. ."#).arg("bash").arg(case).assert().success();
    let made = sandbox.shell("[ ! -e make.sh ] || bash -e make.sh").ok();
    made.map_err(|error| format!("make.sh failed: {error}"))?;
    let done = sandbox.shell("exec bash -o pipefail cmd").timeout(PATIENCE).output().unwrap();
    let [output, errors] = [&done.stdout, &done.stderr].map(|text| String::from_utf8_lossy(text));
    let read = |name| fs::read_to_string(case.join(name)).ok();
    let is_clear = |pattern: String| Regex::new(pattern.trim()).unwrap().is_match(&errors);
    match done.status.code() {
        Some(0) if read("expected").is_some_and(|expected| expected == output) => Ok(()),
        Some(0) => Err(format!("succeeded with {:?}", format!("{output:.200}"))),
        Some(1 | 2) if read("may-stop").is_some_and(is_clear) => Ok(()),
        _ => Err(format!("{}: {:.600}", done.status, errors.trim())),
    }
}

#[test]
fn every_case_gives_its_answer_or_stops_clearly() {
    let entries = root().join("testdata/fault-cases").read_dir().unwrap();
    let cases = entries.map(|entry| entry.unwrap().path()).filter(|path| path.is_dir());
    let cases = cases.collect_vec();
    assert!(!cases.is_empty());
    let (waiting, faults) = (Mutex::new(cases.iter()), Mutex::new(Vec::new()));
    let next = || waiting.lock().unwrap().next();
    thread::scope(|scope| {
        for _ in 0..thread::available_parallelism().unwrap().get() {
            scope.spawn(|| {
                while let Some(case) = next() {
                    if let Err(why) = check(case) {
                        let name = case.file_name().unwrap().display();
                        faults.lock().unwrap().push(format!("{name}: {why}"));
                    }
                }
            });
        }
    });
    let faults = faults.into_inner().unwrap();
    let list = faults.iter().sorted().join("\n\n");
    assert!(faults.is_empty(), "{} of {} cases failed:\n\n{list}", faults.len(), cases.len());
}
