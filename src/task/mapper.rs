//! The map loop.

use std::io::{self, Read};

use anyhow::{Context, Result, ensure};
use clap::ArgMatches;

use super::bad_records::BadRecords;
use super::encoding::{self, Encoding};
use super::exit::or_fail;
use super::options::{self, Define};
use super::output::widen_pipe;
use super::{Input, Output, Split, Text, WithOffsets, combiner, split, wiring};

/// The whole of a mapper's `main`. `about` is the first line of `--help`, and `Options` is the
/// command line: a `clap::Args` struct, or `()`.
pub fn mapper<Options: clap::Args>(
    about: &'static str,
    body: impl FnOnce(Options, &mut MapTask) -> Result<()>,
) {
    let (matches, mut task) = or_fail(MapTask::start(about, Options::augment_args));
    or_fail(body(options::read(matches), &mut task));
    or_fail(task.finish());
}

/// A mapper's input and output. Run one of its loops, once.
pub struct MapTask {
    /// At its first block, once it has been opened.
    input: Option<Input>,
    encoding: Option<&'static Encoding>,
    bad_records: BadRecords,
    out: Output,
}

impl MapTask {
    fn start(about: &'static str, define: Define) -> Result<(&'static mut ArgMatches, Self)> {
        let (matches, read) = options::parse(about, &[define], options::settled_for_this_file()?)?;
        let (bad_records, out) = (BadRecords::new(read.skip_bad_records), Output::stdout()?);
        Ok((matches, Self { input: None, encoding: read.encoding, bad_records, out }))
    }

    fn finish(mut self) -> Result<()> {
        combiner::check_all_flushed()?;
        self.bad_records.report(&mut self.out);
        self.out.finish();
        Ok(())
    }

    /// Runs `map` for each line, which is UTF-8 and has no line end. An error marks the line as a
    /// [bad record](super#bad-records).
    #[inline]
    pub fn each_line(
        &mut self,
        mut map: impl FnMut(Text, &mut Output) -> Result<()>,
    ) -> Result<()> {
        self.read_with(&mut (), |(), _| {}, |(), line, out| map(line, out))
    }

    /// Where to emit what is left after the loop.
    pub fn out(&mut self) -> &mut Output {
        &mut self.out
    }

    /// The part of a file that this mapper is given.
    pub fn split(&mut self) -> Result<Split<'_>> {
        self.open(stdin)
    }

    /// The same, and makes each line come as `offset→line`. Call it before anything else.
    pub(crate) fn split_with_offsets(&mut self) -> Result<Split<'_>> {
        self.open(stdin_with_offsets)
    }

    fn open(&mut self, how: fn(Option<&'static Encoding>) -> Result<Input>) -> Result<Split<'_>> {
        let input = match &mut self.input {
            Some(input) => input,
            unopened => {
                let input = unopened.insert(how(self.encoding)?);
                next_block(input);
                input
            }
        };
        Ok(Split { input })
    }

    /// The one map loop. `look_ahead` sees each block of sound text before `map` gets its lines,
    /// for work that is quicker in bulk.
    ///
    /// The compiler inlines a long closure only if it is called from one place. So a loop that is
    /// built on this one should call the executable's closure from one place too.
    #[inline]
    pub(crate) fn read_with<Reader>(
        &mut self,
        reader: &mut Reader,
        look_ahead: impl Fn(&mut Reader, &Input),
        mut map: impl FnMut(&mut Reader, Text, &mut Output) -> Result<()>,
    ) -> Result<()> {
        self.split()?;
        let Self { input, bad_records, out, .. } = self;
        while let Some(input) = input.as_mut().filter(|input| input.line_count() > 0) {
            let is_sound = input.is_plain() || encoding::check(input.block()).is_ok();
            if is_sound {
                look_ahead(reader, input);
            }
            let mut lines = input.lines();
            while let Some(line) = lines.next() {
                let checked = if is_sound { Ok(()) } else { encoding::check(&line) };
                if let Err(error) = checked.and_then(|()| map(reader, line, out)) {
                    let index = input.line_count() - lines.len() - 1;
                    let place = || split::locate(input.line_number(index));
                    bad_records.reject(place, input.line(index), error);
                }
            }
            drop(lines);
            next_block(input);
        }
        Ok(())
    }
}

fn next_block(input: &mut Input) {
    let name = || split::file().unwrap_or_else(|| "standard input".into());
    or_fail(input.next_block().with_context(name));
}

/// Only Hadoop knows where a task's lines stood, since it rewrites their ends.
fn stdin_with_offsets(encoding: Option<&'static Encoding>) -> Result<Input> {
    if wiring::in_task() {
        ensure!(
            std::env::var("stream_map_input_ignoreKey").is_ok_and(|value| value == "false"),
            "a task learns byte offsets only under -D stream.map.input.ignoreKey=false"
        );
        return stdin(encoding);
    }
    let (marked, bytes) = stdin_and_its_utf16_mark()?;
    // Decoding would drop UTF-8's own mark, which offsets count.
    Ok(match marked.or(encoding).filter(|&named| named != encoding_rs::UTF_8) {
        None => Input::new(WithOffsets::new(bytes)),
        other => Input::new(WithOffsets::new(encoding::decode(bytes, other))),
    })
}

fn stdin_and_its_utf16_mark() -> Result<(Option<&'static Encoding>, impl Read)> {
    let mut start = Vec::new();
    io::stdin().take(2).read_to_end(&mut start)?;
    let marked = Encoding::for_bom(&start).map(|(marked, _)| marked);
    Ok((marked, io::Cursor::new(start).chain(io::stdin())))
}

pub(super) fn stdin(encoding: Option<&'static Encoding>) -> Result<Input> {
    widen_pipe(io::stdin());
    if !wiring::in_task() {
        return Ok(Input::new(encoding::decode(io::stdin(), encoding)));
    }
    // Hadoop has rewritten every byte 0x0D by now, so UTF-16 cannot be trusted, marked or not.
    let (marked, whole) = stdin_and_its_utf16_mark()?;
    ensure!(
        marked.or(encoding).is_none_or(Encoding::is_ascii_compatible),
        "Hadoop damages UTF-16, whatever --encoding says: convert the file to UTF-8 first, or \
         run the job with mrp, which does (for a large file on a cluster, given --encoding)"
    );
    Ok(Input::new(encoding::decode(whole, encoding)))
}
