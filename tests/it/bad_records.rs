//! One rule for bad records, in every reducer and combiner.

use std::fs;

use itertools::Itertools;

use crate::support::{Sandbox, root};

/// A command, its sorted input with one line marked `!`, and the result without that line.
const CASES: &[(&str, &str, &str)] = &[
    ("wc_reduce", "a→1\n!a→x\na→2", "a→3"),
    ("histogram_reduce", "07→1\n!07→x\n07→2", "7→3"),
    ("histogram_reduce", "07→1\n!x→2", "7→1"),
    ("mean_combine", "a→1→1\n!a→x→1\na→2→1", "a→3→2"),
    ("mean_reduce", "a→1→1\n!a→1→0\na→2→1", "a→1.5"),
    ("topk_reduce", "top→a→1\n!top→b→x", "a→1"),
    ("leaders_reduce", "top→is→a→1\n!top→is→b→x", "a→1"),
    ("leaders_reduce", "top→is→a→1\n!top→was→b→x", "a→1"),
    ("secsort_reduce", "!a→?→1\na→a5→2", "a→5→2"),
    ("secsort_reduce --method buffered", "a→a5→2\n!a→?→1\na→a4→3", "a→4→3\na→5→2"),
    ("sort_reduce", "0→→a1→1→$\n!0→→a2→2", "1"),
    ("join_reduce", "k→0→r→\nk→1→l→\n!k→2→x→", "k→l→r"),
    ("bloom_reduce", "7→1\n!7→x\n7→4", "7→5"),
    ("pairs_reduce", "a→b→1\n!a→b→x\na→b→2", "a→b→3"),
    ("stripes_combine", "a→{\"b\":1}\n!a→{\"b\":1,x", "a→{\"b\":1}"),
    ("stripes_reduce", "a→{\"b\":1}\n!a→{\"b\":1,x", "a→b→1"),
    ("relfreq_pairs_reduce", "a→→4\na→b→1\n!a→bb→x\na→c→3", "a→b→0.25\na→c→0.75"),
    ("relfreq_stripes_reduce", "a→{\"b\":1,\"c\":3}\n!a→x", "a→b→0.25\na→c→0.75"),
    ("pmi_pairs_reduce", "b→→4\nb→a→1\n!b→c→x", "a→b→1→4"),
    ("pmi_stripes_reduce", "b→{\"\":4,\"a\":1}\n!b→x", "a→b→1→4"),
    ("pmi_reduce", "a→→2→4\na→b→1→2\n!a→c→x→2", "a→b→0.0→1"),
    ("index_reduce", "t→A1→1:2\n!t→A2→x\nt→A3→3:1", "t→1:2 3:1"),
    ("index_buffered_reduce", "t→3:1\n!t→x\nt→1:2", "t→1:2 3:1"),
    ("tfidf_reduce --documents 1", "t→→1\n!t→→x\nt→A1→1:2", "t→1→0.0"),
    ("tfidf_reduce --documents 1", "t→→1\nt→A1→1:2\n!t→A2→2:1 3:x", "t→1→0.0"),
    ("tfidf_tf_reduce", "t→d→1\n!t→e→x", "t→d→1"),
    ("tfidf_df_reduce", "t→→1\n!t→→x\nt→d→2", "t→d→2→1"),
    ("tfidf_df_reduce", "t→→1\nt→d→2\n!t→e→x", "t→d→2→1"),
    ("tfidf_norm_reduce --stat norm", "1→s→3→1.0\n!1→t→x→1.0", "s→A1→1→3.0"),
    ("tfidf_weight_reduce", "t→A1→1→0.5\n!t→A2→2→x", "t→1→0.5"),
    ("bfs_reduce", "a→2\n!a→x\na→b→inf", "a→b→2→new"),
    ("bfs_reduce", "a→b→inf\n!c→x", "a→b→inf"),
    ("sssp_reduce", "a→2.5\n!a→x\na→b:1→inf", "a→b:1→2.5→new"),
    ("pagerank_combine", "a→1\n!a→x\na→2", "a→3"),
    ("pagerank_sum_reduce", "a→1\n!a→x\na→b→5→", "a→b→5→→1"),
    ("pagerank_reduce --simplified --nodes 1 --lost 0", "a→7\n!a→x\na→b→5→", "a→b→7→"),
    ("clustering_reduce", "a→1→2\n!a→1→x", "a→1→1.0"),
    ("triangles_reduce", "0.0.1→→→a\n!0.0.1→x→0→b c", "a→0→0"),
    ("triangles_reduce", "0.0.1→→→a\n!x→0→0→b c", "a→0→0"),
    ("subgraphs_reduce --pattern a-b --count", "0.1→0→1→a b\n!0.1→x→1→a c", "matches→1"),
];

/// These take each value as it is, so they know no bad one.
const READ_ANY_TEXT: [&str; 6] = [
    "adjacency_reduce",
    "distinct_reduce",
    "documents_reduce",
    "largestar_reduce",
    "matches_reduce",
    "smallstar_reduce",
];

/// These get all their records from one mapper of ours, and their result needs every one.
const NEED_EVERY_RECORD: [&str; 2] = ["relabel_reduce", "stats_reduce"];
/// So do the reducers of these scripts, in which one record may hold a whole block of a graph.
const IN_BLOCKS: [&str; 8] =
    ["blocks", "regions", "pages", "mst", "flows", "maxflow", "matching", "communities"];

fn lines(text: &str) -> String {
    text.replace('→', "\t").replace('!', "") + "\n"
}

#[test]
fn a_bad_record_fails_the_task_or_is_left_out_whole_and_counted() {
    for (command, input, expected) in CASES {
        let sandbox = Sandbox::with("in", lines(input));
        let failed = sandbox.shell(&format!("{command} <in")).assert().failure();
        let message = String::from_utf8_lossy(&failed.get_output().stderr);
        assert!(message.starts_with(command.split(' ').next().unwrap()), "{command}: {message}");

        let result = sandbox.run(&format!("{command} --skip-bad-records <in 2>log"));
        assert_eq!(result, lines(expected), "{command} on {input:?}");
        let log = sandbox.run("cat log");
        let line = input.lines().position(|line| line.starts_with('!')).unwrap() + 1;
        assert!(log.contains(&format!("line {line} of the sorted input")), "{command}: {log}");
        assert!(log.contains("bad records skipped,1\n"), "{command}: {log}");
    }
}

#[test]
fn every_reducer_and_combiner_has_a_case() {
    let files = root().join("src/bin").read_dir().unwrap();
    let names = files.map(|file| file.unwrap().file_name().to_string_lossy().replace(".rs", ""));
    let reducers = names.filter(|name| name.ends_with("_reduce") || name.ends_with("_combine"));
    let scripts =
        IN_BLOCKS.map(|name| fs::read_to_string(root().join(format!("scripts/{name}.sh"))));
    let scripts = scripts.map(Result::unwrap).concat();
    let tested = CASES.iter().filter_map(|case| case.0.split(' ').next()).chain(READ_ANY_TEXT);
    let tested = tested.chain(NEED_EVERY_RECORD).collect_vec();
    let is_in_blocks = |name: &str| name.contains("_blocks_") || scripts.contains(name);
    let untested = reducers.filter(|name| !tested.contains(&&**name) && !is_in_blocks(name));
    assert_eq!(untested.collect_vec(), [""; 0]);
}

#[test]
fn a_fault_of_the_job_is_never_skipped() {
    for (command, input, reason) in [
        ("secsort_reduce", "a→:a1 00:00:01→1\na→a5→2", "have no order"),
        ("adjacency_reduce", "a→b\na→d c", "lists come from adjacency_map"),
        ("pagerank_combine", "a→1000000000000000000\na→1", "more than 1"),
        ("pagerank_jump_map --simplified --nodes 1 --lost 0", "a→→5→→1", "links nowhere"),
        ("bfs_reduce", "a→b→inf\na→c→inf", "two records"),
        ("bfs_reduce", "a→1", "no such node"),
        ("sssp_map --source a", "a→b:1 c", "is not name:weight"),
        ("relfreq_pairs_reduce", "a→→4\na→b→1\nb→→1\nb→a→1", "do not add up"),
        ("relfreq_pairs_reduce", "a→→4\na→b→1", "do not add up"),
        ("pmi_pairs_reduce", "a→→4\na→b→4\nb→a→1", "no marginal"),
    ] {
        let sandbox = Sandbox::with("in", lines(input));
        let message = sandbox.error(&format!("{command} --skip-bad-records <in"));
        assert!(message.contains(reason), "{command}: {message}");
    }
}
