//! `degrees`, `triangles` and `subgraphs`, against brute force and published answers.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;

use crate::support::{ENGINES, Sandbox, shared};

/// With loops, repeats, edges listed both ways, a hub and a lone node.
struct Graph {
    /// In byte order.
    names: Vec<String>,
    edges: Vec<(usize, usize)>,
    distinct: BTreeSet<(usize, usize)>,
}

impl Graph {
    fn random(seed: u64, nodes: usize, edges: usize) -> Self {
        let mut random = fastrand::Rng::with_seed(seed);
        let prefixes = ["", "n ", "n!", "%", "a name longer than sixteen bytes/"];
        let name =
            |node: usize| format!("{}{node}", prefixes[node % prefixes.len()].replace('%', "é%"));
        let edge = |_| (random.usize(1..nodes).min(random.usize(1..nodes)), random.usize(1..nodes));
        let edges = (0..edges).map(edge).chain([(2, 2)]).collect_vec();
        Self {
            names: (0..nodes).map(name).sorted().collect(),
            distinct: edges.iter().copied().collect(),
            edges,
        }
    }

    fn sandbox(&self) -> Sandbox {
        let edges = self
            .edges
            .iter()
            .map(|&(from, to)| format!("{},{}\n", self.names[from], self.names[to]));
        let nodes = self.names.iter().map(|name| format!("{name},\n"));
        Sandbox::with("g.csv", format!("from,to\n{}", edges.chain(nodes).collect::<String>()))
    }

    fn nodes(&self) -> std::ops::Range<usize> {
        0..self.names.len()
    }

    fn joins(&self, a: usize, b: usize) -> bool {
        a != b && (self.distinct.contains(&(a, b)) || self.distinct.contains(&(b, a)))
    }

    fn degree(&self, node: usize, options: &str) -> usize {
        let outgoing = self.distinct.iter().filter(|edge| edge.0 == node).count();
        let incoming = self.distinct.iter().filter(|edge| edge.1 == node).count();
        let loops = usize::from(self.distinct.contains(&(node, node)));
        match options {
            "--direction in" => incoming,
            "--direction out" => outgoing,
            "--undirected" => {
                self.nodes().filter(|&other| self.joins(node, other)).count() + 2 * loops
            }
            _ => incoming + outgoing,
        }
    }

    fn degrees(&self, options: &str) -> String {
        let counts = self.nodes().map(|node| self.degree(node, options)).counts();
        counts.into_iter().sorted().map(|(degree, nodes)| format!("{degree}\t{nodes}\n")).collect()
    }

    fn triangles(&self) -> String {
        let line = |node: usize| {
            let neighbours = self.nodes().filter(|&other| self.joins(node, other)).collect_vec();
            let pairs = neighbours
                .iter()
                .array_combinations()
                .map(|[&a, &b]| self.joins(a, b))
                .collect_vec();
            let joined = pairs.iter().filter(|&&is_joined| is_joined).count();
            format!(
                "{}\t{joined}\t{:?}\n",
                self.names[node],
                joined as f64 / pairs.len().max(1) as f64
            )
        };
        self.nodes().map(line).collect()
    }

    /// Tries every placement in order, and keeps the first for each set of edges.
    fn matches(&self, pattern: &str, is_induced: bool) -> String {
        let corner = |letter: u8| usize::from(letter - b'a');
        let edges = pattern
            .split(',')
            .map(|edge| (corner(edge.as_bytes()[0]), corner(edge.as_bytes()[2])))
            .collect_vec();
        let corners = edges.iter().map(|&(a, b)| a.max(b) + 1).max().unwrap();
        let mut first = BTreeMap::new();
        for placed in self.nodes().permutations(corners) {
            let joined =
                || placed.iter().array_combinations().filter(|[a, b]| self.joins(**a, **b)).count();
            if edges.iter().all(|&(a, b)| self.joins(placed[a], placed[b]))
                && (!is_induced || joined() == edges.len())
            {
                let used = edges
                    .iter()
                    .map(|&(a, b)| (placed[a].min(placed[b]), placed[a].max(placed[b])));
                first.entry(used.collect::<BTreeSet<_>>()).or_insert(placed);
            }
        }
        first
            .values()
            .sorted()
            .map(|placed| placed.iter().map(|&node| &self.names[node]).join("\t") + "\n")
            .collect()
    }
}

/// One of each kind of job, with its right result.
fn jobs(graph: &Graph) -> [(&'static str, String); 3] {
    [
        ("degrees --combiner", graph.degrees("")),
        ("triangles", graph.triangles()),
        ("subgraphs --pattern a-b,b-c,c-d,d-a", graph.matches("a-b,b-c,c-d,d-a", false)),
    ]
}

fn check_engines(engines: &[&str]) {
    let graph = Graph::random(1, 14, 50);
    let sandbox = graph.sandbox();
    for (job, expected) in jobs(&graph) {
        for (engine, reducers) in engines.iter().cartesian_product([1, 3]) {
            let command =
                format!("mrp {job} g.csv --engine {engine} --reducers {reducers} --split-size 900");
            assert_eq!(sandbox.run(&command), expected, "{command}");
        }
    }
}

#[test]
fn every_engine_gives_the_lines_of_brute_force() {
    check_engines(&ENGINES);
}

#[test]
#[ignore = "needs Java and Hadoop"]
fn hadoop_gives_the_lines_of_brute_force() {
    check_engines(&["hadoop"]);
}

#[test]
fn degrees_count_each_direction() {
    let graph = Graph::random(2, 40, 300);
    let sandbox = graph.sandbox();
    sandbox
        .write("path.mtx", "%%MatrixMarket matrix coordinate pattern symmetric\n4 4 2\n2 1\n3 2\n");
    for method in ["--split-size 900", "--combine none", "--task-memory 0.002"] {
        let job = |options: &str| sandbox.run(&format!("mrp degrees {method} {options}"));
        for options in ["", "--direction in", "--direction out", "--undirected"] {
            assert_eq!(job(&format!("g.csv {options}")), graph.degrees(options), "{options}");
        }
        let line = |node: usize| format!("{}\t{}\n", graph.names[node], graph.degree(node, ""));
        assert_eq!(job("g.csv --per-node --reducers 3"), graph.nodes().map(line).join(""));
        assert_eq!(job("path.mtx"), "0\t1\n1\t2\n2\t1\n");
    }
}

#[test]
fn triangles_do_not_depend_on_the_groups() {
    for (seed, groups) in [(3, 2), (4, 3), (5, 4), (6, 9)] {
        let graph = Graph::random(seed, 60, 150 * groups);
        let pipe = format!(
            "adjacency_map --simple <g.csv | sort | adjacency_reduce | partition_map --groups {groups} | sort | \
             triangles_reduce | sort | clustering_reduce"
        );
        assert_eq!(graph.sandbox().run(&pipe), graph.triangles(), "{groups} groups");
    }
}

#[test]
fn less_memory_makes_more_parts_and_the_same_result() {
    // A wheel: the hub is in every triangle, and each node of the rim is in two.
    let rim = 20_000;
    let edges = (0..rim).map(|node| format!("hub {node}\n{node} {}\n", (node + 1) % rim));
    let sandbox = Sandbox::with("g", edges.collect::<String>());
    let [(roomy, few), (tight, many)] = [150, 1].map(|memory| {
        let lines =
            sandbox.run(&format!("mrp triangles g --reducers 1 --task-memory {memory} 2>log"));
        let parts = sandbox.run(r"sed -n 's/.*; parts: \([0-9]*\).*/\1/p' log");
        (lines, parts.trim().parse::<u32>().unwrap())
    });
    assert_eq!(roomy, tight);
    assert!(few == 2 && many > 50, "{few} and {many} parts");
    assert_eq!(tight.lines().filter(|line| line.ends_with("\t2\t0.6666666666666666")).count(), rim);
    assert!(tight.contains("hub\t20000\t"));
}

#[test]
fn lists_with_both_directions_are_refused_rather_than_counted_twice() {
    let sandbox = Sandbox::with("g", "a\tb c\nb\ta c\nc\ta b\n");
    assert!(sandbox.error("partition_map <g | sort | triangles_reduce").contains("--simple"));
}

/// Every connected graph of 2 to 5 nodes, once, with its corners named in order of appearance.
fn all_patterns() -> Vec<String> {
    let mut shapes = BTreeMap::new();
    let pairs = (0..5_u8).flat_map(|high| (0..high).map(move |low| (low, high)));
    for edges in pairs.powerset().filter(|edges| !edges.is_empty()) {
        let corners = edges.last().unwrap().1 + 1;
        if (1..corners).all(|corner| edges.iter().any(|edge| edge.1 == corner)) {
            let renamed = |to: Vec<u8>| {
                let ends = edges.iter().map(|&(a, b)| (to[usize::from(a)], to[usize::from(b)]));
                ends.map(|(a, b)| 1_u32 << (5 * a.min(b) + a.max(b))).sum::<u32>()
            };
            let shape = (0..corners).permutations(corners.into()).map(renamed).min();
            let edge =
                |&(a, b): &(u8, u8)| format!("{}-{}", char::from(b'a' + a), char::from(b'a' + b));
            shapes.insert(shape, edges.iter().map(edge).join(","));
        }
    }
    shapes.into_values().collect()
}

#[test]
fn every_pattern_is_matched_once() {
    let patterns = all_patterns();
    assert_eq!(patterns.len(), 1 + 2 + 6 + 21);
    let mut graph = Graph::random(7, 9, 25);
    graph.edges.extend((1..6).array_combinations().map(|[a, b]| (a, b)));
    graph.distinct.extend(&graph.edges);
    let sandbox = graph.sandbox();
    sandbox.run("adjacency_map --simple <g.csv | sort | adjacency_reduce >lists");
    for (pattern, groups) in patterns.iter().zip([2, 3, 6, 4].into_iter().cycle()) {
        let corners = pattern.bytes().max().unwrap() - b'a' + 1;
        sandbox.run(&format!(
            "partition_map --corners {corners} --groups {groups} <lists | sort >parts"
        ));
        for induced in ["", "--induced"] {
            let expected = graph.matches(pattern, !induced.is_empty());
            assert!(!expected.is_empty() || !induced.is_empty(), "{pattern} never occurs");
            let reduce = format!("subgraphs_reduce --pattern {pattern} {induced}");
            assert_eq!(sandbox.run(&format!("{reduce} <parts | sort")), expected, "{reduce}");
            let count = sandbox.run(&format!("{reduce} --count <parts | wc_reduce"));
            assert_eq!(count, format!("matches\t{}\n", expected.lines().count()), "{reduce}");
        }
    }
}

#[test]
fn the_work_at_a_hub_grows_as_its_degree_does() {
    // A windmill: triangles that share only the hub.
    let blades = 1000;
    let edges = (0..blades).map(|blade| format!("hub a{blade}\nhub b{blade}\na{blade} b{blade}\n"));
    let sandbox = Sandbox::with("g", edges.collect::<String>());
    for (pattern, matches) in [("a-b-c-a", blades), ("a-b-c-d-a", 0), ("a-b-c-d-e-a", 0)] {
        let command = format!("mrp subgraphs g --pattern {pattern} --count --groups 2 2>log");
        assert_eq!(sandbox.run(&command), format!("matches\t{matches}\n"));
        let work = sandbox.run(r"sed -n 's/.*; candidates: \([0-9]*\).*/\1/p' log");
        assert!(work.trim().parse::<u32>().unwrap() < 100 * blades, "{pattern}: {work}");
    }
}

#[test]
fn no_edges_and_no_nodes_give_no_phantoms() {
    let sandbox = Sandbox::with("loop", "a a\n");
    sandbox.write("empty", "");
    assert_eq!(sandbox.run("mrp triangles loop"), "a\t0\t0.0\n");
    assert_eq!(sandbox.run("mrp subgraphs loop --pattern a-b --count"), "matches\t0\n");
    for job in ["degrees", "triangles", "subgraphs --pattern a-b"] {
        assert_eq!(sandbox.run(&format!("mrp {job} empty")), "", "{job}");
    }
}

#[test]
fn a_pattern_is_checked_before_any_task_starts() {
    let sandbox = Sandbox::with("g", "a b\n");
    for (pattern, cause) in [
        ("a-b,c-d", "not connected"),
        ("a-b-c-d-e-f", "at most 5"),
        ("a->b", "direction"),
        ("a-a", "loop"),
    ] {
        assert!(
            sandbox.error(&format!("mrp subgraphs g --pattern '{pattern}'")).contains(cause),
            "{pattern}"
        );
    }
}

#[test]
#[ignore = "needs ../shared"]
fn triangles_and_clustering_are_as_published() {
    let sandbox = Sandbox::new();
    let answers = [
        ("gnutella08/p2p-Gnutella08.txt.gz", 2383, "0.010868, or 0.015034"),
        ("ca-grqc/ca-GrQc.txt", 48_260, "0.529636"),
        ("ego-facebook/facebook_combined.txt", 1_612_010, "0.605547"),
        ("matrix-market/karate.mtx", 45, ""),
        ("matrix-market/bcsstk13.mtx", 342_300, ""),
        ("asoiaf/asoiaf-book1-edges.csv", 1480, "0.512119"),
        ("asoiaf/asoiaf-all-edges.csv", 5655, "0.485862"),
    ];
    for (file, triangles, clustering) in answers {
        let file = shared(file);
        let summary = sandbox.run(&format!("mrp triangles {file} 2>&1 >/dev/null"));
        assert!(
            summary.contains(&format!("\n{triangles} triangles; average clustering {clustering}")),
            "{summary}"
        );
        let matches = sandbox.run(&format!("mrp subgraphs {file} --pattern a-b-c-a --count"));
        assert_eq!(matches, format!("matches\t{triangles}\n"));
    }
}

#[test]
#[ignore = "needs ../shared"]
fn clustering_is_that_of_graphalytics() {
    let sandbox = Sandbox::new();
    let last_fields = |text: &str| -> BTreeMap<String, f64> {
        let fields = text.lines().map(|line| line.split_whitespace().collect_vec());
        fields
            .map(|fields| (fields[0].to_owned(), fields.last().unwrap().parse().unwrap()))
            .collect()
    };
    let cases = [
        (&["lcc/undir-input"][..], "lcc/undir-output"),
        (
            &["example/example-undirected.v", "example/example-undirected.e"],
            "example/example-undirected-LCC",
        ),
    ];
    for (inputs, answer) in cases {
        let path = |name: &str| shared(&format!("graphalytics/{name}"));
        let ours = last_fields(
            &sandbox
                .run(&format!("mrp triangles {}", inputs.iter().map(|name| path(name)).join(" "))),
        );
        let theirs = last_fields(&std::fs::read_to_string(path(answer)).unwrap());
        assert!(ours.keys().eq(theirs.keys()));
        assert!(ours.values().zip(theirs.values()).all(|(a, b)| (a - b).abs() < 1e-6), "{answer}");
    }
}

#[test]
#[ignore = "needs ../shared"]
fn the_largest_degrees_are_as_computed_elsewhere() {
    let answers = [
        ("gnutella08/p2p-Gnutella08.txt.gz", "--direction in", "266\t91\n"),
        ("gnutella08/p2p-Gnutella08.txt.gz", "--direction out", "5831\t48\n"),
        ("ca-grqc/ca-GrQc.txt", "--undirected", "21012\t81\n"),
        ("ego-facebook/facebook_combined.txt", "", "107\t1045\n"),
        ("asoiaf/asoiaf-book1-edges.csv", "", "Eddard-Stark\t66\n"),
    ];
    for (file, options, expected) in answers {
        assert_eq!(
            Sandbox::new()
                .run(&format!("mrp degrees {} {options} --per-node --top 1", shared(file))),
            expected
        );
    }
}
