//! A job's options as the variables of its script.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use clap::parser::ValueSource;
use clap::{Arg, ArgMatches, Args, Command};
use itertools::Itertools;

use crate::task::options::protect;

/// A variable of a script that holds a family of options, ready for a task's command line.
pub struct Variable {
    name: &'static str,
    options: fn() -> Vec<String>,
}

impl Variable {
    /// `$name` holds those options of `Family` that the user gave.
    pub const fn of<Family: Args>(name: &'static str) -> Self {
        Self { name, options: options_of::<Family> }
    }
}

/// The ids of all its options, or of those that it lists with `#[group(args = …)]`.
fn options_of<Family: Args>() -> Vec<String> {
    let command = Family::augment_args(Command::new("family"));
    let own =
        command.get_groups().find(|group| Some(group.get_id()) == Family::group_id().as_ref());
    match own.filter(|group| group.get_args().next().is_some()) {
        Some(group) => group.get_args().map(ToString::to_string).collect(),
        None => command.get_arguments().map(|option| option.get_id().to_string()).collect(),
    }
}

/// What a script knows of its job's options. Besides the families, each option is a variable by
/// its own name: `--min-count` is `$MIN_COUNT`, and a flag is empty unless it was given.
pub struct Variables {
    values: BTreeMap<String, String>,
    /// For each option that the user gave, its words for a task's command line.
    given: BTreeMap<String, String>,
    families: &'static [Variable],
}

impl Variables {
    pub(super) fn of<J: Args>(families: &'static [Variable], matches: &ArgMatches) -> Result<Self> {
        let mut command = J::augment_args(Command::new("job")).disable_help_flag(true);
        command.build();
        let mut variables = Self { values: BTreeMap::new(), given: BTreeMap::new(), families };
        for option in command.get_arguments() {
            variables.add(option, matches)?;
        }
        Ok(variables)
    }

    fn add(&mut self, option: &Arg, matches: &ArgMatches) -> Result<()> {
        let (id, Some(long)) = (option.get_id().as_str(), option.get_long()) else {
            return Ok(());
        };
        let values = matches.get_raw(id).into_iter().flatten();
        let values: Option<Vec<_>> = values.map(|value| value.to_str()).collect();
        let values = values.with_context(|| format!("--{long} is not UTF-8"))?;
        let (value, words) = if option.get_action().takes_values() {
            let words = values.iter().map(|value| protect(&format!("--{long}={value}")));
            (values.join(","), words.collect_vec().join(" "))
        } else {
            (if matches.get_flag(id) { "true" } else { "" }.to_owned(), format!("--{long}"))
        };
        self.set(&id.to_uppercase(), value);
        if matches.value_source(id) == Some(ValueSource::CommandLine) {
            self.given.insert(id.to_owned(), words);
        }
        Ok(())
    }

    /// Sets `$name`.
    pub fn set(&mut self, name: &str, value: impl ToString) {
        self.values.insert(name.to_owned(), value.to_string());
    }

    /// Makes it as if the user had given `word`, such as `--stem`, for the option whose field is `id`.
    pub fn give(&mut self, id: &str, word: &str) {
        self.set(&id.to_uppercase(), word.split_once('=').map_or("true", |(_, value)| value));
        self.given.insert(id.to_owned(), protect(word));
    }

    /// Each option that the user gave: its field's name, and its words.
    pub(super) fn given(&self) -> impl Iterator<Item = (&str, &str)> {
        self.given.iter().map(|(id, words)| (id.as_str(), words.as_str()))
    }

    /// The assignments, in which users' text is only ever quoted.
    pub(super) fn to_shell(&self) -> Result<String> {
        let families = self.families.iter().map(|Variable { name, options }| {
            (name.to_string(), options().iter().filter_map(|id| self.given.get(id)).join(" "))
        });
        let all = families.chain(self.values.clone());
        all.map(|(name, value)| Ok(format!("{name}={}\n", shlex::try_quote(&value)?))).collect()
    }
}
