mod doubts;
mod graphs;
mod layouts;
mod numbers;
mod times;

/// Up to `most` random pieces, joined.
fn random_text(random: &mut fastrand::Rng, pieces: &[&str], most: usize) -> String {
    (0..random.usize(..=most)).map(|_| pieces[random.usize(..pieces.len())]).collect()
}
