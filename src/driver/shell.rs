//! Command lines: quoting them, and finding the executables that they name.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::Result;
use itertools::Itertools;
use percent_encoding::{NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

/// Stands on both sides of a [`substitution`] within a word.
const SUBSTITUTION: &str = "%%substitution%%";

/// Where `mrp` is, and so the mappers and reducers that were built with it.
pub fn executables_folder() -> Result<PathBuf> {
    let mrp = env::current_exe()?.canonicalize()?;
    Ok(mrp.parent().unwrap_or(Path::new("/")).to_owned())
}

/// The program that a task's command starts, if it is one of this project's.
pub fn own_executable(command: &str) -> Option<PathBuf> {
    let program = command.split(' ').next()?;
    let has_role = ["_map", "_combine", "_reduce"].iter().any(|role| program.ends_with(role));
    let path = executables_folder().ok()?.join(program);
    (has_role && !program.contains('/') && path.is_file()).then_some(path)
}

/// The file that PATH gives for the program `name`.
pub fn on_path(name: &str) -> Option<PathBuf> {
    let path = env::var_os("PATH").filter(|_| !name.contains('/'))?;
    env::split_paths(&path).map(|folder| folder.join(name)).find(|file| file.is_file())
}

/// A part of a word, for which [`quoted`] writes `"$(mrp ARGUMENTS)"`.
pub fn substitution(arguments: &[&str]) -> String {
    let mut encoded = arguments.iter().map(|word| utf8_percent_encode(word, NON_ALPHANUMERIC));
    format!("{SUBSTITUTION}{}{SUBSTITUTION}", encoded.join(","))
}

/// Words as a line of shell, each quoted if it has to be.
pub fn quoted(words: &[impl AsRef<str>]) -> Result<String> {
    let is_safe = |byte: u8| byte.is_ascii_alphanumeric() || b"_-=.,:/+@%".contains(&byte);
    let quote_piece = |(index, piece): (usize, &str)| match index % 2 {
        0 if piece.bytes().all(is_safe) => anyhow::Ok(piece.to_owned()),
        0 => Ok(shlex::try_quote(piece)?.into_owned()),
        _ => {
            let words = piece.split(',').map(|word| percent_decode_str(word).decode_utf8_lossy());
            let words = words.map(String::from).collect_vec();
            Ok(format!("\"$(mrp {})\"", shlex::try_join(words.iter().map(String::as_str))?))
        }
    };
    let quote = |word: &str| match word {
        "" => Ok("''".to_owned()),
        _ => word.split(SUBSTITUTION).enumerate().map(quote_piece).collect(),
    };
    words.iter().map(|word| quote(word.as_ref())).process_results(|mut words| words.join(" "))
}
