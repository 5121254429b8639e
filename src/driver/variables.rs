//! A job's options as the variables of its script.

use std::collections::BTreeMap;
use std::ffi::OsString;

use anyhow::{Context, Result};
use clap::parser::ValueSource;
use clap::{Arg, ArgMatches, Args, Command, Id};
use itertools::Itertools;

use crate::task::options::{Define, protect};

/// A variable of a script that holds a family of options, ready for a task's command line.
pub struct Variable {
    name: &'static str,
    define: Define,
    group_id: fn() -> Option<Id>,
}

impl Variable {
    /// `$name` holds those options of `Family` that the user gave.
    pub const fn of<Family: Args>(name: &'static str) -> Self {
        Self { name, define: Family::augment_args, group_id: Family::group_id }
    }

    /// All the family's options, unless it lists some with `#[group(args = …)]`.
    fn options(&self) -> Vec<String> {
        let (family, id) = (family(self.define), (self.group_id)());
        let own = family.get_groups().find(|group| Some(group.get_id()) == id.as_ref());
        match own.filter(|group| group.get_args().next().is_some()) {
            Some(group) => group.get_args().map(ToString::to_string).collect(),
            None => ids_in(&family),
        }
    }
}

/// The ids of all its options.
pub fn options_of<Family: Args>() -> Vec<String> {
    ids_in(&family(Family::augment_args))
}

fn family(define: Define) -> Command {
    define(Command::new("family"))
}

fn ids_in(family: &Command) -> Vec<String> {
    family.get_arguments().map(|option| option.get_id().to_string()).collect()
}

/// The words with which the user gave `option`, one for each value.
pub fn given_words(option: &Arg, matches: &ArgMatches) -> Vec<OsString> {
    let id = option.get_id().as_str();
    let flag = match option.get_long() {
        Some(long) => format!("--{long}"),
        None => format!("-{}", option.get_short().unwrap_or('-')),
    };
    let is_given =
        !option.is_positional() && matches.value_source(id) == Some(ValueSource::CommandLine);
    let word = |value| match option.get_action().takes_values() {
        true => OsString::from_iter([flag.as_ref(), "=".as_ref(), value]),
        false => flag.clone().into(),
    };
    matches.get_raw(id).into_iter().flatten().filter(|_| is_given).map(word).collect()
}

/// For the `--method` of a job that runs in blocks by default: the lecture's method, which is listed
/// first. Release 0.1.0 ran it by default, and a trace shows it.
pub fn lecture_method(option: &Arg) -> Option<String> {
    let is_blocks = option.get_id() == "method" && option.get_default_values() == ["blocks"];
    option.get_possible_values().first().filter(|_| is_blocks).map(|first| first.get_name().into())
}

/// What a script knows of its job's options. Besides the families, each option is a variable by
/// its own name: `--min-count` is `$MIN_COUNT`, and a flag is empty unless it was given.
pub struct Variables {
    values: BTreeMap<String, String>,
    /// For each option that the user gave, its words for a task's command line.
    given: BTreeMap<String, String>,
    families: &'static [Variable],
    lecture_method: Option<String>,
}

impl Variables {
    pub(super) fn of(
        define: Define,
        families: &'static [Variable],
        matches: &ArgMatches,
    ) -> Result<Self> {
        let mut command = define(Command::new("job")).disable_help_flag(true);
        command.build();
        let lecture_method = command.get_arguments().find_map(lecture_method);
        let mut variables =
            Self { values: BTreeMap::new(), given: BTreeMap::new(), families, lecture_method };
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
        let is_unset_flag = !option.get_action().takes_values() && values != ["true"];
        self.set(&id.to_uppercase(), if is_unset_flag { String::new() } else { values.join(",") });
        let words = given_words(option, matches);
        if !words.is_empty() {
            self.given.insert(
                id.to_owned(),
                words.iter().map(|word| protect(&word.to_string_lossy())).join(" "),
            );
        }
        Ok(())
    }

    /// Sets `$name`.
    pub fn set(&mut self, name: &str, value: impl ToString) {
        self.values.insert(name.to_owned(), value.to_string());
    }

    /// Whether the job runs with `--method blocks`.
    pub fn is_in_blocks(&self) -> bool {
        self.values.get("METHOD").is_some_and(|method| method == "blocks")
    }

    /// Runs the lecture's method in place of blocks, unless the user has named a method.
    pub fn prefer_lecture_method(&mut self) {
        if let (Some(method), None) = (self.lecture_method.clone(), self.given_value("method")) {
            self.set("METHOD", method);
        }
    }

    /// Makes it as if the user had given `word`, such as `--stem`, for the option whose field is `id`.
    pub fn give(&mut self, id: &str, word: &str) {
        self.set(&id.to_uppercase(), word.split_once('=').map_or("true", |(_, value)| value));
        self.given.insert(id.to_owned(), protect(word));
    }

    /// The value of the option whose field is `id`, if the user gave it.
    pub fn given_value(&self, id: &str) -> Option<&String> {
        self.values.get(&id.to_uppercase()).filter(|_| self.given.contains_key(id))
    }

    /// Each option that the user gave: its field's name, and its words.
    pub(super) fn given(&self) -> impl Iterator<Item = (&str, &str)> {
        self.given.iter().map(|(id, words)| (id.as_str(), words.as_str()))
    }

    /// The assignments, in which users' text is only ever quoted.
    pub(super) fn to_shell(&self) -> Result<String> {
        let families = self.families.iter().map(|family| {
            let words = family.options().iter().filter_map(|id| self.given.get(id)).join(" ");
            (family.name.to_owned(), words)
        });
        let all = families.chain(self.values.clone());
        all.map(|(name, value)| Ok(format!("{name}={}\n", shlex::try_quote(&value)?))).collect()
    }
}
