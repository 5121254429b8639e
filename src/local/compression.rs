//! Compressed files, which Hadoop knows by their suffix alone.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::os::unix::fs::FileExt;
use std::path::Path;

use anyhow::{bail, ensure};
use bzip2::read::MultiBzDecoder;
use flate2::bufread::GzDecoder;
use flate2::read::ZlibDecoder;
use ruzstd::decoding::errors::{FrameDecoderError, ReadFrameHeaderError};
use ruzstd::decoding::{BlockDecodingStrategy, FrameDecoder};

/// Suffixes that Hadoop would decompress, given its native libraries, and that we cannot.
const UNSUPPORTED: [&str; 2] = ["lz4", "snappy"];
/// What `zstd --long=31` needs. Memory is taken only as a file uses it.
const LARGEST_ZSTD_WINDOW: u64 = 1 << 31;
/// Enough of a file to reach the signature of tar.
const SIGNATURE_BYTES: u64 = 512;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Codec {
    Gzip,
    Bzip2,
    Deflate,
    Zstd,
}

impl Codec {
    pub fn of(path: &Path) -> Option<Codec> {
        let codecs = [Codec::Gzip, Codec::Bzip2, Codec::Deflate, Codec::Zstd];
        codecs.into_iter().find(|codec| has_suffix(path, codec.suffix()))
    }

    pub fn suffix(self) -> &'static str {
        match self {
            Codec::Gzip => "gz",
            Codec::Bzip2 => "bz2",
            Codec::Deflate => "deflate",
            Codec::Zstd => "zst",
        }
    }

    pub fn decoder<'a>(self, input: impl Read + Send + 'a) -> Box<dyn Read + Send + 'a> {
        match self {
            Codec::Gzip => Box::new(GzipMembers(Some(GzDecoder::new(buffered(input))))),
            Codec::Bzip2 => Box::new(MultiBzDecoder::new(input)),
            Codec::Deflate => Box::new(ZlibDecoder::new(input)),
            Codec::Zstd => Box::new(ZstdFrames::new(buffered(input))),
        }
    }
}

fn buffered<R: Read>(input: R) -> BufReader<R> {
    BufReader::with_capacity(1 << 16, input)
}

/// Reads as `gzip -d` does: one member after another, and then perhaps zeros up to the end.
struct GzipMembers<R>(Option<GzDecoder<R>>);

impl<R: BufRead> Read for GzipMembers<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let Some(member) = &mut self.0 {
            let len = member.read(buffer)?;
            if len > 0 || buffer.is_empty() {
                return Ok(len);
            }
            let rest = member.get_mut();
            if rest.fill_buf()?.starts_with(b"\x1f") {
                self.0 = self.0.take().map(|member| GzDecoder::new(member.into_inner()));
            } else if let Some(byte) = rest.bytes().find(|byte| !matches!(byte, Ok(0))) {
                byte?;
                return Err(io::Error::other("other data follows the end of the gzip data"));
            } else {
                self.0 = None;
            }
        }
        Ok(0)
    }
}

/// Reads every frame of a zstd file, and checks its checksum, which the decoder leaves to us.
struct ZstdFrames<R> {
    input: R,
    frame: FrameDecoder,
    has_started: bool,
}

impl<R: BufRead> ZstdFrames<R> {
    fn new(input: R) -> Self {
        let mut frame = FrameDecoder::new();
        frame.set_max_window_size(LARGEST_ZSTD_WINDOW);
        Self { input, frame, has_started: false }
    }

    /// Decodes until there is something to read, or the file ends.
    fn decode(&mut self) -> anyhow::Result<()> {
        let Self { input, frame, has_started } = self;
        while frame.can_collect() == 0 {
            if !frame.is_finished() {
                frame.decode_blocks(&mut *input, BlockDecodingStrategy::UptoBlocks(1))?;
                continue;
            }
            let stored = frame.get_checksum_from_data();
            ensure!(
                stored.is_none() || stored == frame.get_calculated_checksum(),
                "wrong checksum"
            );
            if std::mem::replace(has_started, true) && input.fill_buf()?.is_empty() {
                break;
            }
            match frame.reset(&mut *input) {
                Err(FrameDecoderError::ReadFrameHeaderError(ReadFrameHeaderError::SkipFrame {
                    length,
                    ..
                })) => {
                    let skipped = io::copy(&mut input.take(length.into()), &mut io::sink())?;
                    ensure!(skipped == u64::from(length), "it ends within a frame");
                }
                started => started?,
            }
        }
        Ok(())
    }
}

impl<R: BufRead> Read for ZstdFrames<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.decode()
            .map_err(|why| io::Error::other(format!("damaged or incomplete zstd data: {why}")))?;
        self.frame.read(buffer)
    }
}

fn has_suffix(path: &Path, suffix: &str) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(suffix))
}

/// Whether the name of `path` says that it is compressed.
pub fn is_compressed(path: impl AsRef<Path>) -> bool {
    Codec::of(path.as_ref()).is_some()
}

/// Whether it is named like `DATA.GZ`, which older Hadoop reads as plain text.
pub fn has_suffix_in_capitals(path: &Path) -> bool {
    Codec::of(path).is_some_and(|codec| path.extension() != Some(codec.suffix().as_ref()))
}

/// Whether a job must unpack the file itself, because Hadoop or a plain pipe may be unable to.
pub fn needs_unpacking(path: &Path) -> bool {
    // A gzip member ends with its text's length, so four zeros there are almost surely padding.
    let is_padded = || {
        let (file, mut end) = (File::open(path).ok()?, [0; 4]);
        file.read_exact_at(&mut end, file.metadata().ok()?.len().checked_sub(4)?).ok()?;
        Some(end == [0; 4])
    };
    match Codec::of(path) {
        _ if has_suffix_in_capitals(path) => true,
        Some(Codec::Gzip) => is_padded() == Some(true),
        codec => codec == Some(Codec::Zstd),
    }
}

/// Passes `input` on, unless its first bytes show an archive, or data that is still compressed.
pub fn refuse_packed<'a>(input: impl Read + Send + 'a) -> anyhow::Result<impl Read + Send + 'a> {
    let (start, input) = peek(input)?;
    refuse_archive(&start)?;
    let codec = match start[..] {
        [0x1f, 0x8b, 8, ..] => Codec::Gzip,
        [b'B', b'Z', b'h', _, b'1', b'A', b'Y', b'&', b'S', b'Y', ..] => Codec::Bzip2,
        [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => Codec::Zstd,
        [0xfd, b'7', b'z', b'X', b'Z', 0, ..] => bail!("this is xz data: unpack it with `xz -d`"),
        _ => return Ok(input),
    };
    if let Ok((unpacked, _)) = peek(codec.decoder(input)) {
        refuse_archive(&unpacked)?;
    }
    let suffix = codec.suffix();
    bail!("this is compressed data: unpack it first, or give a file whose name ends in .{suffix}")
}

/// The first bytes of `input`, and all of it.
fn peek<R: Read>(mut input: R) -> io::Result<(Vec<u8>, impl Read + use<R>)> {
    let mut start = Vec::new();
    input.by_ref().take(SIGNATURE_BYTES).read_to_end(&mut start)?;
    Ok((start.clone(), io::Cursor::new(start).chain(input)))
}

fn refuse_archive(start: &[u8]) -> anyhow::Result<()> {
    ensure!(
        !matches!(start.get(257..263), Some(b"ustar\0" | b"ustar ")) || !start.contains(&0),
        "this is a tar archive: unpack it with `tar -xf`, and give the files or their folder"
    );
    ensure!(
        !matches!(start, [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..]),
        "this is a zip archive: unpack it with `unzip`, and give the files or their folder; \
         if it is a spreadsheet or a document, save it as CSV or plain text"
    );
    Ok(())
}

/// Opens `path`, decompressing it if its name ends in `.gz`, `.bz2`, `.zst` or `.deflate`.
pub fn open(path: impl AsRef<Path>) -> io::Result<Box<dyn Read + Send>> {
    let path = path.as_ref();
    refuse_unsupported(path)?;
    let file = File::open(path)?;
    Ok(match Codec::of(path) {
        Some(codec) => codec.decoder(file),
        None => Box::new(file),
    })
}

pub(super) fn refuse_unsupported(path: &Path) -> io::Result<()> {
    match UNSUPPORTED.iter().find(|suffix| has_suffix(path, suffix)) {
        Some(suffix) => Err(io::Error::other(format!(
            ".{suffix} files are not supported: decompress it, or use gzip, bzip2 or zstd"
        ))),
        None => Ok(()),
    }
}
