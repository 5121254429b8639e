//! The `pipe` engine: a step as `map <file | sort | reduce`, run by bash.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail, ensure};
use itertools::Itertools;

use crate::driver::engine::Engine;
use crate::driver::interrupt;
use crate::driver::plan::{Plan, StepReport};
use crate::driver::shell::{own_executable, quoted};
use crate::driver::step::Step;
use crate::local::{self, Counters};
use crate::system::say;

/// Does to the input of other people's mappers what Hadoop does; ours do it themselves.
const CLEAN_LINES: &str = r#"LC_ALL=C awk 'NR == 1 { sub(/^\357\273\277/, "") } { sub(/\r$/, ""); gsub(/\r/, "\n"); print }'"#;
/// Parts of the names of settings and flags that `sort` cannot honour.
const UNSUPPORTED: [&str; 7] = [
    "comparator",
    "separator",
    "ignoreKey",
    "format",
    "stream.map.output=",
    "stream.reduce.output=",
    "-io",
];

pub struct Pipe;

impl Engine for Pipe {
    fn run(&self, step: &Step, plan: &Plan) -> Result<StepReport> {
        let mut script = tempfile::NamedTempFile::new()?;
        script.write_all(self.command(step, plan)?.as_bytes())?;
        interrupt::outlast_signals()?;
        let mut bash = Command::new("bash").arg(script.path()).stderr(Stdio::piped()).spawn()?;
        let mut counters = Counters::default();
        for line in BufReader::new(bash.stderr.take().context("bash has no stderr")?).split(b'\n') {
            let line = String::from_utf8_lossy_owned(line?);
            if !counters.add_reported(&line) && !line.starts_with("reporter:status:") {
                say(line);
            }
        }
        ensure!(bash.wait()?.success(), "the step {} failed", step.name);
        Ok(StepReport { counters, ..StepReport::default() })
    }

    /// The step as lines of bash, in a subshell so that they can be pasted.
    fn command(&self, step: &Step, plan: &Plan) -> Result<String> {
        let word = |word: &str| quoted(&[word]);
        for (flag, value) in step.flags.iter() {
            let is_property = ["D", "jobconf"].contains(&flag);
            let setting = if is_property { value.to_owned() } else { format!("-{flag}") };
            let name = setting.split_inclusive('=').next().unwrap_or_default();
            // A pipe adds no TAB in any case.
            let is_refused = !name.contains("split.minsize")
                && !setting.ends_with(".output=keyonlytext")
                && UNSUPPORTED.iter().any(|part| name.contains(part));
            ensure!(!is_refused, "the pipe engine cannot follow {setting}; use --engine local");
        }
        let output = word(&plan.output_of(&step.name))?;
        let mut lines = vec!["set -eo pipefail".to_owned(), format!("mkdir -p {output}")];
        if step.flags.first("files").is_some() {
            let folder = word(&format!("{}.files", plan.output_of(&step.name)))?;
            lines.push(format!("mkdir {folder}; cd {folder}; PATH=$PWD:$PATH"));
            for file in step.flags.all("files") {
                let (path, alias) = file.split_once('#').unwrap_or((file, "."));
                lines.push(format!("cp -R {} {}", word(path)?, word(alias)?));
            }
            lines.push("chmod -R u+rwx .".to_owned());
        }
        let own_properties = step.flags.all("D").filter_map(|property| {
            let (name, value) = property.split_once('=')?;
            let is_hadoops =
                ["mapred", "stream.", "fs."].iter().any(|prefix| name.starts_with(prefix));
            (!is_hadoops).then(|| {
                format!("{}={value}", name.replace(|c: char| !c.is_ascii_alphanumeric(), "_"))
            })
        });
        for variable in own_properties.chain(step.flags.all("cmdenv").map(str::to_owned)) {
            lines.push(format!("export {}", word(&variable)?));
        }
        lines.push(format!("{} >{output}/part-00000", pipeline(step)?));
        lines.push(format!("touch {output}/_SUCCESS"));
        Ok(format!("(\n  {}\n)", lines.join("\n  ")))
    }
}

fn pipeline(step: &Step) -> Result<String> {
    let program = |flag| {
        step.flags
            .first(flag)
            .map(|command| quoted(&local::arguments::split_command(command)))
            .transpose()
    };
    let Some(mapper) = program("mapper")? else { bail!("the pipe engine needs a -mapper") };
    let is_ours = step.flags.first("mapper").and_then(own_executable).is_some();
    let maps: Vec<_> =
        step.input_files()?.iter().map(|file| map_one(file, &mapper, is_ours)).try_collect()?;
    let mut stages = vec![match &maps[..] {
        [] => "true".to_owned(),
        [only] => only.clone(),
        _ => format!("{{\n    {}\n  }}", maps.join("\n    ")),
    }];

    let properties = step.flags.properties();
    let reducers = step.flags.first("numReduceTasks").or(properties.get("mapreduce.job.reduces"));
    if reducers != Some("0") && step.flags.first("reducer") != Some("NONE") {
        let key_fields: usize = properties.number("stream.num.map.output.key.fields")?.unwrap_or(1);
        // `-s` leaves values unsorted, as Hadoop does.
        let sort = format!(r"LC_ALL=C sort -s -t $'\t' -k1,{key_fields}");
        if let Some(combiner) = program("combiner")? {
            stages.extend([sort.clone(), combiner]);
        }
        stages.push(sort);
        stages.extend(program("reducer")?);
    }
    Ok(stages.join(" | "))
}

/// A mapper for each file, so that each sees its own file's head and name.
fn map_one(file: &Path, mapper: &str, is_ours: bool) -> Result<String> {
    let path = quoted(&[file.to_string_lossy()])?;
    let unpack = match file.extension().map(|suffix| suffix.to_ascii_lowercase()) {
        Some(suffix) if suffix == "gz" => "gzip -dc",
        Some(suffix) if suffix == "bz2" => "bzip2 -dc",
        _ if local::is_compressed(file) => {
            bail!("the pipe engine cannot unpack {path}; use --engine local")
        }
        _ => "cat",
    };
    let mapper = format!("mapreduce_map_input_file={path} {mapper}");
    Ok(if is_ours {
        format!("{unpack} {path} | {mapper}")
    } else {
        format!("{unpack} {path} | {CLEAN_LINES} | {mapper} | LC_ALL=C awk 1")
    })
}
