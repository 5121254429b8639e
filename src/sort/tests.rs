//! The sorter against the standard library's stable sort.

use super::*;

/// Keys that share prefixes of many lengths, repeat, and hold the bytes that padding could hide.
fn random_key(random: &mut fastrand::Rng, prefix: usize) -> Vec<u8> {
    let mut key = vec![b'p'; prefix + [0, 0, 11, 15, 30][random.usize(..5)]];
    key.extend((0..random.usize(..5)).map(|_| [0, 1, b'p', 0xFF][random.usize(..4)]));
    key
}

fn drain(mut merger: Merger) -> Vec<Vec<u8>> {
    let (mut records, mut previous_key) = (Vec::new(), None);
    while let Some(record) = merger.next_record().unwrap() {
        let repeats =
            previous_key.replace(record.key().to_vec()).is_some_and(|key| key == record.key());
        assert_ne!(record.repeats_key, Some(!repeats));
        records.push(record.bytes.to_vec());
    }
    records
}

#[test]
fn any_budget_gives_the_order_of_a_stable_sort() {
    for seed in 0..36 {
        let mut random = fastrand::Rng::with_seed(seed);
        let ties = [Ties::Arrival, Ties::Reversed][seed as usize % 2];
        let budget = [0, 300_000, 1 << 30][seed as usize % 3];
        let (prefix, partitions) = ([0, 3, 16, 40][random.usize(..4)], random.u32(1..4));
        let mut records: Vec<_> = (0..[1, 9, 6000][random.usize(..3)])
            .map(|number| {
                let padding = if random.u32(..2000) == 0 { 70_000 } else { 0 };
                let value = format!("{number}{}", " ".repeat(padding)).into_bytes();
                (random.u32(..partitions), random_key(&mut random, prefix), value)
            })
            .collect();
        if seed % 5 == 0 {
            records.sort();
        }

        let store = Store::new(budget, 1, crate::system::temp_folder(), ties);
        let mut sorter = Sorter::new(&store);
        let mut runs = Vec::new();
        for (partition, key, value) in &records {
            sorter.push(*partition, key.len(), &[key.into(), value.into()]).unwrap();
            if sorter.is_full() {
                runs.extend(store.keep(sorter.take().unwrap()).unwrap());
            }
        }
        runs.extend(store.keep(sorter.take().unwrap()).unwrap());
        let merged = by_partition(runs)
            .into_iter()
            .map(|runs| store.merge_with_helpers(runs, seed as usize / 9).unwrap());
        let sorted: Vec<_> = merged.flat_map(drain).collect();

        if ties == Ties::Reversed {
            records.reverse();
        }
        records.sort_by(|a, b| (a.0, &a.1).cmp(&(b.0, &b.1)));
        let expected: Vec<_> =
            records.into_iter().map(|(_, key, value)| [key, value].concat()).collect();
        assert!(sorted == expected, "seed {seed}");
    }
}

#[test]
fn a_written_run_keeps_its_order_in_memory_and_on_disk() {
    for budget in [0, 600_000, 1 << 30] {
        let store = Store::new(budget, 1, crate::system::temp_folder(), Ties::Reversed);
        let keys: Vec<_> = (0..60_000).rev().map(|n| format!("key {n}").into_bytes()).collect();
        let mut writer = store.writer(0);
        keys.iter().for_each(|key| writer.push(key.len(), &[key.into()]).unwrap());
        let run = writer.finish().unwrap();
        assert_eq!(run.is_on_disk(), budget < 1 << 30);
        assert!(drain(store.merge(vec![run]).unwrap()) == keys);
    }
}

#[test]
fn reading_a_run_on_disk_spares_its_clone_and_its_neighbours() {
    let store = Store::new(0, 1, crate::system::temp_folder(), Ties::Arrival);
    let records = Vec::from_iter((1..=250).map(|byte| vec![byte; 30_000]));
    let [first, middle, last] = [(); 3].map(|()| {
        let mut writer = store.writer(0);
        records.iter().for_each(|record| writer.push(1, &[record.into()]).unwrap());
        writer.finish().unwrap()
    });
    for run in [middle.clone(), middle, first, last] {
        assert!(drain(store.merge(vec![run]).unwrap()) == records);
    }
}
