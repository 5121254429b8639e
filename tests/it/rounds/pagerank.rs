//! `pagerank`.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::{FIVE_NODES, Graph, HADOOP_WIRINGS, WIRINGS, check_graphalytics, numbers};
use crate::support::{Sandbox, shared};

const METHODS: [&str; 3] = ["one-pass", "two-pass", "blocks"];

type Ranks = BTreeMap<String, f64>;

/// The ranks of round 0, 1 and so on, by the power method in floating point.
fn power_method(graph: &Graph, alpha: f64, seeds: &[&str]) -> impl Iterator<Item = Ranks> + use<> {
    let nodes = graph.nodes();
    let landing = |node: &&str| match seeds {
        [] => 1.0 / nodes.len() as f64,
        _ => f64::from(seeds.contains(node)) / seeds.len() as f64,
    };
    let start: Ranks = nodes.iter().map(|node| (node.to_string(), landing(node))).collect();
    let links =
        graph.0.iter().map(|(from, to, _)| (from.clone(), to.clone())).unique().into_group_map();
    std::iter::successors(Some(start.clone()), move |ranks| {
        let dangling: f64 =
            ranks.iter().filter(|(node, _)| !links.contains_key(*node)).map(|(_, rank)| rank).sum();
        let mut next = start.clone();
        next.values_mut().for_each(|rank| *rank *= alpha + (1.0 - alpha) * dangling);
        for (from, targets) in &links {
            for to in targets {
                *next.get_mut(to).unwrap() += (1.0 - alpha) * ranks[from] / targets.len() as f64;
            }
        }
        Some(next)
    })
}

fn distance(a: &Ranks, b: &Ranks) -> f64 {
    assert!(a.keys().eq(b.keys()));
    a.values().zip(b.values()).map(|(a, b)| (a - b).abs()).sum()
}

#[track_caller]
fn assert_close(printed: &str, expected: &Ranks) {
    assert!(distance(&numbers(printed), expected) < 1e-14, "{printed}\nis not\n{expected:#?}");
}

#[test]
fn the_lectures_two_rounds_come_out() {
    let sandbox = Sandbox::with("in.txt", FIVE_NODES);
    let sixtieths = [[12, 12, 12, 12, 12], [4, 10, 10, 18, 18], [6, 8, 11, 12, 23]];
    for ((round, ranks), method) in sixtieths.into_iter().enumerate().cartesian_product(METHODS) {
        let expected =
            (1..).zip(ranks).map(|(node, rank)| (format!("{node}"), f64::from(rank) / 60.0));
        let printed = sandbox.run(&format!(
            "mrp pagerank in.txt --simplified --iterations {round} --method {method}"
        ));
        assert_close(&printed, &expected.collect());
    }
}

fn check_versions(graph: &Graph, rounds: usize, seeds: &[&str], versions: &[String]) {
    let sandbox = graph.sandbox();
    let teleport = seeds.iter().map(|seed| format!("--teleport '\"{seed}\"'")).join(" ");
    let command = format!("mrp pagerank graph.tsv --alpha 0.2 --iterations {rounds} {teleport}");
    let first = sandbox.run(&command);
    assert_close(&first, &power_method(graph, 0.2, seeds).nth(rounds).unwrap());
    for version in versions {
        assert_eq!(sandbox.run(&format!("{command} {version}")), first, "{version}");
    }
    assert!(sandbox.leftovers().is_empty());
}

#[test]
fn every_version_has_the_same_digits_and_agrees_with_the_power_method() {
    let methods = [
        "--method one-pass",
        "--method two-pass",
        "--combine none --combiner",
        "--combine document",
    ];
    let versions =
        WIRINGS.iter().cartesian_product(methods).map(|(a, b)| format!("{a} {b}")).collect_vec();
    check_versions(&Graph::random(1, 60, 120), 3, &[], &versions);
    let seeds = ["0", "New York", "a very long name, indeed"];
    check_versions(&Graph::random(2, 40, 150), 3, &seeds, &versions[8..]);
}

#[test]
#[ignore = "needs Java and Hadoop"]
fn hadoop_gives_the_same_digits() {
    let [one, three] = HADOOP_WIRINGS;
    let versions =
        [format!("{one} --method two-pass"), format!("{three} --combine none --combiner")];
    check_versions(&Graph::random(3, 8, 14), 2, &["0", "6"], &versions);
}

#[test]
fn the_mapper_adds_up_the_same_shares_whatever_the_names_and_the_memory() {
    let mut random = fastrand::Rng::with_seed(9);
    let (mut round, mut expected) = (String::new(), BTreeMap::<String, u64>::new());
    // Enough to fill several input blocks, with lists that end at every place in a vector.
    for page in 0..3000 {
        let name = |_| match random.u32(..9) {
            0 => format!("0{}", random.u32(..50)),
            1 => format!("page-with-a-long-name-{}", random.u32(..50)),
            digits => random.u32(..10u32.pow(digits + 1).min(3 << (3 * digits))).to_string(),
        };
        let links = (0..page % 70).map(name).collect_vec();
        links.iter().for_each(|link| *expected.entry(link.clone()).or_default() += page + 1);
        round += &format!("p{page}\t{}\t{}\t\n", links.join(" "), (page + 1) * links.len() as u64);
    }
    let sandbox = Sandbox::with("round", round);
    for options in ["", "--combine-memory 4", "--combine document"] {
        let mut sums = BTreeMap::new();
        let printed = sandbox.run(&format!("pagerank_map {options} <round"));
        for (node, mass) in printed.lines().filter_map(|line| line.split('\t').collect_tuple()) {
            *sums.entry(node.to_owned()).or_default() += mass.parse::<u64>().unwrap();
        }
        assert!(sums == expected, "{options}");
    }
}

#[test]
fn the_mass_of_every_round_is_one() {
    let graph = Graph::random(4, 50, 70);
    let log = graph
        .sandbox()
        .run("mrp pagerank --verbose graph.tsv --method one-pass --iterations 8 --reducers 2 2>&1 >/dev/null");
    let masses = log.split("; mass: ").skip(1).map(|rest| rest.split([';', '\n']).next().unwrap());
    let missing = masses.map(|mass| 10u64.pow(18) - mass.parse::<u64>().unwrap()).collect_vec();
    assert!(missing.len() == 9 && missing.iter().all(|&units| units < 100), "{missing:?}");
}

#[test]
fn each_rule_stops_at_the_first_round_that_meets_it() {
    let graph = Graph::random(5, 30, 90);
    let sandbox = graph.sandbox();
    let first_where = |skipped, is_met: &dyn Fn(&Ranks, &Ranks) -> bool| {
        let mut rounds = power_method(&graph, 0.15, &[]).skip(skipped).tuple_windows();
        rounds.find(|(old, new)| is_met(old, new)).unwrap().1
    };
    let rules = [("--tolerance 0.001", 0.001), ("", 1e-8)];
    for ((option, tolerance), method) in rules.into_iter().cartesian_product(["one-pass", "blocks"])
    {
        let printed = sandbox.run(&format!("mrp pagerank graph.tsv {option} --method {method}"));
        assert_close(&printed, &first_where(0, &|old, new| distance(old, new) < tolerance));
    }
    let best = |ranks: &Ranks| {
        let ordered = ranks.iter().sorted_by(|a, b| b.1.total_cmp(a.1));
        ordered.take(8).map(|(node, _)| node.clone()).collect_vec()
    };
    for (wiring, method) in WIRINGS.iter().cartesian_product(["one-pass", "blocks"]) {
        let options = format!("--until-stable 8 --method {method} {wiring}");
        let printed = sandbox.run(&format!("mrp pagerank graph.tsv {options}"));
        assert_close(&printed, &first_where(1, &|old, new| best(old) == best(new)));
    }
}

#[test]
fn a_file_of_seeds_is_read_as_people_save_it() {
    let sandbox = Graph::random(2, 40, 150).sandbox();
    sandbox.write("seeds.txt", "\u{feff}New York \r\n\r\n0\r\n0");
    let ranks = |seeds| sandbox.run(&format!("mrp pagerank graph.tsv --iterations 1 {seeds}"));
    assert_eq!(ranks("--teleport-file seeds.txt"), ranks("--teleport '0, New York'"));
}

#[test]
fn an_empty_graph_has_no_ranks() {
    assert_eq!(Sandbox::with("in.txt", "").run("mrp pagerank in.txt --top 3"), "");
}

#[test]
fn mistakes_are_named_and_leave_nothing() {
    let sandbox = Sandbox::with("in.txt", "1 2\n2 3\n");
    for (options, message) in [
        ("--simplified", "key \"3\": this node links nowhere"),
        ("--teleport 1,7", "key \"7\": the graph has no such node"),
        ("--teleport ,", "names no node"),
        ("--teleport 1 --simplified", "no jump"),
        ("--alpha 15", "between 0 and 1"),
        ("--tolerance 0", "use --iterations"),
        ("--iterations 3 --tolerance 0.1", "cannot be used with"),
    ] {
        for method in ["one-pass", "blocks"] {
            let error = sandbox.error(&format!("mrp pagerank in.txt {options} --method {method}"));
            assert!(error.contains(message), "{options}: {error}");
        }
    }
    assert!(sandbox.error("pagerank_start_map <in.txt").contains("as adjacency_reduce writes it"));
    assert!(sandbox.error("mrp adjacency in.txt | pagerank_map").contains("needs a rank"));
    assert!(sandbox.leftovers().is_empty());
}

#[test]
#[ignore = "needs ../shared"]
fn the_published_ranks_come_out() {
    let published = "367 -6.03734 249 -6.12637 145 -6.18742 264 -6.21511 266 -6.23297 \
        123 -6.28525 127 -6.28685 122 -6.29073 1317 -6.29597 5 -6.30274 \
        251 -6.32983 427 -6.33821 149 -6.40216 176 -6.42350 353 -6.43988 \
        390 -6.44404 559 -6.45491 124 -6.45705 4 -6.47055 7 -6.50145";
    let files = ["gnutella08/p2p-Gnutella08.txt.gz", "gnutella08/p2p-Gnutella08-adj.txt"];
    for (file, method) in files.into_iter().cartesian_product(METHODS) {
        let options = format!("--iterations 15 --top 20 --method {method}");
        let best = Sandbox::new().run(&format!("mrp pagerank '{}' {options}", shared(file)));
        let logarithm =
            |(node, rank): (&str, &str)| format!("{node} {:.5}", rank.parse::<f64>().unwrap().ln());
        assert_eq!(best.split_whitespace().tuples().map(logarithm).join(" "), published);
    }
    for (rounds, input, published) in [
        (2, "example/example-directed-input", "example/example-directed-PR"),
        (2, "example/example-undirected-input", "example/example-undirected-PR"),
        (26, "pr/undir-input", "pr/undir-output"),
    ] {
        for method in METHODS {
            let job = format!("pagerank --iterations {rounds} --method {method}");
            check_graphalytics(&job, input, published, 1e-4);
        }
    }
}
