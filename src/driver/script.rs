//! Starting a job's script.

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::{env, fmt, fs, io};

use anyhow::{Context, Result, ensure};
use bstr::ByteSlice;

use super::interrupt;
use super::plan::{Plan, WORK_VARIABLE};
use super::shell::{executables_folder, quoted};
use super::variables::Variables;

/// The files that built-in scripts source.
const LIBRARIES: &[(&str, &str)] = &[
    ("lib.sh", include_str!("../../scripts/lib.sh")),
    ("blocks.sh", include_str!("../../scripts/blocks.sh")),
    ("flows.sh", include_str!("../../scripts/flows.sh")),
    ("pages.sh", include_str!("../../scripts/pages.sh")),
    ("regions.sh", include_str!("../../scripts/regions.sh")),
];
/// Set by a job's script that was started directly, so that the file itself runs, with any edits.
pub const SCRIPT_VARIABLE: &str = "MRP_SCRIPT";

/// The script of a job.
pub enum Script {
    /// The text of one that `mrp` carries.
    BuiltIn(&'static str),
    /// One of the user's, and its arguments.
    File(PathBuf, Vec<OsString>),
}

/// The script ended with this status, and whatever failed in it has said why.
#[derive(Debug)]
pub struct ScriptFailed(pub u8);

impl fmt::Display for ScriptFailed {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "the job's script ended with status {}", self.0)
    }
}

impl std::error::Error for ScriptFailed {}

impl Script {
    /// The file that runs, unless it is the text that `mrp` carries.
    pub(super) fn users_file(&self) -> Option<PathBuf> {
        let path = match self {
            Self::File(path, _) => path.clone(),
            Self::BuiltIn(text) => PathBuf::from(
                env::var_os(SCRIPT_VARIABLE)
                    .filter(|path| fs::read(path).is_ok_and(|own| own != text.as_bytes()))?,
            ),
        };
        std::path::absolute(path).ok()
    }

    /// Whether it passes counters on to tasks.
    pub(super) fn passes_counters(&self) -> bool {
        let text = match (self, self.users_file()) {
            (Self::BuiltIn(text), None) => text.to_string(),
            (_, path) => path.and_then(|path| fs::read_to_string(path).ok()).unwrap_or_default(),
        };
        text.contains("counter_options")
    }

    /// Runs the script to its end, and returns the step that it names as its result.
    pub(super) fn run(&self, plan: &Plan, variables: &Variables) -> Result<String> {
        let folder = plan.work.join("_scripts");
        fs::create_dir_all(&folder)?;
        LIBRARIES.iter().try_for_each(|(name, text)| fs::write(folder.join(name), text))?;
        fs::write(folder.join("options.sh"), variables.to_shell()?)?;
        let (script, arguments) = match (self, env::var_os(SCRIPT_VARIABLE)) {
            (Self::File(script, arguments), _) => (script.clone(), arguments.clone()),
            (Self::BuiltIn(_), Some(script)) => (script.into(), Vec::new()),
            (Self::BuiltIn(text), None) => {
                fs::write(folder.join("job.sh"), text)?;
                (folder.join("job.sh"), Vec::new())
            }
        };

        // A script that comes through a pipe can be read only once.
        let text = if script.is_file() { fs::read(&script)? } else { Vec::new() };
        ensure!(
            !text.lines_with_terminator().next().is_some_and(|line| line.ends_with(b"\r\n")),
            "the lines of {} end in CRLF, as on Windows: save the file with LF line ends",
            script.display()
        );

        let (ours, inherited) = (executables_folder()?, env::var_os("PATH").unwrap_or_default());
        if plan.dry_run {
            println!("export PATH={}:\"$PATH\"", quoted(&[ours.to_string_lossy()])?);
        }
        let path = env::join_paths([ours].into_iter().chain(env::split_paths(&inherited)))?;
        let mut bash = Command::new("bash");
        bash.args(["-c", r#"source "$MRP_WORK/_scripts/lib.sh"; source "$0""#])
            .arg(std::path::absolute(script)?)
            .args(arguments)
            .env_remove(SCRIPT_VARIABLE)
            .env(WORK_VARIABLE, &plan.work)
            .env("MRP", env::current_exe()?)
            .env("PATH", path)
            .stdin(Stdio::null())
            // Standard output is for the result alone.
            .stdout(if plan.dry_run { Stdio::inherit() } else { io::stderr().into() });
        let status = interrupt::run_in_own_group(&mut bash).context("starting bash")?;
        if !status.success() {
            return Err(ScriptFailed(status.code().unwrap_or(1) as u8).into());
        }
        let result = fs::read_to_string(folder.join("result"));
        result.ok().context("the script ended without calling `result`")
    }
}
