//! Tools for teaching and grading. They run jobs on the local engine.

mod call;
pub mod chart;
pub mod check;
pub mod compare;
pub mod diff;
pub mod grade;
mod likeness;
mod sample;
mod tolerance;
pub mod trace;
mod watch;

use std::fmt::Write;
use std::path::Path;

use anyhow::ensure;
use bstr::ByteSlice;
pub use call::JobCall;
pub use likeness::{Likeness, LikenessOptions};
pub use tolerance::Tolerance;

use crate::local::Settings;
use crate::local::arguments::Arguments;

/// The job of `mrp stream`'s flags, for a tool that never writes to its `-output`.
pub fn settings_without_output(flags: &[String]) -> anyhow::Result<Settings> {
    let mut flags = flags.to_vec();
    if Arguments::parse(&flags)?.first("output").is_none() {
        flags.extend(["-output".into(), "output".into()]);
    }
    Settings::parse(&flags)
}

/// A private folder in `TMPDIR`.
fn temporary() -> std::io::Result<tempfile::TempDir> {
    crate::local::private_folder(&crate::system::temp_folder(), "mrp-")
}

/// A record as people can read it: `→` for a TAB, `␣` for a space at its end, and an escape for a
/// control character or a byte that is not UTF-8.
fn visible(record: &[u8]) -> String {
    let text = record.trim_end_with(|character| character == ' ');
    let mut shown = String::new();
    for chunk in ByteSlice::utf8_chunks(text) {
        for character in chunk.valid().chars() {
            match character {
                '\t' => shown.push('→'),
                _ if character.is_control() => shown.extend(character.escape_default()),
                _ => shown.push(character),
            }
        }
        _ = write!(shown, "{}", chunk.invalid().escape_ascii());
    }
    shown + &"␣".repeat(record.len() - text.len())
}

/// `1 line`, `2,000 lines`.
pub fn counted(count: impl TryInto<u64>, noun: &str) -> String {
    let count = count.try_into().unwrap_or(u64::MAX);
    format!("{} {noun}{}", indicatif::HumanCount(count), if count == 1 { "" } else { "s" })
}

/// Text that stays text in HTML and SVG, also inside an attribute's double quotes.
fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

/// At most the first `most` characters, and a mark if there were more.
fn clipped(text: &str, most: usize) -> String {
    match text.char_indices().nth(most) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.into(),
    }
}

/// Refuses, before any work is done, a `target` that is not named as a file of its kind. That
/// keeps a slip such as `-o in.txt` from replacing an input.
pub fn check_target(target: &Path, extension: &str) -> anyhow::Result<()> {
    let name = target.display();
    ensure!(
        target.extension().is_some_and(|end| end.eq_ignore_ascii_case(extension)),
        "{name}: this will be {}, so its name must end in .{extension}",
        extension.to_uppercase()
    );
    let target = std::path::absolute(target)?;
    ensure!(target.parent().is_some_and(Path::is_dir), "{name}: its folder does not exist");
    Ok(())
}
