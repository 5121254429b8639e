//! A check's input, as lines that can be cut into splits or left out.

use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::scenario::Scenario;
use crate::classroom::temporary;
use crate::local::input_format::Splits;
use crate::local::splits::FileSplit;
use crate::local::{self, Settings, inputs, lines};

/// The job runs about twenty times, and more if its input has to be shrunk.
pub const LARGEST_INPUT: u64 = 64 << 20;
const MOST_FILES: usize = 1000;

/// The files that a job reads.
pub struct CheckedInput {
    files: Vec<File>,
    /// The number of lines before any was left out.
    full_count: usize,
    /// Holds the files that are copies.
    _folder: tempfile::TempDir,
}

#[derive(Clone)]
struct File {
    path: PathBuf,
    cuts: Cuts,
    lines: Vec<InputLine>,
}

#[derive(Clone, Copy, PartialEq)]
enum Cuts {
    Anywhere,
    Nowhere,
    /// NLineInputFormat: after every `count` lines from the line numbered `first`.
    Every {
        count: usize,
        first: usize,
    },
}

#[derive(Clone)]
struct InputLine {
    /// Its place in the full input. That chooses its split, so it keeps the split as others go.
    number: usize,
    /// With its line end.
    bytes: Box<[u8]>,
}

impl CheckedInput {
    pub fn read(settings: &Settings) -> Result<CheckedInput> {
        let folder = temporary()?;
        let least_split = "mapreduce.input.fileinputformat.split.minsize";
        let least_split: u64 = settings.properties.number(least_split)?.unwrap_or(1);
        let listed = inputs::list(&settings.inputs, &settings.properties)?;
        ensure!(listed.len() <= MOST_FILES, "a check takes at most {MOST_FILES} input files");
        let (mut files, mut count, mut room) = (Vec::new(), 0, LARGEST_INPUT);
        for inputs::ListedFile { path, len } in listed {
            let mut text = Vec::new();
            local::open(&path)
                .and_then(|file| file.take(room + 1).read_to_end(&mut text))
                .with_context(|| format!("cannot read {}", path.display()))?;
            room = room.checked_sub(text.len() as u64).with_context(too_large)?;
            // Hadoop can cut a bzip2 file, so the check cuts an unpacked copy.
            let is_bzip2 = path.extension().is_some_and(|end| end.eq_ignore_ascii_case("bz2"));
            let is_uncut = local::is_compressed(&path) && !is_bzip2;
            let cuts = match settings.wiring.input_format.splits {
                Splits::ByLines(lines) => Cuts::Every { count: lines as usize, first: count },
                _ if is_uncut || text.len() as u64 <= least_split => Cuts::Nowhere,
                _ => Cuts::Anywhere,
            };
            let mut file = File { path, cuts, lines: numbered_lines(&text, count) };
            count += file.lines.len();
            // A pipe can be read only once.
            if len.is_none() || is_bzip2 {
                file.save_in(&folder.path().join(files.len().to_string()))?;
            }
            files.push(file);
        }
        Ok(CheckedInput { files, full_count: count, _folder: folder })
    }

    /// A copy with only the lines whose numbers are in the sorted `kept`.
    pub fn subset(&self, kept: &[usize]) -> Result<CheckedInput> {
        let folder = temporary()?;
        let mut files = Vec::new();
        for (index, File { path, cuts, lines }) in self.files.iter().enumerate() {
            let chosen = lines.iter().filter(|line| kept.binary_search(&line.number).is_ok());
            let mut file =
                File { path: path.clone(), cuts: *cuts, lines: chosen.cloned().collect() };
            if lines.is_empty() || !file.lines.is_empty() {
                file.save_in(&folder.path().join(index.to_string()))?;
                files.push(file);
            }
        }
        Ok(CheckedInput { files, full_count: self.full_count, _folder: folder })
    }

    /// `count` lines from all over the input, and their numbers, unless it has no more. They come in pairs, for a
    /// mapper that looks at a line's neighbour.
    pub fn sample(&self, count: usize) -> Result<Option<(Vec<usize>, CheckedInput)>> {
        let pairs = count.div_ceil(2);
        let kept = (0..count).map(|index| index / 2 * self.full_count / pairs + index % 2);
        let kept = Vec::from_iter(kept);
        (self.full_count > count).then(|| Ok((kept.clone(), self.subset(&kept)?))).transpose()
    }

    pub fn line_count(&self) -> usize {
        self.files.iter().map(|file| file.lines.len()).sum()
    }

    /// Whether Hadoop has a choice of splits.
    pub fn can_be_cut(&self) -> bool {
        self.files.iter().any(|file| file.cuts == Cuts::Anywhere)
    }

    /// The splits of `scenario`, each with its lines.
    pub fn splits(&self, scenario: &Scenario) -> Vec<(FileSplit, Vec<&[u8]>)> {
        let mut splits = Vec::new();
        let mut wants_empty_split = scenario.has_empty_split;
        for file in &self.files {
            let piece = |line: &InputLine| match file.cuts {
                Cuts::Anywhere => {
                    line.number * scenario.pieces.min(self.full_count) / self.full_count
                }
                Cuts::Nowhere => 0,
                Cuts::Every { count, first } => (line.number - first) / count,
            };
            let (mut start, mut end, mut owned) = (0, 0, Vec::new());
            for (index, line) in file.lines.iter().enumerate() {
                // A split starts on the last byte of the line before it, and byte 0 is the first's.
                if end > 1 && piece(line) != piece(&file.lines[index - 1]) {
                    splits.push((file.split(start, end - 1), std::mem::take(&mut owned)));
                    start = end - 1;
                }
                end += line.bytes.len() as u64;
                owned.extend(lines::split(&line.bytes).map(|(text, _)| text));
            }
            splits.push((file.split(start, end), owned));
            if file.cuts == Cuts::Anywhere && std::mem::take(&mut wants_empty_split) {
                splits.push((file.split(end, end), Vec::new()));
            }
        }
        splits
    }
}

impl File {
    fn split(&self, start: u64, end: u64) -> FileSplit {
        let is_stream = local::is_compressed(&self.path);
        FileSplit {
            path: self.path.clone(),
            start,
            len: end - start,
            is_stream,
            followers: Vec::new(),
        }
    }

    /// The copy keeps the file's name, which a mapper may use as a document's.
    fn save_in(&mut self, folder: &Path) -> Result<()> {
        let is_packed = local::is_compressed(&self.path);
        let name = if is_packed { self.path.file_stem() } else { self.path.file_name() };
        self.path = folder.join(name.unwrap_or("input".as_ref()));
        fs::create_dir(folder)?;
        let text: Vec<u8> = self.lines.iter().flat_map(|line| &line.bytes).copied().collect();
        Ok(fs::write(&self.path, text)?)
    }
}

pub fn too_large() -> String {
    format!(
        "the input is over {} MiB, and a check runs the job many times: give it a sample, as from \
         `head -n 10000`",
        LARGEST_INPUT >> 20
    )
}

fn numbered_lines(text: &[u8], first: usize) -> Vec<InputLine> {
    let mut rest = text;
    let line =
        |(number, (_, len))| Some(InputLine { number, bytes: rest.split_off(..len)?.into() });
    (first..).zip(lines::split(text)).map_while(line).collect()
}
