//! The node records that the iterative jobs carry from one round to the next.
//!
//! A record is `node→links→state`, so a line of `adjacency` is a record that has no state yet.
//! A message is `node→value`, with no TAB in the value.

use anyhow::{Result, ensure};

use crate::bytes::scan::LANES;
use crate::task::{Field, Output, Text, Values};

/// Emits a record.
#[inline]
pub fn emit_record(node: Text, links: Text, state: impl Field, out: &mut Output) {
    out.write((node, ""));
    out.write_long(links);
    out.emit(("", state));
}

/// Refuses a line of a graph file that was given to a first round as it is.
#[inline]
pub fn check_adjacency_line(node: Text, more_fields: Text) -> Result<()> {
    ensure!(
        more_fields.is_empty() && node.position(b' ').is_none(),
        "this is not node→neighbour neighbour …, as adjacency_reduce writes it"
    );
    Ok(())
}

/// Whether a reducer's value is a node's record rather than a message.
#[inline]
pub fn is_record(value: Text) -> bool {
    value.position(b'\t').is_some()
}

/// Holds a node's record while a reducer reads its messages, which come in any order.
#[derive(Default)]
pub struct Inbox(Vec<u8>);

impl Inbox {
    /// Hands each message to `receive`, and returns the record's `links→state`.
    #[inline]
    pub fn read(
        &mut self,
        values: &mut Values,
        mut receive: impl FnMut(Text) -> Result<()>,
    ) -> Result<Text<'_>> {
        self.0.clear();
        while let Some(value) = values.next() {
            if is_record(value) {
                ensure!(self.0.is_empty(), "this node has two records");
                self.0.extend_from_slice(&value);
            } else {
                receive(value)?;
            }
        }
        let len = self.0.len();
        ensure!(len > 0, "the graph has no such node");
        self.0.extend_from_slice(&[0; LANES]);
        Ok(Text::within(&self.0, 0..len))
    }
}
