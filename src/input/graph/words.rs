//! The words of a line.

use bstr::ByteSlice;

use crate::task::{Text, short_number};

/// What stands between spaces, TABs and other control characters, up to a `#` that stands alone.
#[inline]
pub fn words(line: Text<'_>) -> impl Iterator<Item = Text<'_>> + Clone {
    let mut rest = line;
    std::iter::from_fn(move || {
        while *rest.first()? <= b' ' {
            rest = rest.slice(1..rest.len());
        }
        let len = word_len(rest);
        let word = rest.slice(0..len);
        rest = rest.slice(rest.len().min(len + 1)..rest.len());
        Some(word)
    })
    .take_while(|word| !matches!(**word, [b'#']))
}

#[inline]
fn word_len(text: Text) -> usize {
    const ONES: u64 = u64::MAX / 255;
    // Subtracting borrows first at the lowest byte that is a blank, or is past the end.
    let first = text.packed() as u64;
    match first.wrapping_sub(ONES * 0x21) & !first & (ONES << 7) {
        0 => text.iter().position(|&byte| byte <= b' ').unwrap_or(text.len()),
        blanks => blanks.trailing_zeros() as usize / 8,
    }
}

/// `text` without the blanks around it.
#[inline]
pub fn trimmed(text: Text<'_>) -> Text<'_> {
    let start = text.len() - text.trim_ascii_start().len();
    text.slice(start..start + text.trim_ascii().len())
}

/// Whether `word` is all digits.
#[inline]
pub fn is_whole_number(word: Text) -> bool {
    short_number(word).is_some() || word.len() > 8 && word.iter().all(u8::is_ascii_digit)
}

/// Whether a line is blank, a comment or a Markdown fence. `%C3%81` starts a name, as may `#rust`
/// and `%rate`.
#[inline]
pub fn is_comment(line: Text) -> bool {
    match *line.trim_ascii_start() {
        [b'#', next, ..] => next <= b' ' || next == b'#',
        [b'%', ref rest @ ..] if let [high, low, ..] = *rest => {
            let is_escape =
                [high, low].iter().all(|digit| matches!(digit, b'0'..=b'9' | b'A'..=b'F'));
            let is_row =
                high.is_ascii_alphabetic() && !rest.contains(&b' ') && fields(line).count() > 1;
            !(is_escape || is_row) || fields(rest.into()).all(is_whole_number)
        }
        [] | [b'#' | b'%', ..] | [b'`', b'`', b'`', ..] | [b'/', b'/', b' ', ..] => true,
        _ => false,
    }
}

/// The pieces of a line under any usual separator.
pub fn fields(line: Text<'_>) -> impl Iterator<Item = Text<'_>> {
    let pieces = line.bytes().split(|byte| b" \t,;|\"".contains(byte));
    pieces.filter(|piece| !piece.is_empty()).map(Text::from)
}

/// A line without its comment, and apart from its NetworkX attributes.
#[inline(never)]
pub fn bare(line: Text<'_>) -> (Text<'_>, Option<Text<'_>>) {
    let line = before_comment(line);
    before_attributes(line).map_or((line, None), |(edge, attributes)| (edge, Some(attributes)))
}

/// Cuts off the comment in `1 2 # note`. In a cell, a `#` may belong to a name, such as `Room # 5`,
/// and starts a comment only after a number.
pub fn before_comment(line: Text<'_>) -> Text<'_> {
    if is_comment(line) {
        return Text::EMPTY;
    }
    let Some(at) = line.position(b'#') else { return line };
    let before = line.slice(0..line[..at].trim_ascii_end().len());
    let (follows_blank, stands_alone) =
        (before.len() < at, words(line.slice(at..line.len())).next().is_none());
    let is_number = |field: Text| field.parse::<f64>().is_ok();
    let is_comment = if fields(before).count() > 1 && fields(before).all(is_number) {
        follows_blank || stands_alone
    } else {
        let has_cells = line.find_byteset("\t,;|").is_some();
        let last_cell = before.rfind_byteset("\t,;|").map(|at| before.slice(at + 1..before.len()));
        follows_blank && stands_alone && (!has_cells || last_cell.is_some_and(is_number))
    };
    let is_quoted = before.iter().filter(|&&byte| byte == b'"').count() % 2 == 1;
    if is_comment && !is_quoted { before } else { line }
}

/// Cuts an edge of NetworkX, `1 2 {'weight': 3}`, into its nodes and its attributes.
#[inline]
pub fn before_attributes(line: Text<'_>) -> Option<(Text<'_>, Text<'_>)> {
    let whole = line.trim_ascii_end();
    let brace =
        whole.strip_suffix(b"}")?.find("{'").or(whole.strip_suffix(b"{}").map(<[u8]>::len))?;
    let at = brace.checked_sub(1).filter(|&at| b" \t,;|".contains(&line[at]))?;
    // After one node, the braces hold its neighbours.
    let has_two_nodes =
        line[..at].trim_ascii().contains(&line[at]) && !matches!(line[..at], [.., b':' | b'>']);
    has_two_nodes.then(|| (line.slice(0..at), line.slice(brace..whole.len())))
}

#[test]
fn words_are_those_of_a_plain_split() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..20_000 {
        let buffer: Vec<u8> =
            (0..50).map(|_| b" \t\0!aaaaaaaa\xa0\xff"[random.usize(..14)]).collect();
        let len = random.usize(..=50);
        let plain = buffer[..len].split(|&byte| byte <= b' ').filter(|word| !word.is_empty());
        assert!(words(Text::within(&buffer, 0..len)).map(Text::bytes).eq(plain));
    }
}
