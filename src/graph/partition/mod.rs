//! Suri and Vassilvitskii's graph partitioning, for shapes of a few corners.
//!
//! A hash puts each node in one of ρ groups. There is a *part* for each way to choose a group for
//! every corner, such as `0.0.2`, and it gets the edges between those groups. So each shape lies
//! whole in the part named after its corners, and only that part reports it.
//!
//! The shapes within a single group need no part of their own: `0.2.2` has all edges of `2.2.2`.
//!
//! A record is `part→group→group→list→list…`, where a list is a node of the first group and some
//! of its neighbours in the second. A record whose groups are empty holds nodes without a list.

mod part;
mod partitioner;
mod size;

pub use part::GraphPart;
pub use partitioner::EdgePartitioner;
pub(super) use partitioner::group_of;
pub use size::{GraphSize, GroupOptions, SizeOptions};

/// A group's number, from 0.
type Group = u16;

/// The part that also reports the shapes whose corners are all in `group`.
fn host_of(group: Group, corners: usize) -> Vec<Group> {
    let mut part = vec![group; corners];
    if group == 0 {
        part[corners - 1] = 1;
    } else {
        part[0] = 0;
    }
    part
}
