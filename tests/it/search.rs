//! `mrp search` against plain scans of the documents, and on damaged indexes.

use std::collections::HashMap;
use std::fs;

use itertools::Itertools;

use crate::corpus::Corpus;
use crate::support::{Sandbox, root};

fn indexed(corpus: &Corpus, options: &str) -> Sandbox {
    let sandbox = Sandbox::with("in.tsv", &corpus.lines);
    sandbox.run(&format!("mrp index in.tsv -o idx --split-size 40000 {options}"));
    sandbox
}

/// `(query, doc, score)` for each line of a run over queries numbered from 0.
fn run_of(sandbox: &Sandbox, queries: &[String], options: &str) -> Vec<(usize, String, f64)> {
    sandbox.write(
        "queries",
        queries.iter().enumerate().map(|(id, text)| format!("{id}\t{text}\n")).join(""),
    );
    let hit = |line: &str| {
        let (query, _, doc, _, score, _) = line.split(' ').collect_tuple().unwrap();
        (query.parse().unwrap(), doc.replace("%20", " "), score.parse().unwrap())
    };
    sandbox.run(&format!("mrp search idx --queries queries {options}")).lines().map(hit).collect()
}

fn some_term(random: &mut fastrand::Rng) -> String {
    match ["egg", "run", "résumé", "дом", "1st", "0", "яя"].get(random.usize(..12)) {
        Some(term) => (*term).to_owned(),
        None => format!("w{}", random.u32(..1500)),
    }
}

fn check_ranking(options: &str) {
    let corpus = Corpus::new(3000);
    let (sandbox, index) = (indexed(&corpus, options), corpus.inverted());
    let length = |terms: &[String]| terms.iter().filter(|term| !term.is_empty()).count() as f64;
    let all = corpus.documents.len() as f64;
    let mean = corpus.documents.iter().map(|(_, terms)| length(terms)).sum::<f64>() / all;
    let mut random = fastrand::Rng::with_seed(12);
    let queries = (0..40)
        .map(|_| (0..random.usize(1..5)).map(|_| some_term(&mut random)).join(" "))
        .collect_vec();

    for formula in ["bm25", "tfidf"] {
        let term_score = |term: &str, terms: &[String]| {
            let tf = terms.iter().filter(|other| *other == term).count() as f64;
            let n = index.get(term).filter(|_| tf > 0.0)?.len() as f64;
            let saturated = tf * 2.2 / (tf + 1.2 * (0.25 + 0.75 * length(terms) / mean));
            Some(if formula == "bm25" {
                (1.0 + (all - n + 0.5) / (n + 0.5)).ln() * saturated
            } else {
                tf * (all / n).ln()
            })
        };
        let mut expected = Vec::new();
        for (number, query) in queries.iter().enumerate() {
            let scored = corpus.documents.iter().filter_map(|(id, terms)| {
                Some((
                    number,
                    id,
                    query.split(' ').filter_map(|term| term_score(term, terms)).sum1::<f64>()?,
                ))
            });
            expected.extend(scored.sorted_by_key(|hit| -(hit.2 * 1e10).round() as i64).take(25));
        }
        let found = run_of(&sandbox, &queries, &format!("--rank {formula} --top 25"));
        assert!(expected.len() > 500);
        for (found, expected) in found.iter().zip_eq(expected) {
            assert!(
                (found.0, &found.1) == (expected.0, expected.1)
                    && (found.2 - expected.2).abs() < 1e-9,
                "{found:?} {expected:?}"
            );
        }
    }
}

#[test]
fn ranking_is_that_of_a_plain_scan() {
    check_ranking("--reducers 5");
    check_ranking("--engine pipe --method buffered --positions");
}

#[test]
#[ignore = "needs Java and Hadoop"]
fn ranking_is_that_of_a_plain_scan_on_hadoop() {
    check_ranking("--engine hadoop --reducers 3");
}

/// A query, and for each document whether it matches.
fn some_query(corpus: &Corpus, random: &mut fastrand::Rng, depth: u32) -> (String, Vec<bool>) {
    let choice = if depth == 0 { 0 } else { random.u32(..5) };
    if choice < 2 {
        let mut words = (0..random.usize(1..3)).map(|_| some_term(random)).collect_vec();
        if words.len() == 2 && random.bool() {
            words.insert(1, "the".into());
        }
        let is_phrase = |terms: &[String]| {
            words.iter().zip(terms).all(|(word, term)| word == term || word == "the")
        };
        let matches =
            corpus.documents.iter().map(|(_, terms)| terms.windows(words.len()).any(is_phrase));
        return (format!("\"{}\"", words.join(" ")), matches.collect());
    }
    let [(a, in_a), (b, in_b)] = [(); 2].map(|()| some_query(corpus, random, depth - 1));
    let both = in_a.into_iter().zip(in_b);
    match choice {
        2 => (format!("NOT {a}"), both.map(|(a, _)| !a).collect()),
        3 => (format!("({a} AND {b})"), both.map(|(a, b)| a && b).collect()),
        _ => (format!("({a} OR {b})"), both.map(|(a, b)| a || b).collect()),
    }
}

#[test]
fn boolean_answers_are_those_of_a_plain_scan() {
    let corpus = Corpus::new(1500);
    let mut random = fastrand::Rng::with_seed(13);
    let (queries, matches): (Vec<_>, Vec<_>) =
        (0..150).map(|_| some_query(&corpus, &mut random, 3)).unzip();
    let expected = matches.iter().enumerate().flat_map(|(number, matches)| {
        matches.iter().positions(|&is_match| is_match).map(move |doc| (number, doc))
    });
    let expected =
        expected.map(|(number, doc)| (number, corpus.documents[doc].0.clone(), 1.0)).collect_vec();
    assert!(expected.len() > 10_000);
    assert!(
        run_of(&indexed(&corpus, "--positions --reducers 3"), &queries, "--boolean") == expected
    );
}

#[test]
fn every_term_is_found_in_any_number_of_parts() {
    let mut corpus = Corpus::new(700);
    // A term longer than two pages.
    corpus.lines += &format!("long\t{}\n", "x".repeat(9000));
    corpus.documents.push(("long".into(), vec!["x".repeat(9000)]));
    let index = corpus.inverted();
    let terms = index.keys().map(|&term| term.to_owned()).collect_vec();
    let expected = index
        .values()
        .enumerate()
        .flat_map(|(number, list)| list.iter().map(move |(id, _)| (number, (*id).to_owned(), 1.0)));
    for options in ["--reducers 1", "--reducers 4"] {
        assert!(
            run_of(&indexed(&corpus, options), &terms, "--boolean")
                .into_iter()
                .eq(expected.clone()),
            "{options}"
        );
    }
}

#[test]
fn a_query_is_analysed_as_the_documents_were() {
    let sandbox = Sandbox::with("in.tsv", "1\tE-mail eggs the\n2\temail egg ham\n");
    sandbox.run("mrp index in.tsv -o idx --no-stem --keep-case --delete - --stopwords <(echo ham)");
    for (query, expected) in
        [("E-mail", "1\n"), ("e-mail", "2\n"), ("eggs", "1\n"), ("the ham", "1\n")]
    {
        assert_eq!(
            sandbox.run(&format!("mrp search idx --boolean '{query}'")),
            expected,
            "{query}"
        );
    }
    sandbox.run("mrp index in.tsv -o idx --overwrite");
    assert_eq!(sandbox.run("mrp search idx --boolean Eggs"), "1\n2\n");
    assert_eq!(sandbox.run("mrp search idx the"), "");
}

#[test]
fn a_mistake_in_a_file_of_queries_is_named_before_any_answer() {
    let sandbox = Sandbox::with("in.tsv", "1\tfish\n");
    sandbox.run("mrp index in.tsv -o idx");
    for (queries, problem) in [
        ("a\tfish\r\n\r\nb\tfish AND\r\n", "q, line 3: expected a word"),
        ("a\tfish\nred fish\n", "q, line 2: expected an id"),
        ("a\tfish\na\tcat\n", "q, line 2: an earlier query"),
    ] {
        sandbox.write("q", queries);
        let error = sandbox.error("mrp search idx --boolean --queries q");
        assert!(error.contains(problem), "{error}");
    }
}

#[test]
fn queries_come_from_standard_input_or_a_packed_file() {
    let sandbox = Sandbox::with("in.tsv", "1\tfish\n2\tcat\n");
    sandbox.write("q", "a\tcat\nb\tfish\n");
    sandbox.run("mrp index in.tsv -o idx && gzip <q >q.gz");
    for queries in ["- <q", "q.gz"] {
        let run = sandbox.run(&format!("mrp search idx --queries {queries} | cut -d' ' -f1-4"));
        assert_eq!(run, "a Q0 2 1\nb Q0 1 1\n");
    }
    let error = sandbox.error("echo red fish | mrp search idx --queries -");
    assert!(error.contains("standard input, line 1"), "{error}");
}

fn check_texts(engine: &str) {
    let corpus = Corpus::new(1500);
    let sandbox = indexed(&corpus, &format!("--store-text --engine {engine}"));
    sandbox.run("mrp index in.tsv -o plain");
    let texts: HashMap<_, _> =
        corpus.lines.lines().filter_map(|line| line.split_once('\t')).collect();
    for query in ["egg run --top 300", "--boolean 'NOT egg'", "--boolean 'egg AND run'"] {
        let with_text = |hit: &str| format!("{hit}\t{}\n", texts[hit.split('\t').next().unwrap()]);
        let expected =
            sandbox.run(&format!("mrp search plain {query}")).lines().map(with_text).join("");
        assert!(expected.lines().count() > 100, "{query}");
        assert!(sandbox.run(&format!("mrp search idx --text {query}")) == expected, "{query}");
    }
    assert!(sandbox.error("mrp search plain egg --text").contains("--store-text"));
    assert!(sandbox.error("mrp index in.tsv --store-text").contains("-o DIR"));
    assert!(sandbox.run("cat plain/_mrp_index.json").contains(r#""format": 1"#));
    assert!(sandbox.run("cat idx/_mrp_index.json").contains(r#""format": 2"#));
}

#[test]
fn a_match_comes_with_its_own_text() {
    check_texts("local");
    let sandbox = Sandbox::with("play", "Red\trose,\r\n\n  a rose \n");
    let found = sandbox.run(
        "mrp index play --doc-id offset --store-text --engine pipe -o idx && rm play && \
         mrp search idx --text --boolean 'rose OR NOT rose'",
    );
    assert_eq!(found, "0\tRed\trose,\n11\t\n12\t  a rose \n");
}

#[test]
#[ignore = "needs Java and Hadoop"]
fn a_match_comes_with_its_own_text_on_hadoop() {
    check_texts("hadoop");
}

#[test]
fn an_unfinished_or_altered_index_is_refused() {
    let sandbox = indexed(&Corpus::new(50), "--reducers 2");
    for (damage, problem) in [
        ("rm _SUCCESS", "unfinished"),
        ("rm _mrp_index.json", "not an index"),
        ("rm _mrp_pages", "damaged"),
        ("rm _mrp_documents", "damaged"),
        ("rm part-00001", "damaged"),
        (": >part-00001", "damaged"),
        (": >_mrp_index.json", "damaged"),
        ("echo >>_mrp_pages", "damaged"),
        ("cp part-00000 part-00002", "damaged"),
        (r#"echo '{"format": 3}' >_mrp_index.json"#, "has format 3"),
    ] {
        let error = sandbox.error(&format!(
            "rm -rf copy; cp -R idx copy; (cd copy; {damage}); mrp search copy egg"
        ));
        assert!(error.contains(problem), "{damage}: {error}");
    }
}

#[test]
fn a_changed_byte_never_changes_an_answer() {
    let sandbox = indexed(&Corpus::new(900), "--reducers 2");
    let query = ["search", "idx", "egg run w3 w70 дом", "--top", "2000"];
    let right = sandbox.mrp(&query).assert().success().get_output().stdout.clone();
    let mut random = fastrand::Rng::with_seed(14);
    for name in sandbox.list("idx").into_iter().filter(|name| name != "_SUCCESS") {
        let path = sandbox.path("idx").join(&name);
        let (intact, mut refusals) = (fs::read(&path).unwrap(), 0);
        for _ in 0..20 {
            let mut changed = intact.clone();
            changed[random.usize(..intact.len())] ^= 1 << random.u32(..8);
            fs::write(&path, changed).unwrap();
            let done = sandbox.mrp(&query).output().unwrap();
            let is_refused = done.status.code() == Some(1) && done.stdout.is_empty();
            assert!(is_refused || (done.status.success() && done.stdout == right), "{name}");
            refusals += usize::from(is_refused);
        }
        assert!(refusals > 0, "{name}");
        fs::write(&path, intact).unwrap();
    }
}

/// The folder is kept as format 1 wrote it, and is never to be made again.
#[test]
fn an_index_of_format_1_still_opens() {
    let index = root().join("testdata/index-format-1").display().to_string();
    let search = |arguments: &[&str]| {
        Sandbox::new().mrp(&["search", &index]).args(arguments).assert().success()
    };
    search(&["--boolean", "\"Cats in the hat\" OR NOT (fish OR cat)"]).stdout("3\n4\n");
    // ln(4 / 2) for each of two fish, and ln(4 / 1) for red.
    search(&["--rank", "tfidf", "red fish"]).stdout(format!(
        "2\t{}\n1\t{}\n",
        libm::log(16.0),
        libm::log(4.0)
    ));
}
