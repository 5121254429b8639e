//! Hadoop Streaming's command line, taken apart but not yet understood.

use anyhow::{Result, bail};
use itertools::Itertools;

use super::failure::BadPath;
use super::properties::Properties;

const GENERIC: [&str; 8] =
    ["D", "files", "archives", "libjars", "conf", "fs", "jt", "tokenCacheFile"];
const ONE_VALUE: [&str; 16] = [
    "output",
    "mapper",
    "combiner",
    "reducer",
    "partitioner",
    "numReduceTasks",
    "inputformat",
    "outputformat",
    "inputreader",
    "io",
    "cmdenv",
    "jobconf",
    "mapdebug",
    "reducedebug",
    "dfs",
    "additionalconfspec",
];
const MANY_VALUES: [&str; 4] = ["input", "file", "cacheFile", "cacheArchive"];
const NO_VALUE: [&str; 4] = ["lazyOutput", "verbose", "debug", "background"];

/// Each option's name, without dashes, and value, in the order given.
#[derive(Clone, Debug, Default)]
pub struct Arguments(Vec<(&'static str, String)>);

impl Arguments {
    /// Reads the words that follow `hadoop jar hadoop-streaming.jar`.
    pub fn parse(words: &[String]) -> Result<Arguments> {
        let arguments = Self::parse_in_any_order(words)?;
        let is_late =
            |(last, name): &(&str, &str)| GENERIC.contains(name) && !GENERIC.contains(last);
        let Some((last, name)) =
            arguments.iter().map(|(name, _)| name).tuple_windows().find(is_late)
        else {
            return Ok(arguments);
        };
        let message = format!(
            "-{name} is a generic option, so Hadoop needs it before -input, -mapper and the other \
             streaming options: move it to the front"
        );
        // Hadoop takes it for one more input path.
        Err(if last == "input" { BadPath(message).into() } else { anyhow::anyhow!(message) })
    }

    /// The same, but generic options may stand anywhere.
    pub fn parse_in_any_order(words: &[String]) -> Result<Arguments> {
        let mut options: Vec<(&str, String)> = Vec::new();
        let mut words = words.iter().peekable();
        while let Some(word) = words.next() {
            let Some((name, attached)) = option(word) else {
                match word.starts_with('-') {
                    true => bail!("unknown option {word}; see `mrp stream -help`"),
                    false => bail!(
                        "unexpected argument `{word}`: a command of several words needs quotes"
                    ),
                }
            };
            if NO_VALUE.contains(&name) {
                options.push((name, String::new()));
                continue;
            }
            let mut next_value = || words.next_if(|word| option(word).is_none());
            let Some(value) = attached.or_else(|| next_value().map(String::as_str)) else {
                bail!("-{name} needs a value");
            };
            options.push((name, unquoted(value).into()));
            while MANY_VALUES.contains(&name)
                && let Some(value) = next_value()
            {
                options.push((name, unquoted(value).into()));
            }
        }
        Ok(Arguments(options))
    }

    /// The command line, with the generic options first and one list of `-files`, as Hadoop demands.
    pub fn words(&self) -> Vec<String> {
        let files = self.first("files").map(|_| ("files", self.all("files").join(",")));
        let options = self.0.iter().filter(|(name, _)| *name != "files").cloned().chain(files);
        let order = || GENERIC.iter().chain(&["input"]).chain(&ONE_VALUE[..4]);
        let options =
            options.sorted_by_key(|(name, _)| order().take_while(|it| *it != name).count());
        let words = |(name, value)| {
            [Some(format!("-{name}")), (!NO_VALUE.contains(&name)).then_some(value)]
        };
        options.flat_map(words).flatten().collect()
    }

    /// Each option's name and value.
    pub fn iter(&self) -> impl Iterator<Item = (&'static str, &str)> {
        self.0.iter().map(|(name, value)| (*name, value.as_str()))
    }

    /// Gives the option once more for each of the values.
    pub fn add(&mut self, name: &'static str, values: impl IntoIterator<Item = impl ToString>) {
        self.0.extend(values.into_iter().map(|value| (name, value.to_string())));
    }

    /// Adds `-D` settings over which those that are there already win.
    pub fn add_defaults(&mut self, settings: Vec<String>) {
        self.0.splice(..0, settings.into_iter().map(|setting| ("D", setting)));
    }

    /// The properties that `-D` and `-jobconf` set.
    pub fn properties(&self) -> Properties {
        let settings = self.all("D").chain(self.all("jobconf")).filter_map(|it| it.split_once('='));
        Properties::new(&settings.map(|(name, value)| (name.into(), value.into())).collect_vec())
    }

    /// Every value of the option, to be changed.
    pub fn all_mut(&mut self, name: &'static str) -> impl Iterator<Item = &mut String> {
        self.0.iter_mut().filter(move |option| option.0 == name).map(|option| &mut option.1)
    }

    /// Every value of the option.
    pub fn all(&self, name: &'static str) -> impl Iterator<Item = &str> {
        self.0.iter().filter(move |option| option.0 == name).map(|option| option.1.as_str())
    }

    /// The option's first value, which is the one that Hadoop uses.
    pub fn first(&self, name: &'static str) -> Option<&str> {
        self.all(name).next()
    }

    /// A warning for each option whose later values Hadoop ignores.
    pub fn ignored_repeats(&self) -> impl Iterator<Item = String> {
        let single = ONE_VALUE.into_iter().filter(|name| !["cmdenv", "jobconf"].contains(name));
        single.chain(["files", "archives"]).filter_map(|name| {
            let first = self.first(name)?;
            let ignored = self.all(name).find(|value| *value != first)?;
            Some(format!("-{name} {ignored} is ignored: Hadoop uses only the first -{name}"))
        })
    }
}

/// The option that `word` names, and the value of a `-Dname=value`.
fn option(word: &str) -> Option<(&'static str, Option<&str>)> {
    let name = word.strip_prefix("--").or(word.strip_prefix('-'))?;
    let mut known = [&GENERIC[..], &ONE_VALUE, &MANY_VALUES, &NO_VALUE].into_iter().flatten();
    match known.find(|known| **known == name) {
        Some(name) => Some((name, None)),
        None => Some(("D", Some(word.strip_prefix("-D")?))),
    }
}

fn unquoted(value: &str) -> &str {
    let inner = value.strip_prefix('"').and_then(|value| value.strip_suffix('"'));
    inner.filter(|inner| !inner.contains('"')).unwrap_or(value)
}

/// Splits a command as Hadoop does: at spaces outside quotes, and at every opening or closing
/// quote. There are no escapes, and empty words vanish.
pub fn split_command(command: &str) -> Vec<String> {
    let mut quote = None;
    let ends_word = |c: char| match quote {
        Some(open) if c == open => quote.take().is_some(),
        Some(_) => false,
        None if c == '\'' || c == '"' => quote.replace(c).is_none(),
        None => c == ' ',
    };
    command.split(ends_word).filter(|word| !word.is_empty()).map(String::from).collect()
}
