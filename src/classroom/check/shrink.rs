//! Making an input smaller while it still shows a fault.

use anyhow::Result;

/// A short part of the numbers in `kept` that `shows` still accepts. It removes ever
/// smaller stretches, and stops early once `shows` gives `None`.
pub fn shrink(
    mut kept: Vec<usize>,
    mut shows: impl FnMut(&[usize]) -> Result<Option<bool>>,
) -> Result<Vec<usize>> {
    let mut stretch = kept.len().div_ceil(2);
    loop {
        let (before, mut start) = (kept.len(), 0);
        while start < kept.len() && stretch < kept.len() {
            let rest = [&kept[..start], kept.get(start + stretch..).unwrap_or_default()].concat();
            match shows(&rest)? {
                Some(true) => kept = rest,
                Some(false) => start += stretch,
                None => return Ok(kept),
            }
        }
        if stretch <= 1 && kept.len() == before {
            return Ok(kept);
        }
        stretch = stretch.min(kept.len()).div_ceil(2);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_the_few_lines_that_matter_in_few_tries() {
        let (needed, mut tries) = ([3, 500, 9_999], 0);
        let kept = shrink(Vec::from_iter(0..10_000), |rest| {
            tries += 1;
            Ok(Some(needed.iter().all(|line| rest.contains(line))))
        });
        assert_eq!(kept.unwrap(), needed);
        assert!(tries < 100, "{tries}");
    }
}
