//! When two lines say the same, though their bytes differ.

use std::borrow::Cow;
use std::collections::BTreeMap;

use bstr::ByteSlice;
use itertools::Itertools;
use serde_json::value::RawValue;

use super::tolerance::{Tolerance, ToleranceOptions};

/// JSON that is nested deeper is compared as it is written.
const DEEPEST: usize = 32;

/// What a comparison overlooks, besides the order of the keys in a JSON object.
#[derive(Clone, Copy, Debug, Default)]
pub struct Likeness {
    /// How far apart numbers may be.
    pub tolerance: Option<Tolerance>,
    /// Whether any run of spaces and TABs is one TAB.
    pub spaces_as_tabs: bool,
}

/// The options that give a [`Likeness`].
#[derive(clap::Args, Clone, Copy, Debug)]
pub struct LikenessOptions {
    #[command(flatten)]
    pub(super) tolerance: ToleranceOptions,

    /// Take any run of spaces and TABs for one TAB
    #[arg(long)]
    pub(super) spaces_as_tabs: bool,
}

impl LikenessOptions {
    /// With no tolerance, unless one was asked for.
    pub fn given(&self) -> Likeness {
        Likeness { tolerance: self.tolerance.given(), spaces_as_tabs: self.spaces_as_tabs }
    }
}

impl Likeness {
    pub(super) fn same_line(&self, left: &[u8], right: &[u8]) -> bool {
        left == right || {
            let (left, right) = (self.plain(left), self.plain(right));
            left == right || self.tolerance.is_some_and(|it| it.same_line(&left, &right))
        }
    }

    /// The one spelling of all lines that differ from `line` only in what is overlooked.
    pub(super) fn plain<'a>(&self, line: &'a [u8]) -> Cow<'a, [u8]> {
        let mut line = Cow::Borrowed(line);
        if line.find_byte(b'{').is_some() {
            line = bstr::join("\t", line.split_str("\t").map(with_sorted_objects)).into();
        }
        if self.spaces_as_tabs {
            let words = line.split(|byte| b" \t".contains(byte)).filter(|word| !word.is_empty());
            line = bstr::join("\t", words).into();
        }
        line
    }
}

/// The field, with the keys of its JSON objects in order. Numbers keep their spelling.
fn with_sorted_objects(mut field: &[u8]) -> Vec<u8> {
    let mut plain = Vec::new();
    while let Some(start) = field.find_byte(b'{') {
        let mut values = serde_json::Deserializer::from_slice(&field[start..]).into_iter();
        let Some(Ok(object)) = values.next() else { break };
        plain.extend_from_slice(&field[..start]);
        plain.extend(sorted(object, 0).bytes());
        field = &field[start + values.byte_offset()..];
    }
    [&plain, field].concat()
}

fn sorted(value: &RawValue, depth: usize) -> String {
    let text = value.get();
    if depth == DEEPEST {
        return text.into();
    }
    if let Ok(items) = serde_json::from_str::<Vec<&RawValue>>(text) {
        return format!("[{}]", items.iter().map(|item| sorted(item, depth + 1)).join(","));
    }
    let Ok(Members(members)) = serde_json::from_str(text) else { return text.into() };
    let members = members.iter().flat_map(|(key, values)| values.iter().map(move |it| (key, it)));
    let mut members = members.map(|(key, value)| format!("{key:?}:{}", sorted(value, depth + 1)));
    format!("{{{}}}", members.join(","))
}

/// An object's values by key. A key that is there twice, as in a badly merged stripe, stays so.
struct Members<'a>(BTreeMap<String, Vec<&'a RawValue>>);

impl<'a> serde::Deserialize<'a> for Members<'a> {
    fn deserialize<D: serde::Deserializer<'a>>(json: D) -> Result<Self, D::Error> {
        json.deserialize_map(Members(BTreeMap::new()))
    }
}

impl<'a> serde::de::Visitor<'a> for Members<'a> {
    type Value = Self;

    fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<M: serde::de::MapAccess<'a>>(mut self, mut map: M) -> Result<Self, M::Error> {
        while let Some((key, value)) = map.next_entry()? {
            self.0.entry(key).or_default().push(value);
        }
        Ok(self)
    }
}

#[test]
fn only_the_order_of_keys_is_overlooked_in_json() {
    let same =
        |left: &str, right: &str| Likeness::default().same_line(left.as_bytes(), right.as_bytes());
    assert!(same(
        "k\t{\"a\": 1, \"b\": [{\"y\": 2, \"x\": 3}]}",
        "k\t{\"b\":[{\"x\":3,\"y\":2}],\"a\":1}"
    ));
    assert!(same(r#"[{"a":1,"b":2}, {"c":3,"d":4}]"#, r#"[{"b":2,"a":1}, {"d":4,"c":3}]"#));
    assert!(!same(r#"{"a":[1,2]}"#, r#"{"a":[2,1]}"#));
    assert!(!same(r#"{"a":1,"b":2}"#, r#"{"a":2,"b":1}"#));
    assert!(!same(r#"{"a":1,"a":2}"#, r#"{"a":2}"#));
    assert!(!same(r#"{"a":18446744073709551617}"#, r#"{"a":18446744073709551616}"#));
    assert!(!same("{a,b}", "{b,a}"));
    let deep = format!("{}1{}", "{\"a\":".repeat(20_000), "}".repeat(20_000));
    assert!(!same(&deep, "{}"));
}
