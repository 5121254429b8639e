//! Joining many small files, since a task for each would cost more than its work.

use std::fs::{self, File};
use std::io::{BufWriter, Read, Write};
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result};
use itertools::Itertools;

use super::inputs::InputFile;
use crate::local::{self, lines};
use crate::system;
use crate::task::split::{FILE_SEPARATOR, JOINED_SUFFIX, Origins};

/// A file with less than this is not worth a task of its own, if there are many.
pub const SMALL_FILE_BYTES: u64 = 1 << 20;
pub const MANY_FILES: usize = 16;
/// No engine splits a file of this size unasked, so a task can always tell where its lines are from.
const LARGEST_JOINED: u64 = 256 << 20;
const MOST_HELD_BYTES: u64 = 64 << 20;

/// Reads small files into memory, if there are many. What cannot be read is reported later.
pub fn hold(files: &mut [InputFile]) {
    let count = files.len();
    if count <= MANY_FILES {
        return;
    }
    let share = count.div_ceil(std::thread::available_parallelism().map_or(1, usize::from));
    std::thread::scope(|scope| {
        for files in files.chunks_mut(share) {
            let mut room = MOST_HELD_BYTES * files.len() as u64 / count as u64;
            let hold_all =
                move || files.iter_mut().for_each(|file| file.held = read_small(file, &mut room));
            let _ = system::spawn_in(scope, hold_all);
        }
    });
}

fn read_small(file: &InputFile, room: &mut u64) -> Option<Arc<[u8]>> {
    let is_elsewhere = file.is_remote() || file.is_standard_input();
    if is_elsewhere || local::is_stream(&file.path) || local::is_compressed(&file.path) {
        return None;
    }
    let mut input = local::open(&file.path).ok()?;
    let len = file.bytes().ok().filter(|&len| len < SMALL_FILE_BYTES.min(*room))?;
    *room -= len;
    let mut contents = vec![0; len as usize];
    input.read_exact(&mut contents).ok().map(|()| contents.into())
}

/// Replaces the small files that are read in one way by a few files in `folder`. With
/// `marks_ends`, a line shows where each one ended.
pub fn join(files: &mut Vec<InputFile>, marks_ends: bool, folder: &Path) -> Result<Origins> {
    let mut origins = Origins::new();
    let size = |file: &InputFile| file.bytes().ok().filter(|&bytes| bytes < SMALL_FILE_BYTES);
    let small =
        files.iter().enumerate().filter(|(_, file)| file.may_be_joined && !file.is_remote());
    let small = small.filter_map(|(index, file)| Some((index, size(file)?))).collect_vec();
    if small.len() <= MANY_FILES {
        return Ok(origins);
    }
    fs::create_dir_all(folder)?;
    let cores = std::thread::available_parallelism()?.get() as u64;
    let total: u64 = small.iter().map(|(_, bytes)| bytes).sum();
    let share = total.div_ceil(cores).clamp(SMALL_FILE_BYTES, LARGEST_JOINED);

    let kinds = small.into_iter().into_group_map_by(|&(index, _)| &files[index].mapper_options);
    let (mut is_joined, mut joined, mut text) = (vec![false; files.len()], Vec::new(), Vec::new());
    for kind in kinds.into_values().filter(|kind| kind.len() > 1).sorted() {
        let mut before = 0;
        let turn = |&(_, bytes): &(usize, u64)| (before / share, before += bytes).0;
        for (_, members) in &kind.iter().copied().chunk_by(turn) {
            let name = format!("small-files-{}{JOINED_SUFFIX}", joined.len() + 1);
            let mut out = BufWriter::with_capacity(1 << 20, File::create(folder.join(&name))?);
            let (mut starts, mut line) = (Vec::new(), 1);
            for (index, _) in members {
                let file = &files[index];
                read_lines(file, &mut text).with_context(|| file.name.clone())?;
                if text.contains(&FILE_SEPARATOR) {
                    continue;
                }
                // In a table, each row is a document already.
                if marks_ends && file.is_plain_text() {
                    text.extend([FILE_SEPARATOR, b'\n']);
                }
                out.write_all(&text).context("joining the small files")?;
                starts.push((line, file.name.clone()));
                line += lines::count(&text);
                is_joined[index] = true;
            }
            out.flush().context("joining the small files")?;
            let (path, model) = (folder.join(&name), files[kind[0].0].clone());
            joined.push(InputFile { name: name.clone(), path, held: None, ..model });
            origins.push((name, starts));
        }
    }
    let mut is_joined = is_joined.into_iter();
    files.retain(|_| is_joined.next() == Some(false));
    files.extend(joined);
    Ok(origins)
}

/// Makes `text` the file's lines, each ended by LF.
fn read_lines(file: &InputFile, text: &mut Vec<u8>) -> Result<()> {
    text.clear();
    file.open()?.read_to_end(text)?;
    if !lines::is_clean(text) {
        *text = lines::cleaned(text, &mut Vec::new()).to_vec();
    }
    Ok(())
}
