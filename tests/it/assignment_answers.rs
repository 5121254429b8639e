//! The expected results of assignments 7 to 10, against plain references that follow their wording.

use std::collections::BTreeMap;

use itertools::Itertools;

use crate::support::{Sandbox, root};

/// The TAB-separated fields of each line of an assignment's file.
fn rows(name: &str) -> Vec<Vec<String>> {
    let text = std::fs::read_to_string(root().join("assignments").join(name)).unwrap();
    text.lines().map(|line| line.split('\t').map(String::from).collect()).collect()
}

fn assert_expected(assignment: &str, mut lines: impl Iterator<Item = String>) {
    let expected = root().join("assignments").join(assignment).join("expected.txt");
    Sandbox::with("plain", lines.join("\n"))
        .run(&format!("mrp diff plain '{}' --tolerance 1e-6", expected.display()));
}

#[test]
fn the_index() {
    let recipes = rows("7-tfidf-index/input.txt");
    let mut index = BTreeMap::<&str, BTreeMap<&str, f64>>::new();
    for recipe in &recipes {
        for word in recipe[1].split_whitespace() {
            *index.entry(word).or_default().entry(&recipe[0]).or_default() += 1.0;
        }
    }
    let lines = index.iter().map(|(word, counts)| {
        let idf = (recipes.len() as f64 / counts.len() as f64).ln();
        format!("{word}\t{}", counts.iter().map(|(id, tf)| format!("{id}:{}", tf * idf)).join(" "))
    });
    assert_expected("7-tfidf-index", lines);
}

#[test]
fn the_join() {
    let members = rows("8-join/members.txt");
    let lines = rows("8-join/loans.txt").into_iter().map(|loan| {
        let member = members.iter().find(|member| member[0] == loan[1]);
        format!("{}\t{}\t{}", loan[0], member.map_or("?", |member| &member[1]), loan[2])
    });
    assert_expected("8-join", lines);
}

#[test]
fn the_ranks() {
    let pages = rows("9-pagerank/input.txt");
    let count = pages.len() as f64;
    let (mut ranks, mut change) = (vec![1.0 / count; pages.len()], 1.0);
    // A dangling page gives every page a share.
    let part = |links: &str, to: &str| match links {
        "-" => 1.0 / count,
        _ => f64::from(links.split(',').contains(&to)) / links.split(',').count() as f64,
    };
    while change >= 0.01 {
        let next = pages.iter().map(|to| {
            let shares = pages.iter().zip(&ranks).map(|(from, rank)| rank * part(&from[1], &to[0]));
            0.15 / count + 0.85 * shares.sum::<f64>()
        });
        let next = next.collect_vec();
        change = next.iter().zip(&ranks).map(|(new, old)| (new - old).abs()).sum();
        assert!((change - 0.01_f64).abs() > 0.001, "rounding must not decide the number of rounds");
        ranks = next;
    }
    let lines = pages.iter().zip(ranks).map(|(page, rank)| format!("{}\t{rank}", page[0]));
    assert_expected("9-pagerank", lines);
}

#[test]
fn the_centres() {
    let place = |row: Vec<String>| [1, 2].map(|at| row[at].parse::<f64>().unwrap());
    let houses = rows("10-k-means/input.txt").into_iter().map(place).collect_vec();
    let (mut centres, mut last) = (houses[..4].to_vec(), Vec::new());
    while centres != last {
        last = centres;
        let nearest = |[x, y]: &&[f64; 2]| {
            let distances = last.iter().map(|[a, b]| (x - a).hypot(y - b)).collect_vec();
            let least = distances.iter().copied().fold(f64::MAX, f64::min);
            distances.iter().positions(|distance| distance - least < 1e-6).exactly_one().ok()
        };
        let clusters = houses.iter().into_group_map_by(nearest);
        assert!(!clusters.contains_key(&None), "no house is equally near two centres");
        let mean = |cluster: &Vec<&[f64; 2]>| {
            [0, 1].map(|at| cluster.iter().map(|it| it[at]).sum::<f64>() / cluster.len() as f64)
        };
        centres = (0..4).map(|centre| mean(&clusters[&Some(centre)])).collect();
    }
    let lines = (1..).zip(centres).map(|(number, [x, y])| format!("{number}\t{x}\t{y}"));
    assert_expected("10-k-means", lines);
}
