//! A task's command line, and how options survive the trip through Hadoop.

use std::ffi::OsString;
use std::os::unix::ffi::OsStringExt;

use anyhow::{Context, Result};
use clap::{ArgMatches, Args, Command, FromArgMatches};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode, utf8_percent_encode};

use super::encoding::{self, Encoding};
use super::{exit, split};

/// Set by the driver to a shipped file of `path→options` lines, when its input files differ in
/// layout. A mapper takes the options of its own file.
pub const PER_FILE_VARIABLE: &str = "MRP_OPTIONS_PER_FILE";
/// The same as `--skip-bad-records`, when set to `true`.
pub const SKIP_VARIABLE: &str = "MRP_SKIP_BAD_RECORDS";

/// The options of every executable and every job.
#[derive(Args, Clone, Debug)]
pub struct ReadOptions {
    /// The input's encoding, such as latin1 or utf-16le [default: UTF-8, or as a byte order mark says]
    #[arg(long, value_name = "NAME", value_parser = encoding::by_name)]
    pub encoding: Option<&'static Encoding>,

    /// Count and leave out records that cannot be read, instead of failing
    #[arg(long, env = SKIP_VARIABLE, hide_env = true)]
    pub skip_bad_records: bool,
}

const UNSAFE: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'-')
    .remove(b'_')
    .remove(b'=')
    .remove(b'.')
    .remove(b',')
    .remove(b':')
    .remove(b'/')
    .remove(b'+');

/// Spells `--name=value` as one word that reaches a task unchanged.
///
/// Hadoop cuts a command at spaces and quotes, has no escapes, and can turn other scripts into
/// `?`. So a word with such characters is percent-encoded, and marked by a leading `%`.
pub fn protect(option: &str) -> String {
    let encoded = utf8_percent_encode(option, UNSAFE).to_string();
    if encoded == option { encoded } else { format!("%{encoded}") }
}

fn unprotect(word: OsString) -> OsString {
    match word.as_encoded_bytes() {
        [b'%', encoded @ ..] if encoded.starts_with(b"--") => {
            OsString::from_vec(percent_decode(encoded).collect())
        }
        _ => word,
    }
}

/// One line of the file that [`PER_FILE_VARIABLE`] names. `options` are protected words.
pub fn per_file_line(file: &str, options: &str) -> String {
    format!("{file}\t{options}\n")
}

/// Whether `name` may mean the file at `uri`, to which Hadoop has added a scheme, a host or a port.
fn may_name(name: &str, uri: &str) -> bool {
    let path = split::path_of(name);
    let (place, rest) = (&name[..name.len() - path.len()], uri.strip_suffix(path));
    let added = rest.and_then(|rest| rest.strip_prefix(place));
    let has_host = !place.is_empty() && !place.ends_with([':', '/']);
    split::path_of(uri) == path
        && added.is_some_and(|added| !has_host || added.is_empty() || added.starts_with(':'))
}

/// The options in `list` under the name that says most of `uri`.
fn options_of<'a>(list: &'a str, uri: &str) -> Option<&'a str> {
    let lines = list.lines().filter_map(|line| line.rsplit_once('\t'));
    let lines = lines.filter(|(name, _)| may_name(name, uri));
    lines.max_by_key(|(name, _)| name.len()).map(|(_, options)| options)
}

/// The options that the driver settled for this mapper's file.
pub(super) fn settled_for_this_file() -> Result<Vec<OsString>> {
    let (Some(list), Some(file)) = (std::env::var_os(PER_FILE_VARIABLE), split::uri()) else {
        return Ok(Vec::new());
    };
    let list = std::fs::read_to_string(list).context("reading the options of each input file")?;
    let options =
        options_of(&list, &file).with_context(|| format!("no layout was settled for {file}"))?;
    Ok(options.split_whitespace().map(OsString::from).collect())
}

/// Adds some options to a command.
pub type Define = fn(Command) -> Command;

/// Parses the command line and `more`, or exits with clap's message.
/// The matches are leaked, so that no executable has to compile the code that drops them.
pub(super) fn parse(
    about: &'static str,
    define: &[Define],
    more: Vec<OsString>,
) -> Result<(&'static mut ArgMatches, ReadOptions)> {
    let own = define.iter().fold(Command::new(exit::program()), |command, add| add(command));
    let matches = ReadOptions::augment_args(own)
        .about(about)
        .long_about(None)
        .version(env!("CARGO_PKG_VERSION"))
        .args_override_self(true)
        .get_matches_from(std::env::args_os().chain(more).map(unprotect));
    let read = ReadOptions::from_arg_matches(&matches)?;
    Ok((Box::leak(Box::new(matches)), read))
}

/// Takes some of the parsed options.
pub(super) fn read<Options: Args>(matches: &mut ArgMatches) -> Options {
    Options::from_arg_matches_mut(matches).unwrap_or_else(|error| error.exit())
}

#[test]
fn a_protected_option_is_one_plain_word_and_comes_back_whole() {
    assert_eq!(protect("--window=2"), "--window=2");
    let option = "--token-regex=[é '\"%41]\t${x}";
    let word = protect(option);
    assert!(word.bytes().all(|byte| byte.is_ascii_graphic() && !b"'\"$".contains(&byte)));
    assert_eq!(unprotect(word.into()), option);
}

#[test]
fn files_with_one_path_are_told_apart_by_host() {
    let names = ["/x", "hdfs://a/x", "hdfs://ab/x", "gs://a/x", "hdfs:///y", "/a/x"];
    let list = names.map(|name| per_file_line(name, name)).concat();
    for (uri, name) in [
        ("hdfs://a/x", "hdfs://a/x"),
        ("hdfs://a:8020/x", "hdfs://a/x"),
        ("hdfs://ab/x", "hdfs://ab/x"),
        ("hdfs://abc/x", "/x"),
        ("file:/x", "/x"),
        ("gs://a/x", "gs://a/x"),
        ("hdfs://a:8020/y", "hdfs:///y"),
    ] {
        assert_eq!(options_of(&list, uri), Some(name));
    }
    assert_eq!(options_of(&list, "gs://a/y"), None);
}
