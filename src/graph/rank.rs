//! PageRank's arithmetic. Mass is a whole number of units, so a sum is the same in any order.
//!
//! A page's record is `node→links→rank→mark`. The mark is [`NO_JUMP`] or empty.

use anyhow::{Result, anyhow, ensure};

use super::Node;
use super::blocks::{Id, Lists, Nodes};
use crate::task::{Field, Text, fail};

/// An amount of rank, in units of 10⁻¹⁸.
pub type Mass = u64;

/// All the mass there is. Twice as much, the largest change, still fits a Hadoop counter.
pub const ONE: Mass = 1_000_000_000_000_000_000;

/// Marks a page that `--teleport` does not name.
pub const NO_JUMP: &str = "-";

/// A number from 0 to 1, such as `0.15`, as exact units.
pub fn fraction(text: &str) -> Result<Mass> {
    let number: f64 = text.parse()?;
    ensure!((0.0..=1.0).contains(&number), "it must lie between 0 and 1");
    // The shortest spelling gives back the digits that were typed; multiplying would not.
    let digits = number.abs().to_string();
    let (whole, decimals) = digits.split_once('.').unwrap_or((&digits, ""));
    ensure!(decimals.len() <= 18, "it may have 18 decimal places at most");
    Ok(format!("{whole}{decimals:0<18}").parse()?)
}

/// Mass as a part of the whole.
pub fn as_number(mass: Mass) -> f64 {
    mass as f64 / ONE as f64
}

/// Writes mass as a part of the whole. It has no exponent, which `sort -n` would misread.
pub struct Rank(pub Mass);

impl Field for Rank {
    fn write(&self, line: &mut Vec<u8>) {
        let mut buffer = zmij::Buffer::new();
        let text = buffer.format_finite(as_number(self.0));
        match text.split_once('e') {
            None => text.trim_suffix(".0").write(line),
            Some((digits, exponent)) => {
                let places: usize = exponent[1..].parse().expect("a rank's exponent is negative");
                line.extend_from_slice(&b"0.00000000000000000"[..places + 1]);
                line.extend(digits.bytes().filter(|&byte| byte != b'.'));
            }
        }
    }
}

/// The random surfer's rules.
#[derive(clap::Args, Clone, Copy, Debug)]
pub struct SurferOptions {
    /// The chance of a jump instead of a link: 1 minus the damping factor
    #[arg(long, default_value = "0.15", value_parser = fraction, allow_negative_numbers = true)]
    pub alpha: Mass,

    /// No jump; refuses a graph with a node that links nowhere
    #[arg(long, conflicts_with = "alpha")]
    pub simplified: bool,
}

impl SurferOptions {
    /// α, which is 0 under `--simplified`.
    pub fn alpha(self) -> Mass {
        if self.simplified { 0 } else { self.alpha }
    }

    /// Ends the task at a page that `--simplified` cannot rank.
    #[inline]
    pub fn check(self, page: Node) {
        if self.simplified && page.links.is_empty() {
            refuse_dangling(page.name);
        }
    }

    /// The same for the first such page of a block.
    pub fn check_block(self, pages: &Nodes, in_order: &[Id], links: &Lists<Id>) {
        let is_refused = |page: &&Id| self.simplified && links.of(**page).is_empty();
        if let Some(&page) = in_order.iter().find(is_refused) {
            refuse_dangling(Text::from(&pages.name(page).bytes()));
        }
    }
}

fn refuse_dangling(page: Text) -> ! {
    fail(anyhow!(
        "key {page:?}: this node links nowhere, so its rank would be lost; leave out --simplified"
    ))
}

/// What a round must know of the whole graph. The script takes it from counters.
#[derive(clap::Args, Clone, Copy, Debug)]
pub struct JumpOptions {
    #[command(flatten)]
    pub surfer: SurferOptions,

    /// How many nodes a jump can land on: all of them, or those of --teleport
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    pub nodes: u64,

    #[command(flatten)]
    pub lost: LostMass,
}

/// m, or the rest of the mass, which is what a counter holds.
#[derive(clap::Args, Clone, Copy, Debug)]
#[group(required = true, multiple = false)]
pub struct LostMass {
    /// The mass that no link carries in this round, in units of 1e-18
    #[arg(long, value_name = "MASS", value_parser = clap::value_parser!(u64).range(..=ONE))]
    lost: Option<Mass>,

    /// In place of --lost: the mass that the links carry
    #[arg(long, visible_alias = "mass-to-send", value_name = "MASS",
          value_parser = clap::value_parser!(u64).range(..=ONE))]
    mass_sent: Option<Mass>,
}

impl LostMass {
    /// m.
    pub fn mass(self) -> Mass {
        self.lost.unwrap_or(ONE - self.mass_sent.unwrap_or(0))
    }
}

/// A sum of masses. Only records from different runs could take it above [`ONE`], which ends the task.
#[inline]
pub fn add(sum: Mass, more: Mass) -> Mass {
    let sum = sum.saturating_add(more);
    if sum > ONE {
        fail(anyhow!("the ranks add up to more than 1; are --nodes and --lost right?"));
    }
    sum
}

/// A fraction of a mass. It rounds down, and what is dropped counts as lost in the next round.
#[inline]
pub fn times(fraction: Mass, mass: Mass) -> Mass {
    (u128::from(fraction) * u128::from(mass) / u128::from(ONE)) as Mass
}

#[test]
fn a_fraction_is_the_decimal_that_was_typed() {
    let units = |text| fraction(text).ok();
    assert_eq!(units("0.15"), Some(ONE / 100 * 15));
    assert_eq!(units(".07"), Some(ONE / 100 * 7));
    assert_eq!(units("1e-9"), Some(1_000_000_000));
    assert_eq!([units("0"), units("1")], [Some(0), Some(ONE)]);
    assert_eq!(["1.5", "-0.1", "nan", "1e-19", "x"].map(units), [None; 5]);
}

#[test]
fn a_rank_is_written_as_the_standard_library_writes_it() {
    let mut random = fastrand::Rng::with_seed(1);
    let masses = (0..20_000).map(|_| random.u64(..ONE) >> random.u32(..60));
    for mass in masses.chain((0..=18).map(|zeros| 10_u64.pow(zeros))).chain([0]) {
        let mut line = Vec::new();
        Rank(mass).write(&mut line);
        assert_eq!(String::from_utf8(line).unwrap(), as_number(mass).to_string());
    }
}
