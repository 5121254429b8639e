//! Running one check where the submission can harm nothing.
//!
//! The whole check runs inside, since a student's script is untrusted too. The expected answer
//! stays outside: [`inside`](super::inside) sends out its report and the job's answer.

use std::ffi::OsString;
use std::os::unix::fs::chown;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::time::Duration;
use std::{env, fmt, fs};

use anyhow::{Context, Result, ensure};
use itertools::Itertools;
use tempfile::TempDir;

use super::{inside, submission};
use crate::classroom::check::CheckReport;
use crate::classroom::temporary;
use crate::classroom::watch::{Watch, plain_launcher};
use crate::driver::on_path;
use crate::local::TaskFailure;
use crate::local::child::Launch;
use crate::local::workspace::Program;

/// What interpreters need. The rest of `/etc` may hold passwords.
const SYSTEM: [&str; 12] = [
    "/usr",
    "/bin",
    "/sbin",
    "/lib*",
    "/etc/alternatives",
    "/etc/ld.so.*",
    "/etc/localtime",
    "/etc/java*",
    "/etc/python*",
    "/etc/perl",
    "/etc/php",
    "/etc/R",
];
/// Neither Debian nor systemd gives these to anyone, and a container's 65,536 ids include them.
const SPARE_USERS: std::ops::Range<u32> = 60_578..61_184;
/// The check has limits of its own. This ends one that a submission has managed to stall.
const LONGEST_CHECK: Duration = Duration::from_secs(3600);
const MRP_INSIDE: &str = "/grade/bin";

/// How submissions are kept apart from the machine.
#[derive(clap::Args)]
pub struct SandboxOptions {
    /// Let submissions read this folder too, such as a Python installation outside /usr
    #[arg(long, value_name = "DIR", conflicts_with = "in_container")]
    allow: Vec<PathBuf>,

    /// The size of a submission's scratch folder, which is kept in memory
    #[arg(long, value_name = "MIB", default_value_t = 512, value_parser = clap::value_parser!(u32).range(1..))]
    disk_limit: u32,

    /// This is a container that holds nothing of value, so do without bubblewrap
    #[arg(long)]
    pub(super) in_container: bool,
}

pub struct Sandbox {
    /// `bwrap` and the arguments that all runs share, unless this is a container.
    bubblewrap: Option<Vec<OsString>>,
    mrp: PathBuf,
    /// Root's programs run as spare users, since limits and permissions do not bind root.
    pub has_spare_users: bool,
    disk_bytes: u64,
    runs: AtomicU32,
    _copy_of_mrp: TempDir,
}

impl Sandbox {
    /// `secrets` are hidden even if they lie within a folder that submissions may read.
    pub fn new(options: &SandboxOptions, secrets: &[PathBuf]) -> Result<Sandbox> {
        let (has_spare_users, mut mrp, copy) =
            (has_spare_users(), env::current_exe()?, temporary()?);
        if has_spare_users {
            // They may not be able to reach root's own.
            submission::write(copy.path(), "mrp".as_ref(), &fs::read(mrp)?)?;
            mrp = copy.path().join("mrp");
        }
        let disk_bytes = u64::from(options.disk_limit) << 20;
        let mut sandbox = Sandbox {
            bubblewrap: None,
            mrp,
            has_spare_users,
            disk_bytes,
            runs: 0.into(),
            _copy_of_mrp: copy,
        };
        if !options.in_container {
            sandbox.bubblewrap = Some(sandbox.bubblewrap(&options.allow, secrets)?);
        }
        Ok(sandbox)
    }

    fn bubblewrap(&self, allowed: &[PathBuf], secrets: &[PathBuf]) -> Result<Vec<OsString>> {
        let bwrap = on_path("bwrap").ok_or(NoSandbox("bwrap is not on PATH".into()))?;
        let mut visible = SYSTEM
            .iter()
            .flat_map(|it| glob::glob(it))
            .flatten()
            .flatten()
            .filter(|it| it.exists())
            .collect_vec();
        for folder in allowed {
            let real =
                folder.canonicalize().with_context(|| format!("--allow {}", folder.display()))?;
            ensure!(
                !Path::new("/tmp").starts_with(&real),
                "--allow {}: name a folder within it",
                folder.display()
            );
            visible.extend([real, std::path::absolute(folder)?].into_iter().dedup());
        }
        let inherited = env::var_os("PATH").unwrap_or_default();
        let path =
            env::split_paths(&inherited).filter(|it| visible.iter().any(|top| it.starts_with(top)));
        let path = [MRP_INSIDE.into()]
            .into_iter()
            .chain(path)
            .chain(["/usr/local/bin", "/usr/bin", "/bin"].map(Into::into));

        let mut words = vec![bwrap.into_os_string()];
        let mut add = |flags: &str, paths: &[&Path]| {
            words.extend(flags.split(' ').map(OsString::from).chain(paths.iter().map(Into::into)));
        };
        add("--unshare-net --unshare-pid --unshare-ipc --unshare-uts --unshare-cgroup-try", &[]);
        add("--as-pid-1 --new-session --die-with-parent --cap-drop ALL", &[]);
        match self.has_spare_users {
            true => add("--cap-add CAP_SETUID --cap-add CAP_SETGID", &[]),
            false => add("--unshare-user --disable-userns", &[]),
        }
        add(
            "--clearenv --setenv LANG C.UTF-8 --setenv PATH",
            &[env::join_paths(path.unique())?.as_ref()],
        );
        add("--proc /proc --remount-ro /proc --dev /dev", &[]);
        add(&format!("--perms 1777 --size {} --tmpfs /tmp", self.disk_bytes), &[]);
        add(&format!("--perms 1777 --size {} --tmpfs /dev/shm", 16 << 20), &[]);
        for path in &visible {
            // Folders that bubblewrap makes by itself may be closed to a spare user.
            path.ancestors()
                .skip(1)
                .collect_vec()
                .iter()
                .rev()
                .skip(1)
                .for_each(|it| add("--dir", &[it]));
            add("--ro-bind", &[path, path]);
        }
        for (top, real) in visible.iter().filter_map(|top| Some((top, top.canonicalize().ok()?))) {
            let within = secrets
                .iter()
                .filter_map(|secret| secret.strip_prefix(&real).ok())
                .filter(|it| *it != Path::new(""));
            for inner in within.sorted().coalesce(|outer, next| {
                if next.starts_with(outer) { Ok(outer) } else { Err((outer, next)) }
            }) {
                let secret = top.join(inner);
                match secret.is_dir() {
                    true => {
                        ["--tmpfs", "--remount-ro"].iter().for_each(|flag| add(flag, &[&secret]))
                    }
                    false => add("--ro-bind /dev/null", &[&secret]),
                }
            }
        }
        add(
            &format!("--dir /grade --dir {MRP_INSIDE} --ro-bind"),
            &[&self.mrp, &Path::new(MRP_INSIDE).join("mrp")],
        );
        Ok(words)
    }

    /// Runs `mrp check` with these `words` on a copy of `files`. The job's answer goes into the
    /// folder `answer`.
    pub fn check(&self, files: &Path, words: &[String], answer: &Path) -> Result<CheckReport> {
        let spare =
            std::process::id().wrapping_mul(37).wrapping_add(self.runs.fetch_add(1, Relaxed));
        let user =
            self.has_spare_users.then(|| SPARE_USERS.start + spare % SPARE_USERS.len() as u32);
        let (watch, own) = (Watch::new(None), temporary()?);
        let mut argv = Vec::<OsString>::new();
        let (mrp, files, scratch) = match &self.bubblewrap {
            Some(bubblewrap) => {
                argv.extend(bubblewrap.iter().cloned().chain(["--ro-bind".into(), files.into()]));
                let (mark, value) = watch.mark();
                let last = format!(
                    "/grade/files --remount-ro /dev --remount-ro / --chdir / --setenv {mark} {value}"
                );
                argv.extend(last.split(' ').map(OsString::from));
                (Path::new(MRP_INSIDE).join("mrp"), "/grade/files".into(), Path::new("/tmp"))
            }
            None => {
                submission::copy_whole(files, &own.path().join("files"), "".as_ref())?;
                chown(own.path(), user, user)?;
                (self.mrp.clone(), own.path().join("files"), own.path())
            }
        };
        argv.extend([mrp.into(), inside::COMMAND.into(), files.into(), scratch.into()]);
        argv.extend(user.map(|user| format!("--user={user}").into()));
        argv.extend(self.bubblewrap.is_some().then(|| "--is-alone".into()));
        argv.extend(["--".into()].into_iter().chain(words.iter().map(OsString::from)));

        let mut launcher = plain_launcher(LONGEST_CHECK)?;
        launcher.output_limit = 2 * self.disk_bytes;
        let (program, variables) =
            (&Program { title: "the check".into(), argv, warning: None }, &[watch.mark()]);
        let launch =
            Launch { program, task: "", folder: "/".as_ref(), variables, may_exit_early: true };
        let mut receiver = inside::Receiver::new(answer)?;
        let ended = watch.over(&launcher.supervisor, || {
            launcher.run(launch, |_| Ok(()), &mut |lines: &[u8]| receiver.take(lines))
        });
        launcher.supervisor.verdict()?;
        match ended.map_err(anyhow::Error::downcast::<TaskFailure>) {
            Ok(_) => receiver.report(),
            Err(Err(error)) => Err(error),
            Err(Ok(TaskFailure { cause, .. })) => {
                let last = cause.lines().last().unwrap_or_default().trim();
                ensure!(!last.starts_with("bwrap: "), NoSandbox(last.into()));
                Err(anyhow::anyhow!("{}", last.trim_start_matches("mrp: ")))
            }
        }
    }
}

/// Why bubblewrap cannot be used.
#[derive(Debug)]
pub struct NoSandbox(String);

impl fmt::Display for NoSandbox {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(
            out,
            "cannot make a sandbox ({}). Submissions are other people's code, so they need Linux \
             and bubblewrap 0.8 or later. If this is already a container that holds nothing of \
             value, give --in-container.",
            self.0
        )
    }
}

impl std::error::Error for NoSandbox {}

fn has_spare_users() -> bool {
    let ranges = fs::read_to_string("/proc/self/uid_map").unwrap_or_default();
    let ranges = ranges.split_whitespace().flat_map(str::parse::<u64>).tuples();
    let mut ranges = ranges.map(|(first, _, count)| first..first + count);
    rustix::process::geteuid().is_root()
        && ranges.any(|ids| {
            [SPARE_USERS.start, SPARE_USERS.end].iter().all(|id| ids.contains(&(*id).into()))
        })
}
