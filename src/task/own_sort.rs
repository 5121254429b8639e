//! A reducer's own sort, for input whose order nothing promises.

use std::io::{self, BufRead, Read};

use super::Input;
use crate::bytes::{Field, Padded};
use crate::sort::{Merger, Sorter, Store, Ties};

/// It fits a 1 GB container beside the JVM. What does not fit goes to nameless temporary files.
const BUDGET: usize = 128 << 20;
const BLOCK_BYTES: usize = 128 << 10;

/// Sorts all lines by their first `key_fields` fields, and tells whether they were in that order
/// already. Lines with equal keys keep their order.
pub fn sorted(mut input: Input, key_fields: usize) -> io::Result<(Input, bool)> {
    let store = Store::new(BUDGET, 1, crate::system::temp_folder(), Ties::Arrival);
    let (mut sorter, mut runs) = (Sorter::new(&store), Vec::new());
    let (mut was_ordered, mut previous_key) = (true, Padded::default());
    while input.next_block()? {
        for line in input.lines() {
            let key = line.first_fields(key_fields);
            if was_ordered {
                was_ordered = previous_key.text() <= key;
                previous_key.copy(key);
            }
            sorter.push(0, key.len(), &[line])?;
            if sorter.is_full() {
                runs.extend(store.keep(sorter.take()?)?);
            }
        }
    }
    runs.extend(sorter.take()?);
    let lines = MergedLines { merger: store.merge(runs)?, block: io::Cursor::default() };
    Ok((Input::new(lines), was_ordered))
}

struct MergedLines {
    merger: Merger,
    block: io::Cursor<Vec<u8>>,
}

impl Read for MergedLines {
    fn read(&mut self, target: &mut [u8]) -> io::Result<usize> {
        if self.block.fill_buf()?.is_empty() {
            self.block.set_position(0);
            let block = self.block.get_mut();
            block.clear();
            while block.len() < BLOCK_BYTES
                && let Some(record) = self.merger.next_record()?
            {
                record.bytes.write(block);
                block.push(b'\n');
            }
        }
        self.block.read(target)
    }
}

#[test]
fn lines_sort_by_their_key_fields_alone() {
    let sort = |text: &'static str, fields| {
        let (mut lines, was_ordered) = sorted(Input::new(text.as_bytes()), fields).unwrap();
        lines.next_block().unwrap();
        (String::from_utf8_lossy(lines.block()).into_owned(), was_ordered)
    };
    assert_eq!(sort("", 1), (String::new(), true));
    assert_eq!(sort("a\t2\r\na\t1", 1), ("a\t2\na\t1\n".into(), true));
    assert_eq!(sort("a\t2\na\t1\n", 2), ("a\t1\na\t2\n".into(), false));
    assert_eq!(sort("a\x01\tx\na\ty\n\n", 1), ("\na\ty\na\x01\tx\n".into(), false));
}
