//! What a command line asks for, checked.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};

use super::arguments::{Arguments, split_command};
use super::environment::TaskId;
use super::properties::Properties;
use super::wiring::Wiring;
use super::{input_format, inputs, workspace::Shipment};
use crate::sort::Ties;

/// Properties that would change the result in ways that only Java code can.
const UNSUPPORTED: [&str; 10] = [
    "mapred.mapper.class",
    "mapred.combiner.class",
    "mapred.reducer.class",
    "mapred.output.committer.class",
    "mapreduce.job.partitioner.class",
    "mapreduce.job.output.group.comparator.class",
    "mapreduce.job.combiner.group.comparator.class",
    "mapreduce.map.output.key.class",
    "mapreduce.input.pathFilter.class",
    "stream.io.identifier.resolver.class",
];
const MOST_REDUCERS: u32 = 100_000;

/// What runs as a mapper, combiner or reducer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Action {
    /// A program and its arguments.
    Command(Vec<String>),
    /// Records pass unchanged. For a combiner, this means that there is none.
    Identity,
    /// Hadoop's `aggregate` reducer.
    Aggregate,
}

impl Action {
    /// The program and its arguments, if this is a command.
    pub fn argv(&self) -> Option<&[String]> {
        match self {
            Action::Command(argv) => Some(argv),
            _ => None,
        }
    }
}

/// One Streaming job.
#[derive(Clone, Debug)]
pub struct Settings {
    /// The command line as it was given.
    pub args: Vec<String>,
    /// Files, folders and globs.
    pub inputs: Vec<String>,
    /// The folder to make.
    pub output: PathBuf,
    /// `-mapper`.
    pub mapper: Action,
    /// `-combiner`.
    pub combiner: Action,
    /// `-reducer`.
    pub reducer: Action,
    /// The number of reduce tasks; 0 for a map-only job.
    pub reducers: u32,
    /// `stream.num.map.output.key.fields`.
    pub map_key_fields: usize,
    /// `stream.num.reduce.output.key.fields`.
    pub reduce_key_fields: usize,
    /// The `-D` properties, and those that other options set. Tasks see all of them.
    pub properties: Properties,
    /// `-cmdenv`.
    pub cmdenv: Vec<(String, String)>,
    /// `-files`, `-archives` and their older spellings.
    pub shipments: Vec<Shipment>,
    /// How records are cut, partitioned and ordered.
    pub wiring: Wiring,
    /// How this runner works, which Hadoop ignores.
    pub runner: Runner,
    /// What the user plainly meant and Hadoop ignores.
    pub warnings: Vec<String>,
}

impl Settings {
    /// Reads the arguments that would follow `hadoop jar hadoop-streaming.jar`.
    pub fn parse(args: &[String]) -> Result<Settings> {
        let arguments = Arguments::parse(args)?;
        let mut warnings: Vec<_> = arguments.ignored_repeats().collect();
        let mut properties = properties(&arguments, &mut warnings);
        refuse_unsupported(&arguments, &properties)?;
        let inputs: Vec<_> = arguments.all("input").flat_map(inputs::split_list).collect();
        ensure!(!inputs.is_empty(), "-input is required; see `mrp stream -help`");
        let output = arguments.first("output").context("-output is required")?;

        let reducers = match (arguments.first("reducer"), arguments.first("numReduceTasks")) {
            (Some("NONE"), _) => 0,
            (_, Some(count)) => count.parse().ok().with_context(|| {
                format!("-numReduceTasks must be a whole number, not `{count}`")
            })?,
            _ => properties.number("mapreduce.job.reduces")?.unwrap_or(1),
        };
        ensure!(reducers <= MOST_REDUCERS, "{reducers} reducers: the limit is {MOST_REDUCERS}");
        properties.set("mapreduce.job.reduces", reducers);

        let mapper = step(&arguments, "mapper")?;
        let (mut combiner, mut reducer) = (Action::Identity, Action::Identity);
        if reducers > 0 {
            (combiner, reducer) = (step(&arguments, "combiner")?, step(&arguments, "reducer")?);
        }
        if reducer == Action::Aggregate {
            combiner = Action::Identity;
        }
        if arguments.first("combiner").is_some() && combiner == Action::Identity && reducers == 0 {
            warnings.push("-combiner is ignored: the job has no reducers".into());
        }
        if combiner != Action::Identity {
            properties.set("mapred.combiner.class", "org.apache.hadoop.streaming.PipeCombiner");
        }

        let wiring = Wiring::new(&properties, [&mapper, &combiner, &reducer], &mut warnings)?;
        Ok(Settings {
            args: args.to_vec(),
            inputs,
            output: inputs::local_path(output)?.into(),
            mapper,
            combiner,
            reducer,
            reducers,
            map_key_fields: wiring.map_output.fields(),
            reduce_key_fields: wiring.reduce_output.fields(),
            cmdenv: cmdenv(&arguments, &mut warnings),
            shipments: Shipment::all(&arguments, &properties)?,
            runner: Runner::new(&properties)?,
            properties,
            wiring,
            warnings,
        })
    }

    /// How long a task may make no progress.
    pub fn timeout(&self) -> Result<Option<Duration>> {
        let millis = self.properties.number::<i64>("mapreduce.task.timeout")?.unwrap_or(600_000);
        Ok((millis > 0).then(|| Duration::from_millis(millis as u64)))
    }
}

/// The properties under `mrp.stream.`.
#[derive(Clone, Debug)]
pub struct Runner {
    /// `mrp.stream.memory.mb`, in bytes: the shuffle's budget.
    pub memory: usize,
    /// `mrp.stream.spill.dir`.
    pub spill_folder: PathBuf,
    /// `mrp.stream.tasks`: how many run at once.
    pub tasks: usize,
    /// `mrp.stream.maps`: takes the place of `mapreduce.job.maps`, which local mode ignores.
    pub maps: u64,
    /// `mrp.stream.combiner.passes`.
    pub combiner_passes: u32,
    /// `mrp.stream.values`: their order within a key.
    pub values: Ties,
    /// `mrp.stream.only`: the one task to run, with its output on stdout.
    pub only: Option<TaskId>,
}

impl Runner {
    const NAMES: [&str; 7] =
        ["memory.mb", "spill.dir", "tasks", "maps", "combiner.passes", "values", "only"];

    fn new(properties: &Properties) -> Result<Runner> {
        for name in properties.iter().filter_map(|(name, _)| name.strip_prefix("mrp.stream.")) {
            let known = Self::NAMES.join(", ");
            ensure!(
                Self::NAMES.contains(&name),
                "unknown property mrp.stream.{name}; there are {known}"
            );
        }
        let positive = |name, default: usize| -> Result<usize> {
            let number = properties.number::<std::num::NonZeroU32>(name)?;
            Ok(number.map_or(default, |number| number.get() as usize))
        };
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let spill_folder = properties.get("mrp.stream.spill.dir").map(PathBuf::from);
        if let Some(folder) = &spill_folder {
            ensure!(folder.is_dir(), "mrp.stream.spill.dir: {} is not a folder", folder.display());
        }
        Ok(Runner {
            memory: positive("mrp.stream.memory.mb", 1024)? << 20,
            spill_folder: spill_folder.unwrap_or_else(crate::system::temp_folder),
            tasks: positive("mrp.stream.tasks", cores)?,
            maps: positive("mrp.stream.maps", 1)? as u64,
            combiner_passes: properties.number("mrp.stream.combiner.passes")?.unwrap_or(1),
            values: match properties.get("mrp.stream.values") {
                None | Some("reversed") => Ties::Reversed,
                Some("arrival") => Ties::Arrival,
                Some(other) => {
                    bail!("mrp.stream.values must be reversed or arrival, not `{other}`")
                }
            },
            only: properties.get("mrp.stream.only").map(str::parse).transpose()?,
        })
    }
}

fn properties(arguments: &Arguments, warnings: &mut Vec<String>) -> Properties {
    for setting in arguments.all("D").chain(arguments.all("jobconf")).filter(|it| !it.contains('='))
    {
        warnings.push(format!("-D {setting} is ignored: it has no `=`"));
    }
    let mut properties = arguments.properties();
    if let Some(class) = arguments.first("partitioner") {
        properties.set("mapred.partitioner.class", class);
    }
    let reader = arguments.first("inputreader");
    let format = match (arguments.first("inputformat"), reader) {
        (None, None) => "org.apache.hadoop.mapred.TextInputFormat",
        (Some(format), _) if reader.is_none() || !format.contains("KeyValueText") => format,
        _ => "org.apache.hadoop.streaming.StreamInputFormat",
    };
    properties.set(input_format::CLASS, format);
    let mut words = reader.into_iter().flat_map(|reader| reader.split(','));
    words.next().inspect(|class| properties.set(input_format::READER, class));
    for (name, value) in words.map(|word| word.split_once('=').unwrap_or((word, ""))) {
        properties.set(&format!("stream.recordreader.{name}"), value);
    }
    let format =
        arguments.first("outputformat").unwrap_or("org.apache.hadoop.mapred.TextOutputFormat");
    properties.set("mapred.output.format.class", format);
    if arguments.first("lazyOutput").is_some() {
        properties.set("mapreduce.output.lazyoutputformat.outputformat", format);
    }
    if let Some(io) = arguments.first("io") {
        for stream in ["map.input", "map.output", "reduce.input", "reduce.output"] {
            properties.set(&format!("stream.{stream}"), io);
        }
    }
    properties
}

fn refuse_unsupported(arguments: &Arguments, properties: &Properties) -> Result<()> {
    for name in UNSUPPORTED {
        if let Some(value) = properties.get(name) {
            bail!("-D {name}={value} is not supported, and would change the result");
        }
    }
    if let Some(file) = arguments.first("conf") {
        bail!("-conf {file} is not supported, and could change the result");
    }
    let file_system = arguments.first("fs").or(properties.get("fs.defaultFS"));
    if let Some(name) = file_system.filter(|name| *name != "local" && !name.starts_with("file:")) {
        bail!("the file system {name} is not supported: paths must be local");
    }
    Ok(())
}

fn step(arguments: &Arguments, role: &'static str) -> Result<Action> {
    let Some(mut command) = arguments.first(role) else {
        return Ok(Action::Identity);
    };
    let identity = if role == "mapper" { "IdentityMapper" } else { "IdentityReducer" };
    if command.strip_prefix("org.apache.hadoop.mapred.lib.") == Some(identity) {
        return Ok(Action::Identity);
    }
    if role == "reducer" && command.eq_ignore_ascii_case("aggregate") {
        return Ok(Action::Aggregate);
    }
    ensure!(!is_java_class(command), "-{role} {command}: Java classes are not supported");
    if arguments.all("file").any(|file| file == command) {
        command = command.rsplit('/').next().unwrap_or(command);
    }
    let argv = split_command(command);
    ensure!(!argv.is_empty(), "-{role} is empty");
    Ok(Action::Command(argv))
}

fn is_java_class(command: &str) -> bool {
    let is_name = |part: &str| part.chars().all(|c| c.is_alphanumeric() || "_$".contains(c));
    let class = command.rsplit_once('.').map_or("", |(_, class)| class);
    class.starts_with(char::is_uppercase)
        && class.contains(char::is_lowercase)
        && command.split('.').all(is_name)
        && !Path::new(command).exists()
}

fn cmdenv(arguments: &Arguments, warnings: &mut Vec<String>) -> Vec<(String, String)> {
    let mut variables = Vec::new();
    for setting in arguments.all("cmdenv") {
        for word in setting.split(' ').filter(|word| !word.is_empty()) {
            match word.split_once('=') {
                Some((name, value)) => variables.push((name.into(), value.into())),
                None => warnings.push(format!(
                    "`{word}` in -cmdenv '{setting}' is ignored: Hadoop splits it at spaces, \
                     so use -D for such a value"
                )),
            }
        }
    }
    variables
}
