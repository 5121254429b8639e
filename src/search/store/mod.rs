//! An index folder: the reducers' part files, and the driver's files that describe them.
//!
//! The layout is set out in docs/index-format.md. Stored indexes must open in every later release,
//! so any change to it, or to how text becomes terms, needs a new format number.

mod lengths;
mod manifest;
mod pages;

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use itertools::Itertools;
pub use lengths::Lengths;
pub use manifest::Description;
use manifest::{IndexManifest, StoredFile};
use pages::{Lines, SortedFile, checksum};

use crate::task::Text;

const MANIFEST: &str = "_mrp_index.json";
const PAGES: &str = "_mrp_pages";
/// The name under which [`seal`] expects the `doc→length` lines, in the order of the ids.
pub const DOCUMENTS: &str = "_mrp_documents";

/// Makes an index of a `folder` that holds part files and [`DOCUMENTS`].
pub fn seal(folder: &Path, description: Description) -> Result<()> {
    let names = [DOCUMENTS.to_owned()].into_iter().chain(part_names(folder)?);
    let measure =
        |name| anyhow::Ok(StoredFile { bytes: folder.join(&name).metadata()?.len(), name });
    let manifest = IndexManifest::new(description, names.map(measure).try_collect()?);
    let json = serde_json::to_string_pretty(&manifest)? + "\n";

    let mut table = BufWriter::new(File::create(folder.join(PAGES))?);
    table.write_all(&checksum(&[json.as_bytes()]))?;
    for file in &manifest.files {
        pages::describe(File::open(folder.join(&file.name))?, &mut table)?;
    }
    table.flush()?;
    Ok(fs::write(folder.join(MANIFEST), json)?)
}

fn part_names(folder: &Path) -> Result<Vec<String>> {
    let names = folder.read_dir()?.map_ok(|entry| entry.file_name().to_string_lossy().into_owned());
    let names: Vec<_> = names.filter_ok(|name| name.starts_with("part-")).try_collect()?;
    Ok(names.into_iter().sorted().collect())
}

/// An open index. It reads only the pages that a look-up needs, and checks each one.
pub struct Index {
    /// How it was made.
    pub description: Description,
    folder: PathBuf,
    table: File,
    /// The documents and then the parts, each with the place of its entries in `table`.
    files: Vec<(StoredFile, u64)>,
}

impl Index {
    /// Refuses a folder that is no index, is unfinished, or whose files are not as they were made.
    pub fn open(folder: &Path) -> Result<Self> {
        let name = folder.display();
        ensure!(folder.exists(), "{name}: no such folder");
        ensure!(
            folder.join(MANIFEST).exists(),
            "{name} is not an index, or is an unfinished one: it has no {MANIFEST}; make one \
             with `mrp index INPUT -o DIR`"
        );
        ensure!(folder.join("_SUCCESS").exists(), "{name} is unfinished: it has no _SUCCESS");
        let json = fs::read(folder.join(MANIFEST)).with_context(|| format!("{name}/{MANIFEST}"))?;
        manifest::check_format(&json).with_context(|| name.to_string())?;
        Self::checked(folder, &json).with_context(|| damaged(folder))
    }

    fn checked(folder: &Path, json: &[u8]) -> Result<Self> {
        let table = File::open(folder.join(PAGES)).context(PAGES)?;
        let mut stored = [0; 4];
        table.read_exact_at(&mut stored, 0).context(PAGES)?;
        ensure!(stored == checksum(&[json]), "{MANIFEST} does not match its checksum");
        let manifest: IndexManifest = serde_json::from_slice(json).context(MANIFEST)?;

        let (mut files, mut table_len) = (Vec::new(), stored.len() as u64);
        for file in manifest.files {
            let StoredFile { name, bytes } = &file;
            let found = folder.join(name).metadata().with_context(|| name.clone())?.len();
            ensure!(found == *bytes, "{name} has {found} bytes instead of {bytes}");
            files.push((file, table_len));
            table_len += pages::table_bytes(found);
        }
        ensure!(table.metadata()?.len() == table_len, "{PAGES} has the wrong size");
        let listed = files.iter().map(|(file, _)| file.name.clone());
        ensure!(
            listed.eq([DOCUMENTS.to_owned()].into_iter().chain(part_names(folder)?)),
            "it holds a part file that is not its own"
        );
        Ok(Self { description: manifest.description, folder: folder.to_owned(), table, files })
    }

    /// The posting list of each of `terms`; it is empty for a term that no document holds.
    pub fn postings(&self, terms: &[&str]) -> Result<Vec<Postings>> {
        let mut lists = terms.iter().map(|_| Postings::default()).collect_vec();
        for part in 1..self.files.len() {
            if lists.iter().all(|list| !list.text().is_empty()) {
                break;
            }
            let file = self.file(part)?;
            for (term, list) in terms.iter().zip(&mut lists) {
                if list.text().is_empty() {
                    *list = find(&file, term).with_context(|| damaged(&self.folder))?;
                }
            }
        }
        Ok(lists)
    }

    /// A reader of the documents' lengths and texts.
    pub fn lengths(&self) -> Result<Lengths<'_>> {
        Ok(Lengths::new(self.file(0)?, &self.folder))
    }

    /// Files are opened as they are needed, since there may be more parts than open files allowed.
    fn file(&self, number: usize) -> Result<SortedFile<'_>> {
        let (stored, table_start) = &self.files[number];
        let path = self.folder.join(&stored.name);
        let data = File::open(&path).with_context(|| path.display().to_string())?;
        Ok(SortedFile { stored, data, table: &self.table, table_start: *table_start })
    }
}

fn damaged(folder: &Path) -> String {
    format!("{} is damaged and must be built again", folder.display())
}

/// The postings of one term, as its line spells them.
#[derive(Default)]
pub struct Postings {
    lines: Lines,
    range: std::ops::Range<usize>,
}

impl Postings {
    /// `doc:tf doc:tf …`
    pub fn text(&self) -> Text<'_> {
        self.lines.text().slice(self.range.clone())
    }

    /// How many documents hold the term.
    pub fn document_count(&self) -> usize {
        memchr::memchr_iter(b' ', &self.text()).count() + usize::from(!self.range.is_empty())
    }
}

fn find(part: &SortedFile, term: &str) -> Result<Postings> {
    // The shuffle compared each term with its TAB after it.
    let key = format!("{term}\t");
    let is_not_after = |other: Text| other.iter().chain(b"\t").le(key.as_bytes());
    let Some(page) = part.last_page_where(0..part.page_count(), is_not_after)? else {
        return Ok(Postings::default());
    };
    let lines = part.lines_starting_in(page, Some(key.as_bytes()))?;
    let mut start = 0;
    for end in memchr::memchr_iter(b'\n', &lines.text()).collect_vec() {
        if lines.text()[start..end].starts_with(key.as_bytes()) {
            return Ok(Postings { lines, range: start + key.len()..end });
        }
        start = end + 1;
    }
    Ok(Postings::default())
}
