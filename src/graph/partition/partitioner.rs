//! The mapper's side: from adjacency lists to the records of each part.

use itertools::Itertools;

use super::{Group, host_of};
use crate::graph::neighbours;
use crate::task::{Field, Output, Text};

/// Longer records would save the shuffle nothing more.
const LONGEST_BLOCK: usize = 32 << 10;
const ALL_BLOCKS: usize = 32 << 20;

/// Collects edges in a block for each pair of groups, and sends a full block as one record to each
/// part that needs it.
pub struct EdgePartitioner {
    groups: usize,
    corners: usize,
    /// Row by row, for the group of the list's node.
    blocks: Vec<EdgeBlock>,
    without_list: Vec<Vec<u8>>,
    block_bytes: usize,
    lists_seen: u64,
}

#[derive(Clone, Default)]
struct EdgeBlock {
    lists: Vec<u8>,
    /// The number of the list that it ends with.
    open_list: u64,
}

impl EdgePartitioner {
    /// For shapes of two or more `corners`, and two or more `groups`.
    pub fn new(groups: Group, corners: usize) -> Self {
        let groups = usize::from(groups);
        Self {
            groups,
            corners,
            blocks: vec![EdgeBlock::default(); groups * groups],
            without_list: vec![Vec::new(); groups],
            block_bytes: LONGEST_BLOCK.min(ALL_BLOCKS / (groups * groups)),
            lists_seen: 0,
        }
    }

    /// Adds the edges from `node` to each entry of `list`.
    #[inline]
    pub fn add(&mut self, node: Text, list: Text, out: &mut Output) {
        let row = group_of(node, self.groups);
        if list.is_empty() {
            ("", node).write(&mut self.without_list[row]);
            if self.without_list[row].len() >= self.block_bytes {
                self.emit_nodes(row, out);
            }
        }
        self.lists_seen += 1;
        for neighbour in neighbours(list) {
            let index = row * self.groups + group_of(neighbour, self.groups);
            let block = &mut self.blocks[index];
            if block.open_list != self.lists_seen {
                block.open_list = self.lists_seen;
                ("", node).write(&mut block.lists);
            }
            block.lists.push(b' ');
            neighbour.write(&mut block.lists);
            if block.lists.len() >= self.block_bytes {
                self.emit_block(index, out);
            }
        }
    }

    /// Emits all that is held. Call it when the task closes.
    pub fn flush(mut self, out: &mut Output) {
        (0..self.blocks.len()).for_each(|index| self.emit_block(index, out));
        (0..self.groups).for_each(|group| self.emit_nodes(group, out));
    }

    #[cold]
    fn emit_block(&mut self, index: usize, out: &mut Output) {
        let (row, column) = (index / self.groups, index % self.groups);
        if let [_tab, lists @ ..] = &self.blocks[index].lists[..] {
            for part in
                parts_with([row as Group, column as Group], self.groups as Group, self.corners)
            {
                out.emit((part.iter().join("."), row, column, lists));
            }
        }
        self.blocks[index].lists.clear();
        self.blocks[index].open_list = 0;
    }

    #[cold]
    fn emit_nodes(&mut self, group: usize, out: &mut Output) {
        if let [_tab, nodes @ ..] = &self.without_list[group][..] {
            out.emit((host_of(group as Group, self.corners).iter().join("."), "", "", nodes));
        }
        self.without_list[group].clear();
    }
}

/// Which of `groups` a name falls to: the same in every task, on every machine.
#[inline]
pub(in crate::graph) fn group_of(name: Text, groups: usize) -> usize {
    let mix = |hash: u64, piece: u128| {
        let low = piece as u64 ^ hash ^ 0x2545_f491_4f6c_dd1d;
        let product = u128::from(low) * u128::from((piece >> 64) as u64 ^ 0x9e37_79b9_7f4a_7c15);
        (product as u64 ^ (product >> 64) as u64).wrapping_mul(0xd6e8_feb8_6659_fd93)
    };
    let mut hash = mix(0, name.packed());
    for start in (16..name.len()).step_by(16) {
        hash = mix(hash, name.slice(start..name.len()).packed());
    }
    (((hash >> 32) * groups as u64) >> 32) as usize
}

/// The parts in which two corners can have these groups.
fn parts_with(ends: [Group; 2], groups: Group, corners: usize) -> impl Iterator<Item = Vec<Group>> {
    let parts = (0..groups).combinations_with_replacement(corners - 2).map(move |mut part| {
        part.extend(ends);
        part.sort_unstable();
        if part.iter().all_equal() { host_of(part[0], corners) } else { part }
    });
    parts.unique()
}

#[test]
fn numbered_and_long_names_spread_evenly() {
    for prefix in ["", "https://example.org/a/long/path/"] {
        let name = |number| format!("{prefix}{number}");
        let sizes = (0..70_000).map(|number| group_of(Text::from(&name(number)), 7)).counts();
        assert_eq!(sizes.len(), 7);
        assert!(sizes.values().all(|size| (9500..10_500).contains(size)), "{sizes:?}");
    }
}
