use itertools::Itertools;

use super::*;
use crate::support::{Sandbox, sorted};

fn awkward_table() -> (Sandbox, Vec<Row>) {
    let cells = AWKWARD.into_iter().chain(["\"quoted\"", "# note", "007", "a;b"]);
    let rows = cells.zip(10..).map(|(cell, id)| vec![cell.into(), format!("{id}.5")]).collect_vec();
    (Sandbox::with("in.csv", csv(&["name", "id"], &rows)), rows)
}

#[test]
fn other_readers_get_the_cells_back_from_each_form() {
    let (sandbox, rows) = awkward_table();
    let written =
        |name: &str| sandbox.run(&format!("mrp sort in.csv --by id -o {name} && cat {name}"));
    for (name, separator) in [("out.csv", b','), ("out.TSV", b'\t')] {
        let text = written(name);
        assert_eq!(text.starts_with('\u{feff}'), separator == b',');
        let mut reader =
            ::csv::ReaderBuilder::new().delimiter(separator).from_reader(text.as_bytes());
        assert_eq!(reader.headers().unwrap(), vec!["name", "id"]);
        assert_eq!(reader.deserialize().try_collect::<Row, Vec<_>, _>().unwrap(), rows);
    }
    for (line, row) in written("out.jsonl").lines().zip_eq(&rows) {
        let name = Some(&row[0]).filter(|name| !name.is_empty());
        let expected = serde_json::json!({"name": name, "id": row[1].parse::<f64>().unwrap()});
        assert_eq!(line.parse::<serde_json::Value>().unwrap(), expected);
    }
}

#[test]
fn the_next_job_reads_each_form_as_it_was_written() {
    let (sandbox, rows) = awkward_table();
    for form in ["tsv", "csv", "jsonl"] {
        let line =
            format!("mrp distinct in.csv --by name,id --output-format {form} | mrp sort - --by id");
        assert_eq!(sandbox.run(&line), printed(rows.clone()), "{form}");
    }
    let plain = sandbox.run("mrp count in.csv --by name -o - | mrp count - --by 1 --no-quotes");
    assert_eq!(sorted(&plain).lines().count(), rows.len());
}

#[test]
fn a_spreadsheet_finds_no_formula() {
    let sandbox = Sandbox::with("in.tsv", "=A1\t-5\n@x\t-1.5e3\n+1\t-2+3\n-\tx;=1\n");
    let text = sandbox.run("mrp distinct in.tsv --header no -o out.csv && cat out.csv");
    assert_eq!(text, "column_1,column_2\n'+1,'-2+3\n'-,\"x;=1\"\n'=A1,-5\n'@x,-1.5e3\n");
}

#[test]
fn every_job_names_its_columns() {
    let sandbox = Sandbox::with("edges", "1 2\n2 3\n1 3\n");
    sandbox.write("text", "d1\tred fish\nd2\tblue fish\n");
    sandbox.write("t.csv", "k,t,v\na,1,2\n");
    let jobs = [
        ("wordcount text", "word,count"),
        ("mean t.csv --key k --value v --stat max,median", "k,max,median"),
        ("secondary-sort t.csv", "key,time,value"),
        ("count t.csv --by v,k", "v,k,rows"),
        ("join t.csv t.csv --on k", "k,t,v,t_2,v_2"),
        ("cooccur text", "word,neighbour,count"),
        ("relfreq text", "word,neighbour,frequency"),
        ("pmi text", "word,neighbour,pmi,count"),
        ("index text", "term,postings"),
        ("adjacency edges", "node,neighbours"),
        ("bfs edges --source 1", "node,distance"),
        ("pagerank edges", "node,rank"),
        ("components edges", "node,component"),
        ("degrees edges --per-node", "node,degree"),
        ("triangles edges", "node,triangles,clustering"),
        ("subgraphs edges --pattern a-b", "node_1,node_2"),
        ("mst edges", "a,b,weight"),
        ("maxflow edges --source 1 --sink 3 --cut", "from,to,capacity"),
        ("matching edges", "left,right"),
        ("communities edges", "node,label"),
        ("tfidf text", "term,document,weight"),
    ];
    for (job, header) in jobs {
        let text = sandbox.run(&format!("mrp {job} -o out.csv --overwrite && cat out.csv"));
        assert_eq!(text.lines().next(), Some(header), "{job}");
    }
}

#[test]
fn a_file_appears_whole_or_not_at_all_and_replaces_nothing_unasked() {
    let sandbox = Sandbox::with("in.tsv", "a\t1\nb\tx\n");
    sandbox.write("old.csv", "mine\n");
    sandbox.error("mrp mean in.tsv -o new.csv");
    sandbox.error("mrp mean in.tsv -o old.csv --overwrite");
    assert!(sandbox.error("mrp count in.tsv -o old.csv").contains("--overwrite"));
    assert!(sandbox.error("mrp count in.tsv -o ./in.tsv --overwrite").contains("the input"));
    assert_eq!(sandbox.list("."), ["in.tsv", "old.csv"]);
    assert_eq!(sandbox.run("cat old.csv"), "mine\n");
    // A folder is still a folder, whatever its name.
    sandbox.run("mrp count in.tsv -o parts.tsv/ && mrp count in.tsv -o parts.tsv --overwrite");
    assert_eq!(sandbox.list("parts.tsv"), ["_SUCCESS", "part-00000"]);
}
