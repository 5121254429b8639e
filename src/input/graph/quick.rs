//! Edge lines that are only short whole numbers, or two simple names. Most published graphs have
//! few others, and these need none of a table's checks.

use fearless_simd::{Level, dispatch, prelude::*};

use super::columns::are_usual_ends;
use super::names::NodeNames;
use super::{Format, GraphLayout, ReaderOptions};
use crate::bytes::scan::{LANES, between, equal, first_lanes, load};
use crate::input::Separator;
use crate::task::Text;

/// An edge between numbers of up to eight digits, which were written without leading zeros.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct PlainEdge {
    pub ends: [u32; 2],
    /// Present exactly under `--weighted`. It has up to eight digits too.
    pub weight: Option<u32>,
    pub is_mutual: bool,
}

/// Takes only lines that the checked reader would read in the same way.
#[derive(Clone, Copy)]
pub(super) struct PlainLines {
    separator: u8,
    names: NodeNames,
    has_header: bool,
    allows_two_cells: bool,
    allows_three_cells: bool,
    third_is_weight: bool,
    is_weighted: bool,
    is_mutual: bool,
}

impl PlainLines {
    /// `None` if lines of numbers may mean something else in this layout.
    pub fn of(layout: &GraphLayout, options: &ReaderOptions) -> Option<Self> {
        let GraphLayout { format, names, rows, options: graph } = layout;
        let separator = match rows.dialect.separator {
            Separator::Byte(byte @ (b'\t' | b' ' | b',' | b';' | b'|')) => byte,
            Separator::Spaces => b' ',
            _ => return None,
        };
        let weight = rows.cells_of("weight").pop();
        let is_plain = *format == Format::Edges
            && [rows.cell_of(0), rows.cell_of(1)] == [0, 1]
            && weight.is_none_or(|cell| cell == 2)
            && rows.cells_of("type-column").is_empty()
            && *names >= NodeNames::Numbers
            && graph.edge_count.is_none()
            && !graph.bipartite
            && !rows
                .ignored
                .iter()
                .any(|row| row.starts_with(|first: char| first.is_ascii_digit()));
        let allows = |cells| (rows.width.least..=rows.width.most).contains(&cells);
        is_plain.then(|| Self {
            separator,
            names: *names,
            has_header: !rows.ignored.is_empty(),
            allows_two_cells: allows(2) && weight.is_none(),
            allows_three_cells: allows(3),
            third_is_weight: weight.is_some(),
            is_weighted: options.weighted,
            is_mutual: graph.undirected,
        })
    }

    /// The edge on a line that starts a row, if the line is plain.
    #[inline(always)]
    pub fn read(self, line: Text) -> Option<PlainEdge> {
        let bytes = line.window::<32>()?;
        let (from, first_end) = number_at(bytes, 0)?;
        let (to, second_end) = number_at(bytes, first_end + 1)?;
        let mut weight = 1;
        if second_end == line.len() {
            self.allows_two_cells.then_some(())?;
        } else {
            let (third, end) = number_at(bytes, second_end + 1)?;
            (self.allows_three_cells && bytes[second_end] == self.separator && end == line.len())
                .then_some(())?;
            weight = if self.third_is_weight { third } else { 1 };
        }
        (bytes[first_end] == self.separator).then_some(PlainEdge {
            ends: [from, to],
            weight: self.is_weighted.then_some(weight),
            is_mutual: self.is_mutual,
        })
    }

    /// The ends of the edge on a line that starts a row, if that is two names which start with a
    /// letter and hold no notation.
    #[inline(always)]
    pub fn names(self, line: Text<'_>) -> Option<[Text<'_>; 2]> {
        let starts_name = |name: Text| name.first().is_some_and(u8::is_ascii_alphabetic);
        let may_be = self.allows_two_cells && self.names >= NodeNames::Words && line.len() <= LANES;
        (may_be && starts_name(line)).then_some(())?;
        let masks = dispatch!(Level::baseline(), simd => {
            let bytes = load(simd, line);
            // Digits and '()-./ are in the first two ranges, and UTF-8 is in the last.
            let simple = between(bytes, b'\'', b')') | between(bytes, b'-', b'9') | bytes.simd_eq(b'_')
                | between(bytes | 0x20, b'a', b'z') | between(bytes, 0x80, 0xff);
            let find = |byte| equal(bytes, byte);
            [simple.to_bitmask(), find(self.separator), find(b' '), find(b'('), find(b')')]
        });
        let inside = first_lanes(line.len());
        let [simple, separators, spaces, opening, closing] = masks.map(|mask| mask & inside);
        let spaces = if self.names >= NodeNames::Names { spaces } else { 0 };
        (separators.is_power_of_two() && simple | spaces | separators == inside).then_some(())?;

        let middle = separators.trailing_zeros() as usize;
        let (from, to) = (line.slice(0..middle), line.slice(middle + 1..line.len()));
        let is_balanced =
            |side: u64| (opening & side).count_ones() == (closing & side).count_ones();
        let is_plain = starts_name(to)
            && spaces & (separators >> 1 | 1 << (line.len() - 1)) == 0
            && is_balanced(separators - 1)
            && is_balanced(inside)
            && !(self.has_header && are_usual_ends(from, to));
        is_plain.then_some([from, to])
    }
}

/// The number in the first one to eight digits from `start`, and where those end.
#[inline(always)]
fn number_at(bytes: &[u8; 32], start: usize) -> Option<(u32, usize)> {
    const ONES: u64 = u64::MAX / 255;
    let digits = u64::from_le_bytes(*bytes.get(start..)?.first_chunk()?) ^ (ONES * 0x30);
    // A carry can only spoil the bytes after the first that is no digit.
    let others = (digits | digits.wrapping_add(ONES * 6)) & (ONES * 0xf0);
    let len = others.trailing_zeros() as usize / 8;
    if len == 0 || (digits & 0xff == 0) & (len > 1) {
        return None;
    }
    Some((crate::bytes::value_of_digits(digits << (64 - 8 * len)) as u32, start + len))
}

#[test]
fn a_plain_line_is_read_as_the_checked_reader_reads_it() {
    use super::{Item, Reader};
    use clap::{Args, FromArgMatches};

    let heads = [
        ("1\t2\n2\t3\n", ""),
        ("1\t2\t5\n2\t3\t6\n", "--format edges --undirected"),
        ("1 2\n2 3 4\n", "--format edges"),
        ("1,2,5\n2,3,6\n", "--format edges"),
        ("1,2,5\n2,3,6\n", "--from 2 --to 1"),
        ("source;target;weight\n1;2;5,5\n", ""),
        ("source,target,type\n1,2,undirected\n", ""),
        ("source,target,note,weight\n1,2,7,5\n", ""),
        ("1\t2\n2\t3\n", "--header=yes"),
        ("1\t2\n2\t3\n", "--bipartite"),
        ("1\t2\n2\t3\n", "--node-names 1-9"),
        ("1 2 3\n2 3\n", "--format adjacency"),
        ("a\tb\nb\tc\n", "--undirected"),
        ("a b\nb c\n", ""),
        ("a b;b\nb;c\n", "--separator ; --format edges"),
        ("from,to\nb,c\n", ""),
        ("a,Zoë\nb,c\n", "--header=yes"),
    ];
    let cells =
        ["0", "1", "2", "7", "10", "007", "4096", "99999999", "123456789", "", "1.5", "-1", "a"];
    let names = [
        "a",
        "Zoë",
        "to",
        "From",
        "a b",
        "a ",
        "a_(b)",
        "a)",
        "a(",
        "a:1",
        "a#",
        "a'",
        "a\"",
        "a]",
        "a}",
        "e1.5",
        "",
        "7",
        "a%20b",
        "a\x01",
        "a-name-that-fills-most-of-a-vector/on-its-own",
    ];
    let (mut random, mut taken) = (fastrand::Rng::with_seed(1), [0, 0]);
    for ((head, words), weighted) in itertools::iproduct!(heads, ["", "--weighted --no-negative"]) {
        let words = format!("test {words} {weighted}");
        let command = ReaderOptions::augment_args(clap::Command::new("test"));
        let matches = command.get_matches_from(words.split_whitespace());
        let options = ReaderOptions::from_arg_matches(&matches).unwrap();
        let mut reader = Reader::new(options, Some(head.as_bytes()), true).unwrap();
        let made_up = (0..4000).map(|_| {
            let cells = if random.bool() { &cells[..] } else { &names[..] };
            let row: Vec<_> =
                (0..random.usize(1..4)).map(|_| *random.choice(cells).unwrap()).collect();
            row.join(random.choice(["\t", " ", ",", ";", "  "]).unwrap())
        });
        for line in head.lines().map(String::from).chain(made_up) {
            // The next line must not become a part of this one.
            let buffer = format!("{line}\n{}", "1\t2 3,4\n".repeat(4));
            let text = Text::within(buffer.as_bytes(), 0..line.len());
            let (plain, mut checked) = (reader.plain(text), Vec::new());
            let named = reader.plain_names(text).map(|edge| format!("{edge:?}"));
            let read = reader.read(text, |item| checked.push(format!("{item:?}")));
            if let Some(edge) = named {
                assert!(read.is_ok() && checked == [edge], "{words}: {line:?}");
                taken[1] += 1;
            }
            let Some(PlainEdge { ends, weight, is_mutual }) = plain else { continue };
            let [from, to] = &ends.map(|end| end.to_string());
            let weight = weight.map(|weight| i64::from(weight).into());
            let edge = Item::Edge { from: from.into(), to: to.into(), weight, is_mutual };
            assert!(read.is_ok() && checked == [format!("{edge:?}")], "{words}: {line:?}");
            taken[0] += 1;
        }
    }
    assert!(taken.iter().all(|&lines| lines > 300), "{taken:?}");
}
