//! The inverted index and TF-IDF against plain references, on every engine.

use std::collections::HashMap;

use itertools::{Itertools, iproduct};

use crate::corpus::Corpus;
use crate::support::{ENGINES, Sandbox, root, shared};

fn plain_index(corpus: &Corpus, has_positions: bool) -> String {
    let posting = |(id, positions): &(&str, Vec<usize>)| {
        let id = id.replace('%', "%25").replace(' ', "%20").replace(':', "%3A");
        let listed =
            if has_positions { format!(":{}", positions.iter().join(",")) } else { String::new() };
        format!("{id}:{}{listed}", positions.len())
    };
    corpus
        .inverted()
        .iter()
        .map(|(term, list)| format!("{term}\t{}\n", list.iter().map(posting).join(" ")))
        .collect()
}

fn plain_weights(corpus: &Corpus) -> String {
    let mut lines = String::new();
    for (term, list) in corpus.inverted() {
        let idf = libm::log(corpus.documents.len() as f64 / list.len() as f64);
        for (id, positions) in list {
            lines += &format!("{term}\t{id}\t{:?}\n", positions.len() as f64 * idf);
        }
    }
    lines
}

/// For `--stat norm,tf,weight,idf`.
fn plain_statistics(corpus: &Corpus) -> String {
    let (mut rows, mut squares) = (Vec::new(), HashMap::<_, f64>::new());
    for (term, list) in corpus.inverted() {
        let idf = libm::log(corpus.documents.len() as f64 / list.len() as f64);
        for (id, positions) in list {
            let weight = positions.len() as f64 * idf;
            *squares.entry(id).or_default() += weight * weight;
            rows.push((term, id, positions.len(), weight, idf));
        }
    }
    let line = |(term, id, tf, weight, idf)| {
        format!("{term}\t{id}\t{:?}\t{tf}\t{weight:?}\t{idf:?}\n", squares[id].sqrt())
    };
    rows.into_iter().map(line).collect()
}

fn check_jobs(engine: &str, jobs: &[&str], reducers: &[u32]) {
    let corpus = Corpus::new(1200);
    let sandbox = Sandbox::with("in.tsv", &corpus.lines);
    for (job, reducers) in iproduct!(jobs, reducers) {
        let expected = match job.starts_with("index") {
            true => plain_index(&corpus, job.contains("--positions")),
            false if job.contains("--stat") => plain_statistics(&corpus),
            false => plain_weights(&corpus),
        };
        let command =
            format!("mrp {job} in.tsv --engine {engine} --reducers {reducers} --split-size 25000");
        assert!(sandbox.run(&command) == expected, "{command}");
    }
}

const VERSIONS: [&str; 9] = [
    "index",
    "index --positions",
    "index --combine document --positions",
    "index --method buffered",
    "index --method buffered --positions",
    "tfidf",
    "tfidf --combine-memory 0",
    "tfidf --method three-jobs",
    "tfidf --stat norm,tf,weight,idf",
];

#[test]
fn every_version_gives_what_the_reference_does() {
    check_jobs("pipe", &VERSIONS, &[1]);
    check_jobs("local", &VERSIONS, &[1, 3]);
}

#[test]
#[ignore = "needs Java and Hadoop"]
fn every_version_gives_what_the_reference_does_on_hadoop() {
    let versions = [
        "index --positions",
        "index --method buffered",
        "tfidf",
        "tfidf --method three-jobs --stat norm,tf,weight,idf",
    ];
    check_jobs("hadoop", &versions, &[3]);
}

#[test]
fn the_fish_example_is_the_lectures() {
    let expected = "blue\t2:1\ncat\t3:1\negg\t4:1\nfish\t1:2 2:2\ngreen\t4:1\nham\t4:1\nhat\t3:1\none\t1:1\nred\t2:1\ntwo\t1:1\n";
    let sandbox = Sandbox::with("fish", std::fs::read(root().join("testdata/fish.tsv")).unwrap());
    for (engine, method) in iproduct!(ENGINES, ["value-to-key", "buffered"]) {
        assert_eq!(
            sandbox.run(&format!("mrp index fish --engine {engine} --method {method}")),
            expected
        );
    }
}

#[test]
fn statistics_are_named_and_ranked() {
    // With base 2, red has the idf 1 and fish has 2. The first document's vector is (3, 4).
    let sandbox = Sandbox::with("in", "1\tred red red fish fish\n2\tred\n3\t\n4\t\n");
    for method in ["fused", "three-jobs"] {
        let run = |options| {
            sandbox.run(&format!("mrp tfidf in --log-base 2 --method {method} {options}"))
        };
        assert_eq!(
            run("--stat idf,tf,norm --output-format csv").replace('\r', ""),
            "term,document,idf,tf,norm\nfish,1,2.0,2,5.0\nred,1,1.0,3,5.0\nred,2,1.0,1,1.0\n"
        );
        assert_eq!(run("--stat tf,weight --top 1"), "fish\t1\t2\t4.0\n");
        assert_eq!(run("--stat tf,idf --top 1"), "red\t1\t3\t1.0\n");
    }
    assert!(sandbox.error("mrp tfidf in --stat tf,tf").contains("twice"));
}

#[test]
fn bare_pipes_are_right_in_any_order() {
    let corpus = Corpus::new(300);
    let sandbox = Sandbox::with("in.tsv", &corpus.lines);
    let run = |line: &str| sandbox.run(&line.replace("$N", &corpus.documents.len().to_string()));
    assert!(
        run("index_map --combine-memory 0 <in.tsv | sort -r | index_reduce")
            == plain_index(&corpus, false)
    );
    assert!(
        run("index_buffered_map <in.tsv | sort -r | index_buffered_reduce")
            == plain_index(&corpus, false)
    );
    assert!(
        run("tfidf_map <in.tsv | sort -r | tfidf_reduce --documents $N") == plain_weights(&corpus)
    );
    let three = "tfidf_tf_map <in.tsv | tfidf_tf_reduce | tfidf_df_map | tfidf_df_reduce | \
                 tfidf_weight_map --documents $N | sort -r | tfidf_weight_reduce";
    assert!(run(three) == plain_weights(&corpus));
}

#[test]
fn a_pair_that_is_wired_wrongly_says_so() {
    let sandbox = Sandbox::with("in.tsv", "1\tfish\n2\tfish\n");
    for (line, problem) in [
        ("index_buffered_map <in.tsv | index_reduce", "is not a posting"),
        ("index_map <in.tsv | index_buffered_reduce", "is not a posting"),
        ("index_map <in.tsv | tfidf_reduce --documents 2", "cannot be in 0 of"),
        ("tfidf_map <in.tsv | tfidf_reduce --documents 1", "cannot be in 2 of"),
        (
            "(index_map <in.tsv; index_map <in.tsv) | index_reduce",
            "two documents have the id \"1\"",
        ),
        ("mapreduce_task_id=t index_map --doc-id offset <in.tsv", "ignoreKey=false"),
    ] {
        let error = sandbox.error(line);
        assert!(error.contains(problem), "{line}: {error}");
    }
}

#[test]
fn an_id_that_names_two_documents_is_refused() {
    let sandbox = Sandbox::with("a.tsv", "a b\tfish\n2\tcat\n");
    sandbox.write("b.tsv", "a b\tham\n");
    for job in ["index", "index --method buffered", "tfidf", "tfidf --method three-jobs"] {
        let error = sandbox.error(&format!("mrp {job} a.tsv b.tsv --skip-bad-records"));
        assert!(error.contains(r#"two documents have the id "a b""#), "{job}: {error}");
    }
}

#[test]
fn whole_files_are_packed_and_an_empty_one_counts() {
    let sandbox = Sandbox::with("d/a b/x:1.txt", "\u{feff}Red\r\nfish");
    sandbox.write("d/é.txt", b"\xff\xfef\0i\0s\0h\0");
    sandbox.write("d/_SUCCESS", "fish");
    (0..998).for_each(|number| sandbox.write(&format!("d/empty/{number}"), ""));
    assert_eq!(
        sandbox.run("mrp index ./d"),
        "fish\td/a%20b/x%3A1.txt:1 d/é.txt:1\nred\td/a%20b/x%3A1.txt:1\n"
    );
    for method in ["fused", "three-jobs"] {
        let best = sandbox.run(&format!("mrp tfidf d --method {method} --log-base 10 --top 1"));
        assert_eq!(best, "red\td/a b/x:1.txt\t3.0\n");
    }
    assert_eq!(
        sandbox.run("mrp index d --dry-run | grep -c -- '-input [^ ]*/documents.tsv -output'"),
        "2\n"
    );

    sandbox.write("d/picture.png", b"PNG\nfish\n\0\xff");
    assert!(sandbox.error("mrp index d").contains("d/picture.png, line 3: NUL"));
    assert_eq!(
        sandbox.run("mrp index d --skip-bad-records"),
        sandbox.run("rm d/*.png; mrp index d")
    );
}

#[test]
fn many_small_files_of_ids_and_texts_are_packed_too() {
    let sandbox = Sandbox::new();
    (1..=20).for_each(|id| sandbox.write(&format!("d/{id}.tsv"), format!("id\ttext\n{id}\tfish")));
    sandbox.write("d/more.csv", "id,text\n21,fish\n");
    assert_eq!(
        sandbox.run("mrp index d"),
        format!("fish\t{}\n", (1..=21).map(|id| format!("{id}:1")).join(" "))
    );
    assert_eq!(sandbox.run("mrp index d --dry-run | grep -c documents.tsv"), "2\n");

    sandbox.write("d/README", "About these files");
    assert!(sandbox.error("mrp index d").contains("d/README does not"));
}

#[test]
fn lines_are_named_by_their_offsets_in_the_file_as_it_is() {
    let sandbox = Sandbox::with("a.txt", "\u{feff}'Tis fish!\r\n\r\n1\tdon't, FISH");
    let waterloo = r"--doc-id offset --token-regex '[a-z](\S*[a-z])?' --no-stem --stopwords none";
    let expected = "don't\t17:1\nfish\t0:1 17:1\ntis\t0:1\n";
    assert_eq!(
        sandbox.run(&format!("index_map {waterloo} <a.txt | sort | index_reduce")),
        expected
    );
    for engine in ENGINES {
        assert_eq!(sandbox.run(&format!("mrp index a.txt {waterloo} --engine {engine}")), expected);
    }
    sandbox.write("b.txt", "fish\n");
    assert!(
        sandbox
            .run("mrp index a.txt b.txt --doc-id offset")
            .contains("fish\ta.txt@0:1 a.txt@17:1 b.txt@0:1\n")
    );
}

#[test]
fn tables_give_their_chosen_columns() {
    let sandbox = Sandbox::with(
        "a.csv",
        "Title,No,Body\n\"Red, \"\"fish\"\"\",10,\"cat\r\nhat\"\n\n,9,cat\n",
    );
    sandbox.write("b.csv", "My export\nBody;No;Title\nham;x 1;red\n");
    for engine in ENGINES {
        let run = |columns| {
            sandbox.run(&format!(
                "mrp index a.csv b.csv --engine {engine} --split-size 20 --id-column no {columns}"
            ))
        };
        assert_eq!(run("--text-columns body"), "cat\t9:1 10:1\nham\tx%201:1\nhat\t10:1\n");
        assert_eq!(
            run(""),
            "cat\t9:1 10:1\nfish\t10:1\nham\tx%201:1\nhat\t10:1\nred\t10:1 x%201:1\n"
        );
    }
    sandbox.write("quoted", "\"1\",\"Red\",\"fish, cat\"\n\"2\",\"\",\"\"\n");
    let expected = "cat\t1:1\nfish\t1:1\nred\t1:1\n";
    assert_eq!(sandbox.run("index_map <quoted | index_reduce"), expected);
    assert_eq!(sandbox.run("mrp index - <quoted"), expected);
}

#[test]
fn a_line_without_an_id_is_named_and_counted_once() {
    let sandbox = Sandbox::with("in.tsv", "1\tfish\nstray words\n2\tcat\n");
    assert!(sandbox.error("mrp index in.tsv").contains("in.tsv, line 2: expected an id"));
    let done = sandbox
        .shell("mrp index in.tsv -q --skip-bad-records")
        .assert()
        .success()
        .stdout("cat\t2:1\nfish\t1:1\n");
    assert!(done.get_output().stderr.ends_with(b"bad records skipped: 1\n"));
}

#[test]
fn no_documents_give_an_empty_result_that_can_be_searched() {
    let sandbox = Sandbox::with("empty", "");
    for (engine, job) in iproduct!(ENGINES, ["index", "tfidf", "tfidf --method three-jobs"]) {
        assert_eq!(sandbox.run(&format!("mrp {job} empty --engine {engine}")), "");
    }
    assert_eq!(
        sandbox.run(
            "mrp index empty -o idx; mrp search idx fish && mrp search idx --boolean NOT fish"
        ),
        ""
    );
}

#[test]
fn a_long_list_streams_through_the_reducer() {
    // The reducer must write before its input ends, or this waits for ever.
    let blocks = r#"awk 'BEGIN { for (i = 1000000; ; i++) print "t\tG" i "\t" i ":1" }'"#;
    let task = "mapreduce_task_id=t stream_num_map_output_key_fields=2";
    let line = format!("set +o pipefail; {blocks} | {task} index_reduce | head -c 21");
    Sandbox::new()
        .shell(&line)
        .timeout(std::time::Duration::from_secs(120))
        .assert()
        .stdout("t\t1000000:1 1000001:1");
}

#[test]
#[ignore = "needs ../shared"]
fn stems_are_snowballs() {
    let [words, stems] = ["voc", "output"].map(|name| {
        std::fs::read_to_string(shared(&format!("snowball-english/current/{name}.txt"))).unwrap()
    });
    let numbered =
        |text: &str| text.lines().enumerate().map(|(id, word)| format!("{id}\t{word}\n")).join("");
    let sandbox = Sandbox::with("words", numbered(&words));
    sandbox.write("stems", numbered(&stems));
    let index =
        |input| sandbox.run(&format!("mrp index {input} --tokens whitespace --stopwords none"));
    assert_eq!(words.lines().count(), 42_649);
    assert!(index("words") == index("stems --no-stem"));
}
