//! Compressed inputs and archives.

use itertools::iproduct;
use ruzstd::encoding::{CompressionLevel, compress_to_vec};

use crate::support::{ENGINES, Sandbox};

/// What `echo a b a a b a a b a a b a | zstd -19` writes, with a checksum in its last four bytes.
const ZSTD_FRAME: &[u8] =
    b"\x28\xb5\x2f\xfd\x04\x68\x6d\x00\x00\x38a b a \x0a\x01\x00\x99\x4b\x11\x5a\x65\xef\x8f";
/// A frame with two bytes that readers must pass over, as `pzstd` writes them.
const SKIPPABLE_FRAME: &[u8] = b"\x50\x2a\x4d\x18\x02\0\0\0no";

fn packed_inputs() -> Sandbox {
    let long = compress_to_vec("b c\n".repeat(50_000).as_bytes(), CompressionLevel::Fastest);
    let frames = [SKIPPABLE_FRAME, ZSTD_FRAME, SKIPPABLE_FRAME, &long, SKIPPABLE_FRAME];
    let sandbox = Sandbox::with("in.zst", frames.concat());
    sandbox.run("{ echo a d | gzip; echo d | gzip; head -c 100000 /dev/zero; } >padded.gz");
    sandbox
}

const COUNTS: &str = "a\t9\nb\t50004\nc\t50000\nd\t2\n";

#[test]
fn zstd_frames_and_padded_gzip_are_read() {
    let sandbox = packed_inputs();
    for engine in ENGINES {
        assert_eq!(
            sandbox.run(&format!("mrp wordcount in.zst padded.gz --engine {engine}")),
            COUNTS
        );
    }
    sandbox.run("mrp stream -input in.zst,padded.gz -output out -mapper wc_map -reducer wc_reduce");
    assert_eq!(sandbox.run("sort out/part-*"), COUNTS);
}

#[test]
#[ignore = "needs Java and Hadoop"]
fn zstd_frames_and_padded_gzip_are_read_on_hadoop() {
    assert_eq!(packed_inputs().run("mrp wordcount in.zst padded.gz --engine hadoop"), COUNTS);
}

#[test]
fn a_damaged_file_is_an_error() {
    let sandbox = Sandbox::with("garbage.zst", [ZSTD_FRAME, b"more text\n"].concat());
    let without_end = &ZSTD_FRAME[..ZSTD_FRAME.len() - 1];
    sandbox.write("checksum.zst", [without_end, b"?"].concat());
    sandbox.write("skipped.zst", [ZSTD_FRAME, &SKIPPABLE_FRAME[..9]].concat());
    sandbox.run(
        "seq 9999 | gzip >whole; head -c $(($(wc -c <whole) - 1)) whole >cut.gz
         { cat whole; echo more; } >garbage.gz
         { cat whole; head -c 100000 /dev/zero; cat whole; } >gap.gz",
    );
    let names = ["garbage.zst", "checksum.zst", "skipped.zst", "cut.gz", "garbage.gz", "gap.gz"];
    for (name, engine) in iproduct!(names, ENGINES) {
        let error = sandbox.error(&format!("mrp wordcount {name} --engine {engine}"));
        assert!(error.contains(name), "{error}");
    }
    for len in 0..ZSTD_FRAME.len() {
        sandbox.write("cut.zst", &ZSTD_FRAME[..len]);
        assert!(sandbox.error("mrp wordcount cut.zst").contains("incomplete zstd data"), "{len}");
    }
}

#[test]
fn archives_and_unnamed_compression_are_refused_by_their_content() {
    let sandbox = Sandbox::with("book.xlsx", b"PK\x03\x04\x14\0\0\0\x08\0");
    sandbox.write("zstd", ZSTD_FRAME);
    sandbox.run("seq 99 >a; tar -cf tar a; gzip <tar >a.tar.gz; cp a.tar.gz a.tgz; gzip <a >gzip");
    let cases = [
        ("tar", "tar archive: unpack it with `tar -xf`"),
        ("a.tar.gz", "tar archive"),
        ("a.tgz", "tar archive"),
        ("book.xlsx", "zip archive"),
        ("gzip", "name ends in .gz"),
        ("- <gzip", "compressed data: unpack it first"),
        ("zstd", "name ends in .zst"),
    ];
    for ((input, message), job) in iproduct!(cases, ["wordcount", "mean", "pagerank"]) {
        let error = sandbox.error(&format!("mrp {job} {input}"));
        assert!(error.contains(message), "{job} {input}: {error}");
    }
}

#[test]
fn text_that_resembles_a_signature_is_text() {
    let sandbox = Sandbox::with("in", format!("BZh9{}mustar d\n", " ".repeat(252)));
    assert_eq!(sandbox.run("mrp wordcount in"), "bzh9\t1\nd\t1\nmustar\t1\n");
}
