//! `mrp trace`: one page that shows a small input on its way through a job.

mod notation;
mod page;
mod record;
mod replay;
mod rules;
mod wires;

use std::num::NonZeroU32;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use itertools::Itertools;
use notation::AS_IT_IS;
use page::{Page, Section, StepOutput};
use record::{Flow, Programs};

use super::sample::{self, Excerpt};
use super::{JobCall, check_target, counted};
use crate::driver::{self, EngineName};
use crate::local::supervisor::Supervisor;
use crate::local::{Action, Settings, inputs};
use crate::system::{say, temp_folder};
use crate::task::encoding::Encoding;

/// A sample ends at whichever of these comes first, unless `--lines` is given.
const SAMPLE_LINES: u64 = 40;
const SAMPLE_BYTES: u64 = 3000;
/// Of a job that loops, the page has this many first steps and last steps.
const SHOWN_STEPS: (usize, usize) = (6, 2);

/// The options of a trace, besides the job's own.
#[derive(clap::Args, Debug)]
pub struct TraceOptions {
    /// The page to write (required)
    #[arg(short, long, value_name = "FILE.html")]
    output: Option<PathBuf>,

    /// Trace at most this many input lines [default: 40, or fewer if they pass 3 kB]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=5000))]
    lines: Option<u64>,

    /// Cut each step's input into about this many splits
    #[arg(long, value_name = "N", default_value = "2")]
    maps: NonZeroU32,
}

/// Traces the job of these Streaming `flags`.
pub fn trace_stream(flags: &[String], options: &TraceOptions) -> Result<()> {
    let target = options.target()?;
    let _signals = Supervisor::new()?;
    let mut settings = super::settings_without_output(flags)?;
    settings.warnings.iter().for_each(|warning| say(format_args!("mrp: warning: {warning}")));
    let title = format!("Trace of {}", settings.inputs.join(", "));
    let scratch = crate::local::private_folder(&temp_folder(), "mrp-")?;
    let files = inputs::list(&settings.inputs, &settings.properties)?;
    let files = files.into_iter().map(|file| file.path).collect_vec();
    let sample = options.sample(&files, None, scratch.path())?;
    if let Some(copies) = &sample.copies {
        // The engine takes an input for a glob.
        let literal = |path: &PathBuf| {
            let special = |it| "\\*?[]{}".contains(it).then_some('\\');
            path.to_string_lossy()
                .chars()
                .flat_map(|it| special(it).into_iter().chain([it]))
                .collect()
        };
        settings.inputs = copies.iter().map(literal).collect();
    }
    let sections = vec![options.section(Step::new(String::new(), settings, &[]), scratch.path())?];
    write(
        target,
        Page { title, notes: Vec::from_iter(sample.note), sections, scratch: scratch.path() },
    )
}

/// Runs one of `mrp`'s jobs with its intermediate results kept, and traces its steps from those.
pub fn trace_job(call: &JobCall, options: &TraceOptions) -> Result<()> {
    let target = options.target()?;
    ensure!(call.options.engine == EngineName::Local, "a trace always runs on the local engine");
    let scratch = call.scratch.path();
    let files = driver::list_inputs(&call.options.inputs)?.into_iter().map(|file| file.path);
    let sample = options.sample(&files.collect_vec(), call.options.read.encoding, scratch)?;
    let mut more = vec!["--keep-work".to_owned()];
    more.extend(call.open_option("reducers").map(|_| "--reducers=2".to_owned()));
    let lecture = lecture_options(call);
    more.extend(lecture.iter().cloned());
    let reports =
        match (call.run(sample.copies.as_deref(), &more, &scratch.join("run")), &sample.note) {
            (Err(error), Some(note)) => anyhow::bail!("{error:#}\n{note}"),
            (run, _) => run?.steps,
        };

    let mut steps = Vec::new();
    for report in reports {
        steps.push(Step::new(report.name, Settings::parse(&report.flags)?, &steps));
    }

    let mut notes = Vec::from_iter(sample.note);
    let (first, last) = SHOWN_STEPS;
    if steps.len() > first + last {
        notes.push(format!(
            "Of {} steps, the first {first} and the last {last} are shown.",
            steps.len()
        ));
        steps.drain(first..steps.len() - last);
    }
    let sections = steps.into_iter().map(|step| {
        let name = step.name.clone();
        options.section(step, scratch).with_context(|| format!("step {name}"))
    });
    let inputs = call.options.inputs.iter().map(|path| path.display()).join(" ");
    let title = ["mrp".into(), call.title()].into_iter().chain(lecture).chain([inputs]).join(" ");
    write(target, Page { title, notes, sections: sections.try_collect()?, scratch })
}

/// Where the user has left the choice open, a trace shows the records that the lecture shows.
fn lecture_options(call: &JobCall) -> Vec<String> {
    let method = call.open_option("method").and_then(|option| {
        // A sample is small, so a join would always do without the shuffle.
        let is_join = option.get_possible_values().iter().any(|it| it.get_name() == "reduce-side");
        driver::lecture_method(option).or(is_join.then(|| "reduce-side".into()))
    });
    let combines = call.open_option("combine").is_some()
        && !call.is_given("combine_memory")
        && !call.title().contains("--method=blocks");
    let method = method.map(|method| format!("--method={method}"));
    method.into_iter().chain(combines.then(|| "--combine=none".into())).collect()
}

fn write(target: &Path, mut page: Page) -> Result<()> {
    if page.sections.iter().any(|section| section.flow.is_late) {
        page.notes.push(format!(
            "Some wires are missing: the programs of a step took over {:?} to run on each line and \
             key alone. Trace fewer lines with --lines.",
            replay::PATIENCE
        ));
    }
    std::fs::write(target, page.to_string()).with_context(|| target.display().to_string())?;
    page.notes.iter().for_each(say);
    Ok(())
}

struct TracedInput {
    /// `None` if the files can be read whole, where they are.
    copies: Option<Vec<PathBuf>>,
    note: Option<String>,
}

impl TraceOptions {
    fn target(&self) -> Result<&Path> {
        let target = self.output.as_deref().context("name the page to write, with -o FILE.html")?;
        check_target(target, "html").map(|()| target)
    }

    /// The first lines of the files, each of which gets its share of the room that is left.
    fn sample(
        &self,
        files: &[PathBuf],
        encoding: Option<&'static Encoding>,
        scratch: &Path,
    ) -> Result<TracedInput> {
        let (mut lines, mut bytes) =
            self.lines.map_or((SAMPLE_LINES, SAMPLE_BYTES), |lines| (lines, u64::MAX));
        let taken = &files[..files.len().min(lines as usize)];
        let mut heads = Vec::new();
        for (index, file) in taken.iter().enumerate() {
            let left = (taken.len() - index) as u64;
            let is_enough = |head: &Excerpt| {
                head.lines >= lines / left || head.lines > 0 && head.bytes >= bytes / left
            };
            let head =
                sample::head(file, encoding, &scratch.join(format!("copy-{index}")), is_enough)?;
            (lines, bytes) = (lines - head.lines, bytes.saturating_sub(head.bytes));
            heads.push(head);
        }
        let is_whole = taken.len() == files.len() && heads.iter().all(|head| head.is_whole);
        let note = (!is_whole).then(|| {
            let lines = counted(heads.iter().map(|head| head.lines).sum::<u64>(), "line");
            let source =
                if taken.len() > 1 { format!("{} files", taken.len()) } else { "the input".into() };
            format!("This is a sample: {lines} from the start of {source}. --lines sets its size.")
        });
        let needs_copies = !is_whole || files.iter().any(|file| crate::local::is_stream(file));
        Ok(TracedInput {
            copies: needs_copies.then(|| heads.into_iter().map(|head| head.path).collect()),
            note,
        })
    }

    fn section(&self, step: Step, scratch: &Path) -> Result<Section> {
        let Step { name, mut settings, programs, inputs } = step;
        let rules = rules::of(&settings);
        // A job's script has our executables on its PATH, and this process may not.
        for action in [&mut settings.mapper, &mut settings.combiner, &mut settings.reducer] {
            if let Action::Command(argv) = action
                && let Some(path) = driver::own_executable(&argv[0]).filter(|_| !name.is_empty())
            {
                argv[0] = path.display().to_string();
            }
        }
        let files = inputs::list(&settings.inputs, &settings.properties)?.len();
        if files < self.maps.get() as usize && settings.properties.get("mrp.stream.maps").is_none()
        {
            settings.runner.maps = self.maps.get().into();
        }
        settings.runner.spill_folder = scratch.to_owned();
        Ok(Section { name, rules, inputs, flow: Flow::of(&settings, &programs)? })
    }
}

/// A step that is yet to be traced.
struct Step {
    /// Empty for a job that is given by its Streaming flags.
    name: String,
    settings: Settings,
    programs: Programs,
    inputs: Vec<StepOutput>,
}

impl Step {
    fn new(name: String, settings: Settings, earlier: &[Step]) -> Step {
        let is_read = |step: &&Step| {
            settings.inputs.iter().any(|input| Path::new(input).ends_with(&step.name))
        };
        let inputs = earlier.iter().filter(is_read).map(Step::output).collect_vec();
        let actions = [&settings.mapper, &settings.combiner, &settings.reducer];
        let names = actions.map(|action| action.argv().map(|argv| argv[0].as_str()));
        let is_ours = |name: &&str| {
            driver::own_executable(name).is_some()
                && settings.shipments.iter().all(|shipment| shipment.name != *name)
        };
        // Records keep their notation where they pass unchanged.
        let mut last = inputs.iter().exactly_one().map_or(AS_IT_IS, |input| input.notation);
        let notations = names.map(|name| {
            if !matches!(name, None | Some("cat")) {
                last = name.filter(is_ours).map_or(AS_IT_IS, notation::of);
            }
            last
        });
        let own_reducer = names[2].filter(is_ours).unwrap_or_default().to_owned();
        Step { name, programs: Programs { notations, own_reducer }, settings, inputs }
    }

    fn output(&self) -> StepOutput {
        let Settings { reducers, reducer, map_key_fields, reduce_key_fields, .. } = &self.settings;
        let is_reduced = *reducers > 0 && reducer.argv().is_some();
        StepOutput {
            name: self.name.clone(),
            key_fields: if is_reduced { *reduce_key_fields } else { *map_key_fields },
            notation: self.programs.notations[2],
        }
    }
}
