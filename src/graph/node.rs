//! The node records that graph jobs carry from one step to the next, and the loops over them.
//!
//! A record is `node→links→state`, so a line of `adjacency` is a record that has no state yet.
//! A message is `node→value`, with no TAB in the value.

use anyhow::{Result, ensure};

use super::{list_len, neighbours};
use crate::task::{Field, MapTask, Output, Padded, Parse, ReduceTask, Text, Values};

/// A node's record.
#[derive(Clone, Copy)]
pub struct Node<'a> {
    /// Its name, in which a space is `%20` and `%` is `%25`.
    pub name: Text<'a>,
    /// Its adjacency list.
    pub links: Text<'a>,
    /// What the job knows of it, in one or more fields.
    pub state: Text<'a>,
}

impl<'a> Node<'a> {
    /// The nodes that it links to.
    #[inline]
    pub fn neighbours(self) -> impl Iterator<Item = Text<'a>> {
        neighbours(self.links)
    }

    /// How many they are.
    #[inline]
    pub fn out_degree(self) -> u64 {
        list_len(&self.links) as u64
    }

    /// Passes the record on as it is.
    #[inline(always)]
    pub fn emit(self, out: &mut Output) {
        self.emit_with(self.state, out);
    }

    /// Passes the record on with another state.
    #[inline(always)]
    pub fn emit_with(self, state: impl Field, out: &mut Output) {
        out.write((self.name, ""));
        out.write_long(self.links);
        out.emit(("", state));
    }

    /// Refuses a line of a graph file that was given to a first round as it is.
    #[inline]
    pub fn check_is_adjacency_list(self) -> Result<()> {
        ensure!(
            matches!(*self.state, [] | [b'\t']) && self.name.position(b' ').is_none(),
            "this is not node→neighbour neighbour …, as adjacency_reduce writes it"
        );
        Ok(())
    }
}

impl MapTask {
    /// Runs `map` for each node's record. An error marks it as a bad record.
    #[inline]
    pub fn each_node(
        &mut self,
        mut map: impl FnMut(Node, &mut Output) -> Result<()>,
    ) -> Result<()> {
        self.each_line(|line, out| {
            let [name, links, state] = line.fields();
            map(Node { name, links, state }, out)
        })
    }
}

impl ReduceTask {
    /// Runs `reduce` once for each node, with all that was sent to it.
    #[inline]
    pub fn each_node(
        &mut self,
        mut reduce: impl FnMut(&mut Inbox, &mut Output) -> Result<()>,
    ) -> Result<()> {
        let mut record = Padded::default();
        self.each_group(|name, values, out| {
            let mut inbox =
                Inbox { name, values, record: &mut record, records: 0, has_mail: false };
            let outcome = reduce(&mut inbox, out);
            // Bad records that were left out do not make a node.
            let was_all_bad = inbox.values.is_done && !inbox.has_mail && inbox.records == 0;
            if was_all_bad { Ok(()) } else { outcome }
        })
    }
}

/// What reaches a reducer for one node: its record, anywhere among the messages.
pub struct Inbox<'a, 'v> {
    name: Text<'a>,
    values: &'a mut Values<'v>,
    record: &'a mut Padded,
    records: usize,
    has_mail: bool,
}

impl Inbox<'_, '_> {
    /// The messages, as numbers or any [`Parse`] type. One that does not parse is a bad record.
    #[inline]
    pub fn messages<M: Parse>(&mut self) -> impl Iterator<Item = M> {
        std::iter::from_fn(|| {
            loop {
                let value = self.values.next()?;
                if is_record(value) {
                    self.record.set(value);
                    self.records += 1;
                    continue;
                }
                match value.parse() {
                    Ok(message) => {
                        self.has_mail = true;
                        return Some(message);
                    }
                    Err(error) => self.values.reject(error),
                }
            }
        })
    }

    /// The node's record. Read all the [`messages`](Self::messages) first.
    #[inline]
    pub fn node(&mut self) -> Result<Node<'_>> {
        assert!(self.values.is_done, "a node's record comes after all its messages");
        ensure!(self.records > 0, "the graph has no such node");
        ensure!(self.records == 1, "this node has two records");
        let [links, state] = self.record.text().fields();
        Ok(Node { name: self.name, links, state })
    }
}

/// Whether a reducer's value is a node's record rather than a message.
#[inline]
pub fn is_record(value: Text) -> bool {
    value.position(b'\t').is_some()
}
