//! Edge lines that are only short whole numbers. Most published graphs have no others, and they
//! need none of a table's checks.

use super::names::NodeNames;
use super::{Format, GraphLayout, ReaderOptions};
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
        ("1\t2\t5\n2\t3\t6\n", "--undirected"),
        ("1 2\n2 3 4\n", "--format edges"),
        ("1,2,5\n2,3,6\n", ""),
        ("1,2,5\n2,3,6\n", "--from 2 --to 1"),
        ("source;target;weight\n1;2;5,5\n", ""),
        ("source,target,type\n1,2,undirected\n", ""),
        ("source,target,note,weight\n1,2,7,5\n", ""),
        ("1\t2\n2\t3\n", "--header"),
        ("1\t2\n2\t3\n", "--bipartite"),
        ("1\t2\n2\t3\n", "--node-names 1-9"),
        ("1 2 3\n2 3\n", "--format adjacency"),
    ];
    let cells =
        ["0", "1", "2", "7", "10", "007", "4096", "99999999", "123456789", "", "1.5", "-1", "a"];
    let (mut random, mut taken) = (fastrand::Rng::with_seed(1), 0);
    for ((head, words), weighted) in itertools::iproduct!(heads, ["", "--weighted --no-negative"]) {
        let words = format!("test {words} {weighted}");
        let command = ReaderOptions::augment_args(clap::Command::new("test"));
        let matches = command.get_matches_from(words.split_whitespace());
        let options = ReaderOptions::from_arg_matches(&matches).unwrap();
        let mut reader = Reader::new(options, Some(head.as_bytes()), true).unwrap();
        let made_up = (0..4000).map(|_| {
            let row: Vec<_> =
                (0..random.usize(1..5)).map(|_| random.choice(cells).unwrap()).collect();
            row.join(random.choice(["\t", " ", ",", ";", "  "]).unwrap())
        });
        for line in head.lines().map(String::from).chain(made_up) {
            // The next line must not become a part of this one.
            let buffer = format!("{line}\n{}", "1\t2 3,4\n".repeat(4));
            let text = Text::within(buffer.as_bytes(), 0..line.len());
            let (plain, mut checked) = (reader.plain(text), Vec::new());
            let read = reader.read(text, |item| checked.push(format!("{item:?}")));
            let Some(PlainEdge { ends, weight, is_mutual }) = plain else { continue };
            let [from, to] = &ends.map(|end| end.to_string());
            let weight = weight.map(|weight| i64::from(weight).into());
            let edge = Item::Edge { from: from.into(), to: to.into(), weight, is_mutual };
            assert!(read.is_ok() && checked == [format!("{edge:?}")], "{words}: {line:?}");
            taken += 1;
        }
    }
    assert!(taken > 500, "{taken}");
}
