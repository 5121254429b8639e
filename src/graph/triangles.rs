//! Counting the triangles of one part.

use anyhow::{Result, ensure};

use super::GraphPart;

/// The counter of the sum of all clustering coefficients, in [`CLUSTERING_UNITS`].
pub const CLUSTERING_COUNTER: &str = "clustering in billionths";
/// Counters are whole numbers.
pub const CLUSTERING_UNITS: f64 = 1e9;

/// The marks on the higher neighbours of a triangle's middle node.
const NEIGHBOUR: u8 = 1;
const ON_OTHER_SIDE: u8 = 2;

/// For each node of the part, the triangles at it that this part reports.
///
/// A triangle is found from its lowest node, as two higher neighbours that are joined. With nodes
/// in order of degree, that takes O(m^1.5) steps for m edges.
pub fn count(part: &GraphPart) -> Result<Vec<u64>> {
    ensure!(part.corners() == 3, "the graph was partitioned for {} corners, not 3", part.corners());
    let sides: Vec<u8> = part.nodes().map(|node| part.side(node) as u8).collect();
    let reports_one_sided = part.quotas().len() > 1;
    let mut triangles = vec![0; sides.len()];
    let mut marks = vec![0_u8; sides.len()];
    // How many of each node's higher neighbours have had their turn as the middle.
    let mut passed = vec![0_u32; sides.len()];

    for middle in part.nodes() {
        let side = sides[middle as usize];
        for &high in part.higher.of(middle) {
            marks[high as usize] =
                NEIGHBOUR | (u8::from(sides[high as usize] != side) * ON_OTHER_SIDE);
        }
        for &low in part.lower.of(middle) {
            passed[low as usize] += 1;
            let highs = &part.higher.of(low)[passed[low as usize] as usize..];
            let wanted = if reports_one_sided || sides[low as usize] != side {
                NEIGHBOUR
            } else {
                ON_OTHER_SIDE
            };
            let found = close(highs, &marks, wanted, &mut triangles);
            triangles[low as usize] += found;
            triangles[middle as usize] += found;
        }
        part.higher.of(middle).iter().for_each(|&high| marks[high as usize] = 0);
    }
    Ok(triangles)
}

/// Credits each of `highs` that has the `wanted` mark, with no branch on it, and counts them.
#[inline]
fn close(highs: &[u32], marks: &[u8], wanted: u8, triangles: &mut [u64]) -> u64 {
    let triangles = &mut triangles[..marks.len()];
    let credit = |&high: &u32| {
        let is_closed = u64::from(marks[high as usize] & wanted != 0);
        triangles[high as usize] += is_closed;
        is_closed
    };
    highs.iter().map(credit).sum()
}
