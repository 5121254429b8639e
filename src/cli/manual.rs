//! `mrp manual` and `mrp completions`, both made from the same definitions as `--help`.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::{Arg, ArgMatches, value_parser};
use clap_complete::Shell;

use super::{MrpCommand, command};

pub(super) const PAGES: MrpCommand = MrpCommand {
    name: "manual",
    define: |command| {
        let folder = Arg::new("DIR").required(true).value_parser(value_parser!(PathBuf));
        command
            .about("Write a manual page for each command")
            .arg(folder.help("Where the pages go"))
            .after_help("Example:\n  mrp manual ~/.local/share/man/man1")
    },
    run: write_pages,
};

pub(super) const COMPLETIONS: MrpCommand = MrpCommand {
    name: "completions",
    define: |command| {
        command
            .about("Print the script with which a shell completes mrp's options")
            .arg(Arg::new("SHELL").required(true).value_parser(value_parser!(Shell)))
            .after_help("Example:\n  eval \"$(mrp completions bash)\"")
    },
    run: print_completions,
};

fn write_pages(matches: &ArgMatches) -> Result<()> {
    let folder: &PathBuf = matches.get_one("DIR").expect("required");
    std::fs::create_dir_all(folder)
        .and_then(|()| clap_mangen::generate_to(command(), folder))
        .with_context(|| folder.display().to_string())
}

fn print_completions(matches: &ArgMatches) -> Result<()> {
    let shell: Shell = *matches.get_one("SHELL").expect("required");
    // clap_complete panics on a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command(), "mrp", &mut script);
    Ok(std::io::stdout().write_all(&script)?)
}
