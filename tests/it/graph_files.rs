//! `mrp adjacency`, and how graph files reach its mappers. The readers have tests of their own.

use std::collections::BTreeMap;

use itertools::Itertools;

use crate::support::{ENGINES, Sandbox, shared};

/// Loops, repeats, and names that need escapes or sort oddly.
fn random_edges(seed: u64, count: usize) -> Vec<(String, String, u32)> {
    let mut random = fastrand::Rng::with_seed(seed);
    let name = |random: &mut fastrand::Rng| {
        let prefix = ["", "", "", "0", "n ", "n%", "n!", "é:", "a long name that goes on "];
        format!("{}{}", prefix[random.usize(..prefix.len())], random.usize(..count / 40 + 2))
    };
    (0..count).map(|_| (name(&mut random), name(&mut random), random.u32(..120))).collect()
}

fn as_csv(edges: &[(String, String, u32)]) -> String {
    let rows = edges.iter().map(|(from, to, weight)| format!("{from},{to},{weight}\n"));
    format!("source,target,weight\n{}", rows.collect::<String>())
}

fn plain_lists(edges: &[(String, String, u32)], options: &str) -> String {
    let spell = |name: &String| name.replace('%', "%25").replace(' ', "%20");
    let mut lists: BTreeMap<String, BTreeMap<String, u32>> = BTreeMap::new();
    for (from, to, weight) in edges {
        let (forward, backward) = (
            !options.contains("reverse"),
            options.contains("reverse") || options.contains("undirected"),
        );
        for (from, to, is_wanted) in [(from, to, forward), (to, from, backward)] {
            let list = lists.entry(spell(from)).or_default();
            if is_wanted {
                let least = list.entry(spell(to)).or_insert(*weight);
                *least = (*least).min(*weight);
            }
        }
    }
    let entry = |(name, weight): (&String, &u32)| {
        if options.contains("weighted") { format!("{name}:{weight}") } else { name.clone() }
    };
    lists
        .iter()
        .map(|(node, list)| format!("{node}\t{}\n", list.iter().map(entry).join(" ")))
        .collect()
}

#[test]
fn lists_are_those_of_a_plain_map_on_every_engine() {
    let edges = random_edges(1, 1500);
    let sandbox = Sandbox::with("g.csv", as_csv(&edges));
    for options in ["", "--reverse", "--weighted", "--undirected --weighted"] {
        for (engine, reducers) in ENGINES.into_iter().cartesian_product([1, 3]) {
            let command = format!(
                "mrp adjacency g.csv {options} --engine {engine} --reducers {reducers} --split-size 5000"
            );
            assert_eq!(sandbox.run(&command), plain_lists(&edges, options), "{command}");
        }
    }
    assert_eq!(
        sandbox.run("cat g.csv g.csv | adjacency_map | sort | adjacency_reduce"),
        plain_lists(&edges, "")
    );
}

#[test]
fn a_result_folder_reads_back_as_the_same_graph() {
    let names = [
        "Bad Ems",
        "a/x%20y",
        "AC/DC live",
        "#",
        "% 1",
        "a,b",
        "'q'",
        "[1]",
        "x:1",
        "x",
        "->",
        "source",
        "target",
        "{}",
    ];
    let ring = names.iter().circular_tuple_windows().zip(1..);
    let edges = ring.map(|((from, to), weight)| (from.to_string(), to.to_string(), weight));
    let edges = edges.collect_vec();
    let rows = edges.iter().map(|(from, to, weight)| format!("{weight},\"{from}\",\"{to}\"\n"));
    let sandbox = Sandbox::with("g.csv", format!("weight,from,to\n{}", rows.collect::<String>()));
    for options in ["", "--weighted", "--undirected"] {
        let write = "mrp adjacency g.csv --format edges --reducers 9 -o lists --overwrite";
        sandbox.run(&format!("{write} {options}"));
        for input in ["lists", "lists/part-* --engine pipe", "lists --split-size 9"] {
            let lists = sandbox.run(&format!("mrp adjacency {input} {options}"));
            assert_eq!(lists, plain_lists(&edges, options), "{input} {options}");
        }
    }
    assert_eq!(sandbox.run("mrp bfs lists --source 'Bad Ems' --target a/x%20y"), "a/x%20y\t1\n");
}

#[test]
fn printed_lists_and_bare_parts_read_back_as_the_same_graph() {
    // The larger graph's lists go on past the head of their file.
    for count in [200, 30_000] {
        let edges = random_edges(4, count);
        let sandbox = Sandbox::with("g.csv", as_csv(&edges));
        sandbox.run("mrp adjacency g.csv --weighted --reducers 3 -o parts && rm parts/_*");
        let expected = plain_lists(&edges, "--weighted");
        sandbox.write("printed", &expected);
        for command in [
            "mrp adjacency parts --weighted",
            "mrp adjacency printed --weighted --split-size 100000",
            "cat printed | adjacency_map --weighted | sort | adjacency_reduce --weighted",
        ] {
            assert!(sandbox.run(command) == expected, "{count}: {command}");
        }
    }
}

#[test]
fn a_mapper_that_runs_out_of_memory_emits_early() {
    let edges = random_edges(2, 40_000);
    let sandbox = Sandbox::with("g.csv", as_csv(&edges));
    let expected = plain_lists(&edges, "--weighted");
    let partial = sandbox.run("adjacency_map --weighted --task-memory 1 <g.csv | tee partial");
    assert!(partial.lines().count() > expected.lines().count());
    assert_eq!(sandbox.run("adjacency_reduce --weighted <partial"), expected);
}

#[test]
fn each_file_keeps_its_own_format_in_any_split() {
    let sandbox = Sandbox::with(
        "in/a.mtx",
        "%%MatrixMarket matrix coordinate integer symmetric\n4 4 1\n2 1 7\n",
    );
    sandbox.write("in/b.csv", "\u{feff}Flights\r\nto;from\r\nx y;1\r\n3;1");
    sandbox.write("in/c.txt", "5: 1 2\r6:\r");
    sandbox.write("in/d.gr", "p sp 2 1\na 2 2 9\n");
    sandbox.write("in/empty", "");
    sandbox.run("gzip in/d.gr");
    for options in ["--engine pipe", "--reducers 3", "--split-size 7"] {
        let lists = sandbox.run(&format!("mrp adjacency in {options}"));
        assert_eq!(lists, "1\t2 3 x%20y\n2\t1 2\n3\t\n4\t\n5\t1 2\n6\t\nx%20y\t\n", "{options}");
    }
    assert_eq!(sandbox.run("mrp adjacency in/empty"), "");
}

#[test]
fn lists_far_below_the_head_are_not_read_as_edges() {
    for separator in [" ", "\t", ","] {
        let chain: String =
            (0..40_000).map(|node| format!("{node}{separator}{}\n", node + 1)).collect();
        let sandbox = Sandbox::with("g", chain + &["40000", "1", "2\n"].join(separator));
        let last = sandbox.run("mrp adjacency g --split-size 100000 | grep ^40000");
        assert_eq!(last, "40000\t1 2\n");
        let error = sandbox.error("adjacency_map <g >partial");
        assert!(error.contains("line 40001") && error.contains("--format adjacency"), "{error}");
    }
}

#[test]
fn a_comment_or_a_header_far_below_the_head_is_no_part_of_the_graph() {
    let chain = |name: &str, separator: &str| {
        (0..40_000).map(|node| format!("{name}{node}{separator}{name}{}\n", node + 1)).join("")
    };
    for separator in [" ", "\t", ","] {
        let sandbox = Sandbox::with("g", chain("", separator) + &format!("7{separator}9 # a, b\n"));
        let lists = sandbox.run("mrp adjacency g --split-size 100000");
        assert!(lists.contains("\n7\t8 9\n") && !lists.contains('#'), "{separator:?}");
    }
    let sandbox = Sandbox::with("g", format!("from,to\n{}u,v\n", chain("n", ",")));
    assert!(sandbox.error("mrp adjacency g").contains("second header"));
}

#[test]
fn a_tab_that_hadoop_added_changes_nothing() {
    let sandbox = Sandbox::with("spaced", "a b\t\nb c\t\n");
    sandbox.write("g.csv", "from,to\t\na,b\t\nb,c\t\n");
    sandbox.write("lists", "a\tb\nb\tc\nc\t\n");
    for file in ["spaced", "g.csv", "lists"] {
        let lists = sandbox.run(&format!("mrp adjacency {file} --split-size 7"));
        assert_eq!(lists, "a\tb\nb\tc\nc\t\n", "{file}");
    }
}

#[test]
fn a_bad_record_is_named_or_skipped_whole() {
    let sandbox = Sandbox::with("g", "a b 1\na c 2\nd e heavy\n");
    let error = sandbox.error("mrp adjacency g --weighted");
    assert!(error.contains("g, line 3") && error.contains("heavy"), "{error}");
    assert_eq!(
        sandbox.run("mrp adjacency g --weighted --skip-bad-records"),
        "a\tb:1 c:2\nb\t\nc\t\n"
    );
    assert!(sandbox.error("mrp triangles g --weight 3").contains("does not use weights"));
}

#[test]
fn a_later_split_wired_by_hand_names_the_option_that_it_needs() {
    let sandbox = Sandbox::with("g", "to,from\n2,1\n3,1\n3,2\n1,3\n");
    let stream = |options| {
        format!(
            "rm -rf out; mrp stream -D fs.local.block.size=14 -input g -output out \
             -mapper 'adjacency_map {options}' -reducer adjacency_reduce && cat out/part-*"
        )
    };
    assert!(sandbox.error(&stream("")).contains("--format edges"));
    assert!(sandbox.error(&stream("--format edges")).contains("--separator"));
    assert!(sandbox.error(&stream("--format edges --separator ,")).contains("--from"));
    let lists = sandbox.run(&stream("--format edges --separator , --from 2 --to 1"));
    assert_eq!(lists, "1\t2 3\n2\t3\n3\t1\n");
}

#[test]
#[ignore = "needs ../shared"]
fn published_files_have_their_published_sizes() {
    let sandbox = Sandbox::new();
    let lists = |file| sandbox.run(&format!("mrp adjacency {}", shared(file)));
    assert_eq!(
        lists("gnutella08/p2p-Gnutella08.txt.gz"),
        lists("gnutella08/p2p-Gnutella08-adj.txt")
    );
    let sizes = [
        ("gnutella08/p2p-Gnutella08.txt.gz", 6301, 20_777),
        ("ca-grqc/ca-GrQc.txt", 5242, 28_980),
        ("rome99/rome99.gr", 3353, 8870 - 11),
        ("matrix-market/karate.mtx", 34, 2 * 78),
        ("asoiaf/asoiaf-all-edges.csv", 796, 2 * 2823),
        ("algs4/tinyEWD.txt", 8, 15),
    ];
    for (file, nodes, edges) in sizes {
        let lists = lists(file);
        assert_eq!(
            (lists.lines().count(), lists.split_whitespace().count()),
            (nodes, nodes + edges),
            "{file}"
        );
    }
}

#[test]
#[ignore = "needs Java and Hadoop"]
fn lists_are_the_same_on_hadoop() {
    let edges = random_edges(3, 600);
    let sandbox = Sandbox::with("g.csv", as_csv(&edges));
    for reducers in [1, 3] {
        let command = format!(
            "mrp adjacency g.csv --weighted --engine hadoop --reducers {reducers} --split-size 5000"
        );
        assert_eq!(sandbox.run(&command), plain_lists(&edges, "--weighted"));
    }
}
