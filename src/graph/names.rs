//! Numbers for the nodes that one task has met.

use crate::bytes::memory;
use crate::bytes::{Text, short_number};
use crate::text::Vocabulary;

/// Most published graphs number their nodes. Numbers below this index an array, which stays in
/// the processor's cache where a hash table of the same nodes would not.
const INDEXED_NUMBERS: usize = 1 << 22;

/// A node's number within one task, from 0.
pub type Id = u32;

/// Gives each name the next [`Id`] when it is first met.
#[derive(Default)]
pub struct Names {
    /// An id plus one, so that zero means "not met".
    by_number: Vec<Id>,
    all: Vocabulary,
}

impl Names {
    /// The id of a name from the wire.
    #[inline(always)]
    pub fn id(&mut self, name: Text) -> Id {
        self.id_or(name, |all| all.id(name))
    }

    /// The id of a name as the user wrote it. It is kept as it is spelled on the wire.
    #[inline(always)]
    pub fn id_of_written(&mut self, name: Text) -> Id {
        self.id_or(name, |all| match name.position(b' ').or(name.position(b'%')) {
            None => all.id(name),
            Some(_) => all.id(Text::from(&super::to_wire(&name))),
        })
    }

    #[inline(always)]
    fn id_or(&mut self, name: Text, look_up: impl FnOnce(&mut Vocabulary) -> Id) -> Id {
        match small_number(name).filter(|&number| number < INDEXED_NUMBERS) {
            None => look_up(&mut self.all),
            Some(number) => match self.by_number.get(number) {
                Some(&known @ 1..) => known - 1,
                _ => self.add_number(number, name),
            },
        }
    }

    #[inline(never)]
    fn add_number(&mut self, number: usize, name: Text) -> Id {
        if number >= self.by_number.len() {
            memory::resize(&mut self.by_number, (number + 1).next_power_of_two());
        }
        let id = self.all.push(name);
        self.by_number[number] = id + 1;
        id
    }

    /// A node's name on the wire.
    #[inline]
    pub fn name(&self, id: Id) -> Text<'_> {
        self.all.word(id)
    }

    /// How many nodes have been met.
    #[inline]
    pub fn count(&self) -> usize {
        self.all.len()
    }

    /// The memory needed to take one more name.
    #[inline]
    pub fn bytes_needed(&self) -> usize {
        self.all.bytes_needed() + size_of_val(&self.by_number[..])
    }

    /// All ids, in the byte order of their names.
    pub fn in_order(&self) -> Vec<Id> {
        let mut ids: Vec<_> = (0..self.count() as Id).collect();
        self.all.sort(&mut ids);
        ids
    }
}

/// The number that a name is, if it has up to eight digits. `007` is not the node `7`.
#[inline]
pub(super) fn small_number(name: Text) -> Option<usize> {
    short_number(name).filter(|_| name[0] != b'0').map(|number| number as usize)
}

#[test]
fn each_spelling_is_one_node() {
    let words =
        ["7", "007", "0", "4194303", "4194304", "a long name, 2", "a long name, 1", "7", "0"];
    let mut names = Names::default();
    let ids = words.map(|word| names.id_of_written(word.into()));
    assert_eq!(ids, [0, 1, 2, 3, 4, 5, 6, 0, 2]);
    assert_eq!(names.in_order(), [2, 1, 3, 4, 0, 6, 5]);
    assert_eq!(names.name(6).bytes(), b"a%20long%20name,%201");
}
