//! A web server's access log, in the Common and the Combined Log Format.

use std::ops::Range;

use anyhow::{Context, Result};
use bstr::ByteSlice;
use memchr::{memchr, memchr2, memmem};

pub const COLUMNS: [&str; 9] =
    ["host", "user", "time", "method", "path", "status", "bytes", "referer", "agent"];

/// Finds the cells of [`COLUMNS`]. A `-` becomes an empty cell.
pub fn cut(line: &[u8], spans: &mut Vec<Range<usize>>) -> Result<()> {
    let cells = cells(line).context(
        "this is no line of an access log, which starts host - user [time] \"request\" status bytes",
    )?;
    spans.extend(cells.map(|span| if line[span.clone()] == *b"-" { 0..0 } else { span }));
    Ok(())
}

fn cells(line: &[u8]) -> Option<[Range<usize>; 9]> {
    let word = |start: usize| {
        let rest = line.get(start..)?;
        Some(start..start + memchr2(b' ', b'\t', rest).unwrap_or(rest.len()))
    };
    let host = word(0)?;
    let user_start = word(host.end + 1)?.end + 1;
    let user = user_start..user_start + memmem::find(line.get(user_start..)?, b" [")?;
    let time = user.end + 2..user.end + memchr(b']', &line[user.end..])?;
    let request = quoted(line, time.end + 2)?;
    let status = word(request.end + 2)?;
    let bytes = word(status.end + 1)?;
    let is_count = |span: &Range<usize>| match &line[span.clone()] {
        [] => false,
        cell => cell == b"-" || cell.iter().all(u8::is_ascii_digit),
    };
    // With one more word before the host, the user would start with the `-` that stands before it.
    (is_count(&status) && is_count(&bytes) && !line[user.clone()].starts_with(b"- "))
        .then_some(())?;

    let (referer, agent) = match line[bytes.end..].trim_ascii_start() {
        [b'"', ..] => {
            let referer = quoted(line, bytes.end + 1)?;
            (referer.clone(), quoted(line, referer.end + 2).unwrap_or(0..0))
        }
        _ => (0..0, 0..0),
    };
    // A request is whatever the client sent, so it may lack its path or its protocol.
    let method = request.start..word(request.start)?.end.min(request.end);
    let path_start = request.end.min(method.end + 1);
    let target = &line[path_start..request.end];
    let path = path_start..path_start + target.rfind(" HTTP/").unwrap_or(target.len());
    Some([host, user, time, method, path, status, bytes, referer, agent])
}

/// What the quotes that open at `start` enclose. Servers write a quote inside as `\"`, if they
/// escape it at all, so only one that a blank or the line's end follows can close.
fn quoted(line: &[u8], start: usize) -> Option<Range<usize>> {
    (line.get(start) == Some(&b'"')).then_some(())?;
    let mut at = start + 1;
    loop {
        at += memchr2(b'"', b'\\', line.get(at..)?)?;
        match line[at..] {
            [b'"'] | [b'"', b' ' | b'\t', ..] => return Some(start + 1..at),
            [b'"', ..] => at += 1,
            _ => at += 2,
        }
    }
}
