//! The median and other statistics, the reducer. It learns n first, and then the values pass by in
//! rising order, so it holds none of them. All its sums are exact.

use anyhow::{Context, ensure};
use mapreduce_patterns::input::{Decimal, Sortable};
use mapreduce_patterns::table::{MeanOptions, Stat};
use mapreduce_patterns::task::{self, Key};

fn main() {
    let about = "Read key→→n and key→sortable value→count; write key→statistics";
    task::reducer(about, |options: MeanOptions, task| {
        let fields = task.key_fields();
        task.each_group_by(Key::fields(fields + 1).grouped_by(fields), |key, records, out| {
            let n = records.leading_total()?;
            let (mut seen, mut distinct, mut min, mut max) = (0, 0_u64, None, None);
            let [mut sum, mut squares, mut middle_two] = [(); 3].map(|()| Decimal::default());
            while let Some(record) = records.next() {
                let [value, count] = record.fields();
                let (Sortable::<Decimal>(value), count) = (value.parse()?, count.parse::<u64>()?);
                // These copies of the value have the places seen..seen + count, from 0.
                for middle in [n.saturating_sub(1) / 2, n / 2] {
                    if (seen..seen + count).contains(&middle) {
                        middle_two += &value;
                    }
                }
                seen += count;
                let all_copies = &value * &Decimal::new(count.into(), 0);
                sum += &all_copies;
                squares += &(&all_copies * &value);
                distinct += u64::from(max.as_ref() != Some(&value));
                min.get_or_insert_with(|| value.clone());
                max = Some(value);
            }
            ensure!(seen == n, "it has {seen} values, and the mappers counted {n}");
            let (min, max) = min.zip(max).context("it has no values")?;
            // n(n − 1) times the sample's variance.
            let mut spread = &squares * &Decimal::new(n.into(), 0);
            spread -= &(&sum * &sum);

            out.write(key);
            for stat in &options.stat {
                out.write("\t");
                match stat {
                    Stat::Median => out.write(middle_two.divided_by(2)),
                    Stat::Distinct => out.write(distinct),
                    // One value has no deviation, and gets an empty cell.
                    Stat::Stddev if n == 1 => {}
                    Stat::Stddev => out.write(spread.root_of_quotient([n, n - 1])),
                    Stat::Mean => out.write(sum.divided_by(n)),
                    Stat::Count => out.write(n),
                    Stat::Sum => out.write(&sum),
                    Stat::Min => out.write(&min),
                    Stat::Max => out.write(&max),
                }
            }
            out.emit("");
            Ok(())
        })
    });
}
