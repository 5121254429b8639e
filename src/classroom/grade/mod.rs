//! `mrp grade`: checks each submission of a class in a sandbox, and gives it points by a rubric.

mod inside;
mod rubric;
mod sandbox;
mod sheet;
mod submission;

use std::collections::BTreeMap;
use std::fs;
use std::io::{self, Read, Write};
use std::num::NonZeroUsize;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use anyhow::{Context, Result, ensure};
use indicatif::ProgressBar;
pub use inside::{COMMAND as INSIDE_COMMAND, Inside};
use itertools::Itertools;
pub use rubric::{Part, Rubric};
use sandbox::{Sandbox, SandboxOptions};
use sheet::{Grade, PartGrade, REPORT_START};

use super::check::{CheckOptions, CheckReport, Verdict, in_parallel};
use super::{check_target, counted, temporary, visible};
use crate::local::supervisor::Supervisor;
use crate::task::warn;
use crate::{driver, local, system};

/// Stands for each of a student's files while the rubric is tried. No language accepts it.
const NO_PROGRAM: &[u8] = b"(\n";

/// What to grade, and where the results go.
#[derive(clap::Args)]
pub struct GradeOptions {
    /// A folder with a rubric.toml
    pub assignment: PathBuf,

    /// A folder for each student, named after the student
    #[arg(required = true, value_name = "SUBMISSION")]
    submissions: Vec<PathBuf>,

    /// The folder for the students' reports
    #[arg(long, value_name = "DIR", default_value = "reports")]
    reports: PathBuf,

    /// Also write the grade of the one submission to this file, as Gradescope's results.json
    #[arg(long, value_name = "FILE")]
    gradescope: Option<PathBuf>,

    /// How many submissions run at once [default: one more than the number of cores]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroUsize>,

    #[command(flatten)]
    sandbox: SandboxOptions,
}

struct Student {
    name: String,
    folder: PathBuf,
    report: PathBuf,
}

struct Grader<'a> {
    rubric: &'a Rubric,
    /// For each part, with the full path of its expected answer.
    checks: Vec<CheckOptions>,
    sandbox: Sandbox,
}

/// Writes the sheet to standard output, and tells whether every submission could be graded.
/// `checks` has the options of each of the rubric's parts.
pub fn grade(
    rubric: &Rubric,
    mut checks: Vec<CheckOptions>,
    options: &GradeOptions,
) -> Result<bool> {
    let signals = Supervisor::new()?;
    let students = students(rubric, options)?;
    if let Some(results) = &options.gradescope {
        ensure!(students.len() == 1, "--gradescope takes one submission");
        check_target(results, "json")?;
    }
    let mut expected = Vec::new();
    for (part, check) in rubric.parts.iter().zip(&mut checks) {
        expected.extend(
            expected_files(rubric, part, check)
                .with_context(|| format!("the part {}", part.name))?,
        );
    }
    fs::create_dir_all(&options.reports).with_context(|| options.reports.display().to_string())?;
    // Those who are not graded today may have their folders beside the others'.
    let folders =
        students.iter().flat_map(|student| student.folder.ancestors().take(2)).map(Path::to_owned);
    let others =
        [&rubric.folder, &options.reports, &system::temp_folder()].map(|it| it.canonicalize());
    let secrets =
        folders.chain(others.into_iter().flatten()).chain(expected.iter().cloned()).collect_vec();
    let grader = Grader { rubric, checks, sandbox: Sandbox::new(&options.sandbox, &secrets)? };
    grader.try_rubric()?;
    let is_open = |file: &&PathBuf| !grader.sandbox.has_spare_users || is_open_to_all(file);
    if let Some(file) = expected.iter().find(is_open).filter(|_| options.sandbox.in_container) {
        warn(format_args!(
            "warning: submissions can read {}; grade as root, after `chmod go-rwx` on its folder",
            file.display()
        ));
    }

    io::stdout().write_all(&sheet::header(rubric)?)?;
    let bar = ProgressBar::new(students.len() as u64);
    // A row is printed as soon as all before it are.
    let rows = Mutex::new((0, BTreeMap::new()));
    // With one more than there are cores, a submission that hangs leaves no core idle.
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let jobs = options.jobs.map_or(cores + 1, usize::from);
    let are_whole =
        in_parallel(&students.iter().enumerate().collect_vec(), jobs, |(index, student)| {
            signals.verdict()?;
            let grade = grader.grade(student)?;
            fs::write(&student.report, grade.to_string())
                .with_context(|| student.report.display().to_string())?;
            if let Some(results) = &options.gradescope {
                fs::write(results, format!("{:#}\n", grade.for_gradescope()))
                    .with_context(|| results.display().to_string())?;
            }
            let (next, waiting) = &mut *rows.lock().unwrap();
            waiting.insert(*index, grade.row()?);
            while let Some(row) = waiting.remove(next) {
                bar.suspend(|| io::stdout().write_all(&row))?;
                *next += 1;
            }
            bar.inc(1);
            Ok(grade.is_whole())
        });
    bar.finish_and_clear();
    let left = students.iter().zip(are_whole?).filter(|(_, is_whole)| !is_whole).collect_vec();
    system::say(format_args!(
        "{} graded; the reports are in {}",
        counted(students.len() - left.len(), "submission"),
        options.reports.display()
    ));
    if !left.is_empty() {
        warn(format_args!(
            "not graded, so look at the notes: {}",
            left.iter().map(|(it, _)| &it.name).join(", ")
        ));
    }
    Ok(left.is_empty())
}

fn students(rubric: &Rubric, options: &GradeOptions) -> Result<Vec<Student>> {
    let (mut folders, reports) = (Vec::new(), options.reports.canonicalize().ok());
    for given in &options.submissions {
        let real = given.canonicalize().with_context(|| given.display().to_string())?;
        // `*` also matches the reports of an earlier run, and perhaps the assignment.
        if options.submissions.len() == 1
            || Some(&real) != reports.as_ref() && real != rubric.folder
        {
            let named = if given.file_name().is_some() {
                std::path::absolute(given)?
            } else {
                real.clone()
            };
            folders.push((named, real));
        }
    }
    let folders = folders.into_iter().unique().collect_vec();
    // As many folder names as it takes to tell the students apart, as in `ada/week-2`.
    let name = |path: &Path, depth: usize| {
        path.iter().skip(1).tail(depth).map(|name| visible(name.as_encoded_bytes())).join("/")
    };
    let file_name = |name: &str| format!("{}.txt", name.replace('/', "-"));
    let depth =
        (1..64).find(|depth| folders.iter().map(|it| file_name(&name(&it.0, *depth))).all_unique());
    let depth = depth.context("two submissions have the same name")?;
    let student = |(named, folder): (PathBuf, PathBuf)| {
        let name = name(&named, depth);
        let (report, mut start) = (options.reports.join(file_name(&name)), Vec::new());
        if let Ok(earlier) = fs::File::open(&report) {
            earlier.take(REPORT_START.len() as u64).read_to_end(&mut start)?;
        }
        ensure!(
            REPORT_START.as_bytes().starts_with(&start),
            "{} is not an earlier report, so it is not replaced; give --reports",
            report.display()
        );
        Ok(Student { name, folder, report })
    };
    folders.into_iter().map(student).collect()
}

/// Gives `check` the full path of its expected answer, and returns that answer's files.
fn expected_files(rubric: &Rubric, part: &Part, check: &mut CheckOptions) -> Result<Vec<PathBuf>> {
    let expected = check.expected.as_mut().context("its check needs --expected")?;
    *expected = rubric.folder.join(&expected);
    ensure!(
        part.points.shuffle == 0.0 || check.max_shuffled.is_some(),
        "it has points for `shuffle`, so its check needs --max-shuffled"
    );
    let files = driver::list_inputs(std::slice::from_ref(expected))?;
    let files: Vec<_> = files.iter().map(|file| file.path.canonicalize()).try_collect()?;
    for given in &rubric.given {
        let real = rubric.folder.join(given).canonicalize()?;
        ensure!(
            !files.iter().any(|file| file.starts_with(&real)),
            "giving {given} would give the expected answer away"
        );
    }
    Ok(files)
}

fn is_open_to_all(file: &Path) -> bool {
    let allows = |path: &Path, bit| path.metadata().is_ok_and(|found| found.mode() & bit != 0);
    allows(file, 0o004) && file.ancestors().skip(1).all(|folder| allows(folder, 0o001))
}

impl Grader<'_> {
    /// Fails if the sandbox or the rubric would cost every student all points.
    fn try_rubric(&self) -> Result<()> {
        let folder = temporary()?;
        let files = folder.path().join("files");
        self.rubric
            .files()
            .try_for_each(|name| submission::write(&files, name.as_ref(), NO_PROGRAM))?;
        self.add_given(&files)?;
        for (index, part) in self.rubric.parts.iter().enumerate() {
            let tried =
                self.sandbox.check(&files, &part.words()?, &folder.path().join(index.to_string()));
            let error = match tried {
                Ok(report) => report.error.filter(|error| error.contains(" cannot start")),
                Err(error)
                    if error.is::<sandbox::NoSandbox>() || local::exit_code(&error) > 128 =>
                {
                    return Err(error);
                }
                Err(error) => Some(format!("{error:#}")),
            };
            if let Some(error) = error {
                anyhow::bail!(
                    "the part {} cannot run: {error}\nA submission sees only its own files, the \
                     rubric's `given` files, /usr and the folders of --allow.",
                    part.name
                );
            }
        }
        Ok(())
    }

    fn add_given(&self, files: &Path) -> Result<()> {
        let copy = |name: &String| {
            submission::copy_whole(&self.rubric.folder.join(name), files, name.as_ref())
        };
        self.rubric.given.iter().try_for_each(copy)
    }

    fn grade<'a>(&'a self, student: &'a Student) -> Result<Grade<'a>> {
        let folder = temporary()?;
        let files = folder.path().join("files");
        let copied = submission::copy(&student.folder, self.rubric, &files);
        let copied = copied
            .and_then(|notes| self.add_given(&files).map(|()| notes))
            .map_err(|error| format!("{error:#}"));
        let mut parts = Vec::new();
        for (index, (part, options)) in self.rubric.parts.iter().zip(&self.checks).enumerate() {
            let answer = folder.path().join(index.to_string());
            let report = match copied.as_ref().map(|_| self.check(part, options, &files, &answer)) {
                Err(why) => Err(why.clone()),
                Ok(Err(error)) if local::exit_code(&error) > 128 => return Err(error),
                Ok(checked) => {
                    checked.map_err(|error| format!("the check could not finish: {error:#}"))
                }
            };
            parts.push(PartGrade {
                name: &part.name,
                marks: part.marks(report.as_ref().ok()),
                report,
            });
        }
        Ok(Grade { name: &student.name, notes: copied.unwrap_or_default(), parts })
    }

    fn check(
        &self,
        part: &Part,
        options: &CheckOptions,
        files: &Path,
        answer: &Path,
    ) -> Result<CheckReport> {
        let missing = part.files.iter().filter(|name| !files.join(name).is_file()).join(", ");
        if !missing.is_empty() {
            return Ok(CheckReport::of_failure(Verdict::JobFails, format!("missing: {missing}")));
        }
        let report = self.sandbox.check(files, &part.words()?, answer)?;
        if report.has_answer() { report.compared(answer, options) } else { Ok(report) }
    }
}
