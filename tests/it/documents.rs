//! Files of documents and tables that are easily misread.

use crate::support::Sandbox;

#[test]
fn headers_row_numbers_and_trailing_tabs_are_not_indexed() {
    for (file, options) in [
        ("d1,red\t\nd2,blue\t\n", ""),
        ("id,text\t\nd1,\"red\"\t\nd2,blue\t\n", ""),
        ("id\ttext\tlabel\nd1\tred\t\nd2\tblue\t\n", ""),
        ("docid\tsentence\nd1\tred\nd2\tblue\n", ""),
        ("post_id\tremark\nd1\tred\nd2\tblue\n", ""),
        ("post_id,remark\nd1,red\nd2,blue\n", ""),
        ("sku,review\nd1,red\nd2,blue\n", ""),
        ("sku\tremark\nd1\tred\nd2\tblue\n", "--header yes"),
        ("# Exported: 2024\nd1\tred\nd2\tblue\n", ""),
        ("text,id\nthe red,d1\nthe blue,d2\n", ""),
        (",id,text\n0,d1,red\n1,d2,blue\n", ""),
    ] {
        let index = Sandbox::with("x", file).run(&format!("mrp index x {options}"));
        assert_eq!(index, "blue\td2:1\nred\td1:1\n", "{file}");
    }
}

#[test]
fn a_file_in_doubt_is_refused_with_the_cause() {
    for (file, cause) in [
        ("{\"id\":1,\"words\":\"red\"}\n", "--text-columns"),
        ("{\"text\":\"red\"}\n", "--id-column"),
        ("text,label\nred fish,pos\ncat,neg\n", "--id-column"),
        ("text\tlabel\nred fish\tpos\ncat\tneg\n", "--id-column"),
        ("one red fish\t1\nthe cat sat\t0\n", "--id-column 2"),
        ("sku,remark\nd1,red\nd2,blue\n", "--header yes"),
        ("sku\tremark\nd1\tred\nd2\tblue\n", "--header yes"),
    ] {
        let error = Sandbox::with("x.csv", file).error("mrp index x.csv");
        assert!(error.contains(cause), "{file}: {error}");
    }
}

#[test]
fn a_first_document_that_is_like_a_header_can_be_kept() {
    let expected = "blue\td1:1 d2:1\nred\tintro:1\n";
    let sandbox = Sandbox::with("x", "intro\tred\nd1\tblue\nd2\tblue\n");
    assert_eq!(sandbox.run("mrp index x --header no"), expected);
    for (name, text) in [("intro", "red\n"), ("d1", "blue\n"), ("d2", "blue\n")] {
        sandbox.write(name, text);
    }
    assert_eq!(sandbox.run("mrp index intro d1 d2"), expected);
}

#[test]
fn lines_in_a_file_called_csv_are_read_in_every_split() {
    let sandbox = Sandbox::with("x.csv", "d1\tred\nd2\tred\nd3\tred\nd4\tred\n");
    assert_eq!(sandbox.run("mrp index x.csv --split-size 10"), "red\td1:1 d2:1 d3:1 d4:1\n");
}

#[test]
fn packed_files_keep_their_names_and_none_is_taken_for_a_header() {
    let sandbox = Sandbox::with("doc", "text\n");
    sandbox.write("a", "red, title, id, blue\n");
    sandbox.write(" a", "red\n");
    let expected = "blue\ta:1\nid\ta:1\nred\t%20a:1 a:1\ntext\tdoc:1\ntitl\ta:1\n";
    assert_eq!(sandbox.run("mrp index doc a ' a' --doc-id file"), expected);
}

#[test]
fn a_trailing_tab_is_no_part_of_a_table() {
    assert_eq!(Sandbox::with("x", "a,1\t\na,3\t\n").run("mrp mean x"), "a\t2.0\n");
    let sorted = |file| Sandbox::with("x", file).run("mrp secondary-sort x");
    assert_eq!(sorted("a,2,1.5\t\na,1,7\t\n"), sorted("a,2,1.5\na,1,7\n"));
}

#[test]
fn data_above_the_named_row_is_not_taken_for_a_title() {
    let sandbox = Sandbox::with("x", "a,1,x\na,3,y\ns,t,v\na,5,z\n");
    let command = "mrp secondary-sort x --key s --time t --value v";
    assert!(sandbox.error(command).contains("stands above the header"));
    assert!(sandbox.run(&format!("{command} --skip-lines 2")).contains('z'));
}

#[test]
fn the_text_of_a_row_is_counted_and_never_its_keys_or_its_other_cells() {
    let rows = r#"{"id":"a","text":"red\nfish caf\u00e9","meta":{"by":["ann","bo"]}}
{"meta":{"by":[]},"text":"fish","id":7}
"#;
    let sandbox = Sandbox::with("r.jsonl", rows);
    sandbox.write("r.csv", "id,text\na,\"red\nfish café\"\n7,fish\n");
    for input in
        ["r.jsonl", "r.jsonl --engine pipe", "r.jsonl --split-size 20", "r.csv --text-columns text"]
    {
        let run = |job: &str| sandbox.run(&format!("mrp {job} {input}"));
        assert_eq!(run("wordcount"), "café\t1\nfish\t2\nred\t1\n", "{input}");
        assert_eq!(run("cooccur --forward"), "fish\tcafé\t1\n", "{input}");
        assert_eq!(run("wordcount --ngram 2 --context document"), "fish café\t1\nred fish\t1\n");
        assert_eq!(run("index --no-stem"), "café\ta:1\nfish\t7:1 a:1\nred\ta:1\n", "{input}");
    }
    assert_eq!(
        sandbox.run("wc_map --text-columns meta.by <r.jsonl | wc_reduce"),
        "ann\t1\nbo\t1\n"
    );
    let second = rows.find('\n').unwrap() + 1;
    for command in
        ["mrp index r.jsonl --doc-id offset", "index_map --doc-id offset <r.jsonl | index_reduce"]
    {
        assert_eq!(
            sandbox.run(&format!("{command} | grep fish")),
            format!("fish\t0:1 {second}:1\n")
        );
    }
    assert!(sandbox.run("mrp wordcount r.jsonl --separator none").contains("meta\t2\n"));
    sandbox.write("r.json", "[\n  {\"text\": \"red\"}\n]\n");
    assert!(sandbox.error("mrp wordcount r.json").contains("one JSON array"));
    let by_hand = "mrp stream -D fs.local.block.size=20 -input r.jsonl -output out -mapper wc_map";
    assert!(sandbox.error(by_hand).contains("--text-columns"));
}

#[test]
fn queries_may_have_stop_words_but_need_ids() {
    let sandbox = Sandbox::with("x", "1\tfish\n2\tcat\n");
    sandbox.run("mrp index x -o idx");
    for query in ["the OR fish", "fish OR the"] {
        assert_eq!(sandbox.run(&format!("mrp search idx --boolean '{query}'")), "1\n");
    }
    sandbox.write("q", "red fish\n");
    let error = sandbox.error("mrp search idx --queries q");
    assert!(error.contains("expected an id") && !error.contains("--doc-id"), "{error}");
}
