//! JSON Lines. serde_json reads a line; the lines after it that differ only in their values are
//! then matched against it, which is many times as fast.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ops::Range;

use anyhow::{Context, Result, anyhow, bail};
use bstr::ByteSlice;
use itertools::Itertools;
use serde::de::{Deserialize, Deserializer, Visitor};
use serde_json::value::RawValue;

use crate::bytes::scan::{run_in_window, shared_in_window};
use crate::task::Text;

/// The fields of objects that lie deeper are not listed, but can still be named.
const LISTED_DEPTH: usize = 6;

/// Takes the values at some paths, such as `user.name`, from each line.
pub struct Json {
    paths: Vec<String>,
    /// The latest line that serde_json has read.
    model: Vec<Piece>,
}

/// Up to 16 bytes of keys and punctuation, and the value after them if there is one.
struct Piece {
    bytes: [u8; 16],
    len: usize,
    /// Bit `n` is set if it is the value of path `n`.
    value: Option<u64>,
}

impl Json {
    pub fn new(paths: Vec<String>) -> Self {
        Self { paths, model: Vec::new() }
    }

    /// Sets `spans` to the value of each path, and returns the text that they lie in.
    pub fn cut<'a>(
        &mut self,
        line: Text<'a>,
        spans: &mut Vec<Range<usize>>,
        decoded: &'a mut Vec<u8>,
    ) -> Result<Text<'a>> {
        spans.resize(self.paths.len(), 0..0);
        if self.matches(line, |path, span| spans[path] = span) {
            return Ok(line);
        }
        spans.fill(0..0);
        decoded.clear();
        self.model.clear();
        let object = str::from_utf8(line.bytes())?;
        let leads_on = |path: &str| {
            self.paths
                .iter()
                .any(|wanted| wanted.strip_prefix(path).is_some_and(|rest| rest.starts_with('.')))
        };
        let (mut model, mut end) = (Vec::new(), 0);
        let mut add_pieces = |between: &[u8], value| {
            for chunk in between.chunks(16) {
                let bytes = Text::from(chunk).packed().to_le_bytes();
                model.push(Piece { bytes, len: chunk.len(), value: None });
            }
            model.last_mut().into_iter().for_each(|piece| piece.value = value);
        };
        each_value(object, "", &leads_on, &mut |path, value| {
            let start = value.as_ptr() as usize - object.as_ptr() as usize;
            let mut paths = 0;
            for wanted in self.paths.iter().positions(|wanted| wanted == path) {
                let first = decoded.len();
                decode(value, decoded).with_context(|| format!("the field {path:?}"))?;
                spans[wanted] = first..decoded.len();
                paths |= 1_u64.unbounded_shl(wanted as u32);
            }
            add_pieces(&line[end..start], Some(paths));
            end = start + value.len();
            Ok(())
        })?;
        add_pieces(&line[end..], None);
        if self.paths.len() <= 64 {
            self.model = model;
        }
        Ok(Text::from(&*decoded))
    }

    /// Whether a line is the model but for its values, and those of the paths need no decoding.
    /// `take` gets them as they are found.
    #[inline(always)]
    pub fn matches(&self, line: Text, mut take: impl FnMut(usize, Range<usize>)) -> bool {
        let mut at = 0;
        for piece in &self.model {
            if line
                .window_at(at)
                .is_none_or(|bytes| shared_in_window(bytes, &piece.bytes) < piece.len)
            {
                return false;
            }
            at += piece.len;
            let Some(mut paths) = piece.value else { continue };
            let Some((content, end)) = value_at(line, at, paths == 0) else { return false };
            while paths != 0 {
                take(paths.trailing_zeros() as usize, content.clone());
                paths &= paths - 1;
            }
            at = end;
        }
        at == line.len() && at > 0
    }
}

/// The content and the end of the string, number or constant at `start`, which may lie past the line.
#[inline(always)]
fn value_at(line: Text, start: usize, allows_escapes: bool) -> Option<(Range<usize>, usize)> {
    let word = |len| Some((start..start + len, start + len));
    match line.window_at(start)? {
        [b'"', ..] => {
            let mut end = start + 1;
            loop {
                let bytes = line.window_at(end)?;
                let len = run_in_window(bytes, b' '..=0xff, *b"\"\\");
                end += len;
                match bytes.get(len) {
                    Some(b'"') => return Some((start + 1..end, end + 1)),
                    Some(b'\\') if allows_escapes => end += 2,
                    Some(_) => return None,
                    None => {}
                }
            }
        }
        bytes @ [b'-' | b'0'..=b'9', ..] => match run_in_window(bytes, b'-'..=b'9', []) {
            16 => word(16 + run_in_window(line.window_at(start + 16)?, b'-'..=b'9', [])),
            len => word(len),
        },
        [b'n', b'u', b'l', b'l', ..] => Some((start..start, start + 4)),
        [b't', b'r', b'u', b'e', ..] => word(4),
        [b'f', b'a', b'l', b's', b'e', ..] => word(5),
        _ => None,
    }
}

/// The paths of the values in a line, in their order.
pub fn field_names(line: &[u8]) -> Result<Vec<String>> {
    let mut names = Vec::new();
    let is_listed = |path: &str| path.matches('.').count() < LISTED_DEPTH;
    each_value(str::from_utf8(line)?, "", &is_listed, &mut |path, _| {
        names.push(path.to_owned());
        Ok(())
    })?;
    Ok(names)
}

/// Hands `take` each value of an object with its path, and those inside if the path `leads_on`.
fn each_value<'a>(
    object: &'a str,
    prefix: &str,
    leads_on: &dyn Fn(&str) -> bool,
    take: &mut dyn FnMut(&str, &'a str) -> Result<()>,
) -> Result<()> {
    let members: BTreeMap<Lossy, &RawValue> = serde_json::from_str(object)
        .map_err(|error| anyhow!("this is no JSON object on one line ({error})"))?;
    let in_order = members.iter().sorted_by_key(|(_, value)| value.get().as_ptr());
    for (Lossy(key), value) in in_order {
        let path =
            if prefix.is_empty() { Cow::from(&**key) } else { [prefix, key].concat().into() };
        match value.get() {
            inner if inner.starts_with('{') && leads_on(&path) => {
                each_value(inner, &format!("{path}."), leads_on, take)?
            }
            value => take(&path, value)?,
        }
    }
    Ok(())
}

/// Appends a value as a cell. `null` is empty, and a list is its items with spaces between them.
fn decode(value: &str, cell: &mut Vec<u8>) -> Result<()> {
    match value.as_bytes() {
        [b'"', ..] => {
            let Lossy(text) = serde_json::from_str(value)?;
            match memchr::memchr2(b'\r', 0, text.as_bytes()) {
                None => cell.extend_from_slice(text.as_bytes()),
                // As in a file, each kind of line end is a line feed. No record may hold a NUL.
                Some(_) => cell.extend(
                    text.replace("\r\n", "\n").replace('\r', "\n").replace('\0', " ").bytes(),
                ),
            }
        }
        [b'[', ..] => {
            for (index, item) in serde_json::from_str::<Vec<&RawValue>>(value)?.iter().enumerate() {
                if item.get().starts_with(['[', '{']) {
                    bail!("it is a list of lists or of objects, and not one value");
                }
                cell.extend((index > 0).then_some(b' '));
                decode(item.get(), cell)?;
            }
        }
        [b'{', ..] => bail!("it is an object; name one of its fields, as in user.name"),
        b"null" => {}
        plain => cell.extend_from_slice(plain),
    }
    Ok(())
}

/// A string in which half of a surrogate pair, as text that was cut short has, becomes U+FFFD.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Lossy<'a>(Cow<'a, str>);

impl<'a> Deserialize<'a> for Lossy<'a> {
    fn deserialize<D: Deserializer<'a>>(json: D) -> Result<Self, D::Error> {
        json.deserialize_bytes(Lossy(Cow::default()))
    }
}

impl<'a> Visitor<'a> for Lossy<'a> {
    type Value = Self;

    fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("a string")
    }

    fn visit_borrowed_bytes<E>(self, bytes: &'a [u8]) -> Result<Self, E> {
        Ok(Self(bytes.to_str_lossy()))
    }

    fn visit_bytes<E>(self, bytes: &[u8]) -> Result<Self, E> {
        Ok(Self(bytes.to_str_lossy().into_owned().into()))
    }
}

#[test]
fn every_line_gives_the_values_that_serde_json_finds() {
    use serde_json::Value;

    let mut random = fastrand::Rng::with_seed(4);
    let values = [
        "1",
        "-2.50",
        "12345678901234567890",
        "1e3",
        "null",
        "true",
        "false",
        "\"\"",
        "\"é, a\"",
        "\"a string of more than sixteen bytes\"",
        r#""a\"b\n\u00e9""#,
        "\"}\"",
        "1\"",
        "nul",
    ];
    let paths = ["a", "user.name", "a", "absent"];
    let (mut json, mut matched) = (Json::new(paths.map(String::from).into()), 0);
    for _ in 0..5000 {
        let [a, b, name] = [(); 3].map(|()| values[random.usize(..values.len())]);
        let line = match random.usize(..20) {
            0 => format!(r#"{{"user": {{"name": {name}}}, "a": {a}}}"#),
            1 => format!(r#"{{"a":{a},"a long key, with a comma":{b}}}"#),
            _ => format!(r#"{{"a":{a},"a long key, with a comma":{b},"user":{{"name":{name}}}}}"#),
        };
        let buffer = format!("{line}\n{line}\n{line}");
        let padded = Text::within(buffer.as_bytes(), 0..line.len());
        matched += usize::from(json.matches(padded, |_, _| {}));
        let (mut spans, mut decoded) = (Vec::new(), Vec::new());
        let cut = json.cut(padded, &mut spans, &mut decoded);
        let plain = serde_json::from_str::<Value>(&line);
        assert_eq!(cut.is_ok(), plain.is_ok(), "{line}");
        let (Ok(text), Ok(plain)) = (cut, plain) else { continue };
        for (path, span) in paths.iter().zip(spans) {
            let cell = text.slice(span).to_string();
            match plain.pointer(&format!("/{}", path.replace('.', "/"))) {
                None | Some(Value::Null) => assert_eq!(cell, "", "{line}"),
                Some(Value::String(string)) => assert_eq!(cell, *string, "{line}"),
                Some(other) => assert_eq!(cell.parse::<Value>().unwrap(), *other, "{line}"),
            }
        }
    }
    assert!(matched > 500, "{matched}");
}
