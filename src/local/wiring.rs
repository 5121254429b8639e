//! The settings that say how bytes become records, and records bytes, at each stage of a job.

use anyhow::{Result, bail, ensure};

use super::comparator::Comparator;
use super::compression::Codec;
use super::cut::{Joiner, KeyCutter};
use super::input_format::{InputFormat, InputKey};
use super::key_fields::KeyFields;
use super::partitioner::Partitioner;
use super::{Action, Properties};
use crate::task::KEY_FIELD_PARTITIONER;

const PARTITIONER_OPTIONS: &str = "mapreduce.partition.keypartitioner.options";
const PARTITIONER_FIELDS: &str = "num.key.fields.for.partition";
const COMPARATOR_OPTIONS: &str = "mapreduce.partition.keycomparator.options";
const COMPARATOR_CLASS: &str = "mapreduce.job.output.key.comparator.class";
const COMPARATOR: &str = "org.apache.hadoop.mapred.lib.KeyFieldBasedComparator";
const NEW_COMPARATOR: &str = "org.apache.hadoop.mapreduce.lib.partition.KeyFieldBasedComparator";
const KEY_SEPARATOR: &str = "mapreduce.map.output.key.field.separator";
/// Keeps a key apart from its value where no program is between them. No line can hold it.
const INTERNAL_SEPARATOR: &[u8] = b"\r";

/// The formats of a job's streams, and its partitioner and comparator.
#[derive(Clone, Debug)]
pub struct Wiring {
    /// `-inputformat`.
    pub input_format: InputFormat,
    /// The mapper's stdin, if it gets keys. Otherwise it gets only values.
    pub map_input: Option<Joiner>,
    /// The mapper's stdout.
    pub map_output: KeyCutter,
    /// The stdin of combiner and reducer.
    pub reduce_input: Joiner,
    /// The stdout of combiner and reducer.
    pub reduce_output: KeyCutter,
    /// The part files.
    pub part: Joiner,
    /// How the part files are compressed.
    pub(super) part_codec: Option<Codec>,
    /// Chooses a key's reducer.
    pub partitioner: Partitioner,
    /// Orders keys.
    pub comparator: Comparator,
}

impl Wiring {
    pub(super) fn new(
        properties: &Properties,
        [mapper, combiner, reducer]: [&Action; 3],
        warnings: &mut Vec<String>,
    ) -> Result<Wiring> {
        let reducers: u32 = properties.number("mapreduce.job.reduces")?.unwrap_or(1);
        let input_format = InputFormat::new(properties, warnings)?;
        let sends_keys = !properties.flag("stream.map.input.ignoreKey", !input_format.sends_keys());
        let map_input = joiner(properties, "map.input")?;
        ensure!(
            sends_keys || map_input.with_value,
            "stream.map.input=keyonlytext would send the mapper nothing, since it gets no keys"
        );
        let mut wiring = Wiring {
            map_input: sends_keys.then_some(map_input),
            map_output: cutter(properties, "map.output")?,
            reduce_input: joiner(properties, "reduce.input")?,
            reduce_output: cutter(properties, "reduce.output")?,
            part: Joiner::new(properties.separator("mapreduce.output.textoutputformat.separator")),
            part_codec: part_codec(properties)?,
            partitioner: partitioner(properties, warnings)?,
            comparator: comparator(properties, warnings)?,
            input_format,
        };
        if *mapper == Action::Identity {
            wiring.pass_input_through(reducers > 0, combiner, reducer)?;
        }
        if wiring.map_output.is_key_only() && wiring.reduce_input.with_value {
            // This is how Java prints the missing value.
            wiring.reduce_input.separator.extend(b"(null)");
        }
        ensure!(
            *combiner == Action::Identity
                || wiring.map_output.is_key_only() == wiring.reduce_output.is_key_only(),
            "with -combiner, Hadoop needs keyonlytext for both or neither of stream.map.output \
             and stream.reduce.output"
        );
        let last =
            if reducer.argv().is_some() { &wiring.reduce_output } else { &wiring.map_output };
        if last.is_key_only() {
            wiring.part = Joiner::key_only();
        }
        if reducers > 0 {
            wiring.warn_of_fields_past_the_key(properties, warnings);
        }
        for (name, _) in
            properties.iter().filter(|(name, value)| name.ends_with("separator") && *value == "\\t")
        {
            warnings
                .push(format!("{name} is a backslash and a `t`, not a TAB; TAB is the default"));
        }
        Ok(wiring)
    }

    /// Without a mapper, the input's own keys and values are the map output.
    fn pass_input_through(
        &mut self,
        sorts: bool,
        combiner: &Action,
        reducer: &Action,
    ) -> Result<()> {
        ensure!(
            self.input_format.marks.is_none(),
            "records that are not lines need a -mapper command here: use -mapper cat"
        );
        self.map_input = Some(Joiner::new(INTERNAL_SEPARATOR.into()));
        self.map_output = KeyCutter::new(INTERNAL_SEPARATOR.into(), 1);
        if !sorts {
            return Ok(());
        }
        if self.input_format.key != InputKey::Offset {
            ensure!(
                reducer.argv().is_some(),
                "with KeyValueTextInputFormat and no -mapper, Hadoop needs a -reducer command"
            );
            return Ok(());
        }
        ensure!(
            *combiner == Action::Identity
                && *reducer == Action::Identity
                && matches!(
                    (&self.partitioner, &self.comparator),
                    (Partitioner::Hash, Comparator::Bytes)
                ),
            "without a -mapper command the keys are byte offsets, which Hadoop cannot give to a \
             reducer, partitioner or comparator of text: use -mapper cat"
        );
        (self.partitioner, self.comparator) = (Partitioner::Offset, Comparator::Offset);
        Ok(())
    }

    fn warn_of_fields_past_the_key(&self, properties: &Properties, warnings: &mut Vec<String>) {
        if properties.separator(KEY_SEPARATOR) != self.map_output.separator() {
            return;
        }
        let width = self.map_output.fields();
        let users =
            [("partitioner", self.partitioner.fields()), ("comparator", self.comparator.fields())];
        for (user, fields) in users {
            if let Some(last) = fields.map(KeyFields::last_field).filter(|last| *last > width) {
                warnings.push(format!(
                    "the {user}'s -k names field {last}, but it sees only the key, which ends \
                     at field {width}: add -D stream.num.map.output.key.fields={last}"
                ));
            }
        }
    }
}

fn is_key_only(properties: &Properties, stream: &str) -> Result<bool> {
    match properties.get(&format!("stream.{stream}")).map(str::to_lowercase).as_deref() {
        None | Some("text") => Ok(false),
        Some("keyonlytext") => Ok(true),
        Some(other) => {
            bail!("stream.{stream}={other} is not supported: only text and keyonlytext are")
        }
    }
}

fn joiner(properties: &Properties, stream: &str) -> Result<Joiner> {
    Ok(match is_key_only(properties, stream)? {
        true => Joiner::key_only(),
        false => Joiner::new(properties.separator(&format!("stream.{stream}.field.separator"))),
    })
}

fn cutter(properties: &Properties, stream: &str) -> Result<KeyCutter> {
    let separator = properties.separator(&format!("stream.{stream}.field.separator"));
    let fields = properties.number::<i32>(&format!("stream.num.{stream}.key.fields"))?;
    let separator = if is_key_only(properties, stream)? { Vec::new() } else { separator };
    Ok(KeyCutter::new(separator, fields.unwrap_or(1).max(1) as usize))
}

fn part_codec(properties: &Properties) -> Result<Option<Codec>> {
    let class = properties.get("mapred.output.format.class").unwrap_or_default();
    ensure!(
        class == "org.apache.hadoop.mapred.TextOutputFormat",
        "-outputformat {class} is not supported: only org.apache.hadoop.mapred.TextOutputFormat is"
    );
    if !properties.flag("mapreduce.output.fileoutputformat.compress", false) {
        return Ok(None);
    }
    let class = properties.get("mapreduce.output.fileoutputformat.compress.codec");
    Ok(Some(match class.map(|class| class.trim_start_matches("org.apache.hadoop.io.compress.")) {
        None | Some("DefaultCodec" | "DeflateCodec") => Codec::Deflate,
        Some("GzipCodec") => Codec::Gzip,
        Some("BZip2Codec") => Codec::Bzip2,
        Some(other) => {
            bail!("the output codec {other} is not supported: use GzipCodec or BZip2Codec")
        }
    }))
}

fn partitioner(properties: &Properties, warnings: &mut Vec<String>) -> Result<Partitioner> {
    match properties.get("mapred.partitioner.class") {
        None | Some("org.apache.hadoop.mapred.lib.HashPartitioner") => {
            for name in [PARTITIONER_OPTIONS, PARTITIONER_FIELDS] {
                if properties.get(name).is_some() {
                    warnings.push(format!(
                        "{name} is ignored without -partitioner {KEY_FIELD_PARTITIONER}"
                    ));
                }
            }
            Ok(Partitioner::Hash)
        }
        Some(KEY_FIELD_PARTITIONER) => {
            let options = match properties.number::<usize>(PARTITIONER_FIELDS)? {
                Some(0) => None,
                Some(count) => Some(format!("-k1,{count}")),
                None => properties.get(PARTITIONER_OPTIONS).map(String::from),
            };
            let Some(options) = options else { return Ok(Partitioner::Utf16) };
            let separator = properties.separator(KEY_SEPARATOR);
            Ok(Partitioner::Fields(KeyFields::parse(&options, separator, warnings)?))
        }
        Some(class) => {
            bail!("-partitioner {class} is not supported: only {KEY_FIELD_PARTITIONER} is")
        }
    }
}

fn comparator(properties: &Properties, warnings: &mut Vec<String>) -> Result<Comparator> {
    match (properties.get(COMPARATOR_CLASS).map(str::trim), properties.get(COMPARATOR_OPTIONS)) {
        (Some(COMPARATOR | NEW_COMPARATOR), Some(options)) => {
            let separator = properties.separator(KEY_SEPARATOR);
            Ok(Comparator::Fields(KeyFields::parse(options, separator, warnings)?))
        }
        (
            None | Some(COMPARATOR | NEW_COMPARATOR | "org.apache.hadoop.io.Text$Comparator"),
            options,
        ) => {
            if options.is_some() {
                warnings.push(format!(
                    "{COMPARATOR_OPTIONS} is ignored without -D {COMPARATOR_CLASS}={COMPARATOR}"
                ));
            }
            Ok(Comparator::Bytes)
        }
        (Some(class), _) => bail!("the comparator {class} is not supported: only {COMPARATOR} is"),
    }
}
