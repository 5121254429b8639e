use std::collections::BTreeSet;

use anyhow::Result;
use bstr::ByteSlice;
use clap::Parser;
use itertools::Itertools;

use crate::input::graph::Reader;
use crate::input::{Item, Proposal, ReaderOptions, Source};

#[derive(Parser)]
#[command(args_override_self = true)]
struct CommandLine {
    #[command(flatten)]
    reader: ReaderOptions,
}

/// The file's lone nodes and its edges, as `a`, `a>b`, `a=b` (both ways) and `a>b:weight`.
///
/// The options are settled as the driver does it, and the second half is read as a later split.
/// That must agree with a mapper in a bare pipe.
fn read(file: &str, words: &str) -> Result<String> {
    let parse = |more: Vec<String>| {
        let words = ["map"].into_iter().chain(words.split_whitespace()).map(String::from);
        CommandLine::try_parse_from(words.chain(more)).unwrap().reader
    };
    let (options, head) = (parse(Vec::new()), file.as_bytes());
    let proposal = options.graph.propose(options.weighted, None, Source::of_head(Some(head)))?;
    let lines = head.lines().collect_vec();
    let Proposal { unsplit_lines, options: proposed, .. } = proposal;
    let (first, second) =
        lines.split_at(unsplit_lines.max(lines.len().div_ceil(2)).min(lines.len()));

    let settled = parse(proposed);
    let piped = items(vec![(Reader::new(options, Some(head), true)?, &lines[..])]);
    let mut splits = vec![(Reader::new(settled.clone(), Some(head), false)?, first)];
    if !second.is_empty() {
        splits.push((Reader::new(settled, None, false)?, second));
    }
    assert_eq!(piped.as_ref().ok(), items(splits).as_ref().ok(), "{file:?} {words}");
    piped
}

fn items(splits: Vec<(Reader, &[&[u8]])>) -> Result<String> {
    let (mut nodes, mut linked, mut edges) = (BTreeSet::new(), BTreeSet::new(), BTreeSet::new());
    let mut take = |item: Item| match item {
        Item::Node(node) => drop(nodes.insert(node.to_string())),
        Item::Edge { from, to, weight, is_mutual } => {
            linked.extend([from.to_string(), to.to_string()]);
            let weight = weight.map(|weight| format!(":{weight}")).unwrap_or_default();
            edges.insert(format!("{from}{}{to}{weight}", if is_mutual { '=' } else { '>' }));
        }
    };
    let (is_alone, mut unread) = (splits.len() == 1, 0);
    for (mut reader, lines) in splits {
        lines.iter().try_for_each(|&line| reader.read(line.into(), &mut take))?;
        unread += reader.finish(is_alone, &mut take)?.unwrap_or(0);
    }
    anyhow::ensure!(unread == 0, "{unread} edges are missing");
    for name in nodes.union(&linked) {
        assert!(!name.is_empty() && !name.bytes().any(|byte| byte < b' '), "{name:?}");
    }
    Ok(nodes.difference(&linked).chain(&edges).join(" "))
}

#[track_caller]
pub fn check(cases: &[(&str, &str, &str)]) {
    let wrong = cases.iter().filter_map(|&(file, words, expected)| {
        let got = read(file, words).unwrap_or_else(|error| format!("!{error:#}"));
        let is_right = match expected.strip_prefix('!') {
            Some(message) => got.starts_with('!') && got.contains(message),
            None => got == expected,
        };
        (!is_right).then(|| format!("{file:?} {words}: {got}, not {expected}"))
    });
    let wrong = wrong.collect_vec();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn edge_lists_are_read_however_they_are_dressed() {
    let files = [
        "1 2\n1 3\n2 3\n",
        "# Nodes: 3\n#FromNodeId\tToNodeId\n1\t2\n1\t3\n\n2\t3\n",
        "% asym\n  1   2\n1\t3\t\n2 3 \n",
        "1,2\n1,3\n2,3\n",
        "1, 2\n1, 3\n2, 3\n",
        "1;2\n1;3\n;\n2;3\n",
        "\"1\",\"2\"\n\"1\",\"3\"\n\"2\",\"3\"\n",
        "u v\n1 2\n1 3\n2 3\n",
        "My small graph\n\nu,v\n1,2\n1,3\nu,v\n2,3\n",
        "My report\t\n\t\n1\t2\n1\t3\n2\t3\n",
        "```\n1 2\n1 3\n2 3\n```\n",
        "w,v,u\n0.5,2,1\n1,3,1\n1,3,2\n",
        "Edges\n1 2\n1 3\n2 3\n",
        "Target,Year,Source\n2,2001,1\n3,2002,1\n3,2003,2\n",
        ",a,b\n0,1,2\n1,1,3\n2,2,3\n",
        "1 2 0.5 1999\n1 3 7 2000\n2 3 1 2001\n",
        "1 2 {}\n1 3 {}\n2 3 {}\n",
        "1 -> 2\n1 -> 3\n2 -> 3\n",
        "3\n3\n1 2\n1 3\n2 3\n",
    ];
    check(&files.map(|file| (file, "", "1>2 1>3 2>3")));
}

#[test]
fn adjacency_lists_are_never_taken_for_edges() {
    let files = [
        "1 2 3\n2 3\n3\n4\n",
        "1\t2 3\n2\t3\n3\t\n4\t\n",
        "1\t2\t3\n2\t3\n4\n",
        "1: 2 3\n2: 3\n4:\n",
        "1:2,3\n2:3\n4:\n",
        "1\t2,3\n2\t3\n4\n",
        "1 2,3\n2 3\n4\n",
        "1,2,3\n2,3\n4\n",
        "1 -> 2, 3\n2 -> 3\n4\n",
        "1\t[2, 3]\n2\t[3]\n4\t[]\n",
        "1 [2, 3]\n2 [3]\n4 []\n",
        "node neighbours\n1 2 3\n2 3\n4\n",
        "node,neighbours\n1,2 3\n2,3\n4,\n",
        "node,neighbours\n1,\"2,3\"\n2,3\n4,\n",
        "1\t2:0.5 3:1\n2\t3:4\n4\t\n",
    ];
    check(&files.map(|file| (file, "", "4 1>2 1>3 2>3")));
    check(&[
        ("1 2 3\n2 1 3\n3 1 2\n", "", "!--format adjacency"),
        ("1 2 3\n2 1 3\n3 1 2\n", "--weighted", "!--format adjacency"),
        ("1 2 3\n2 4 5\n", "", "!--format adjacency"),
        ("a b c\nb a c\n", "", "!--format adjacency"),
        ("1 2 3\n2 4 5\n", "--format adjacency", "1>2 1>3 2>4 2>5"),
        ("1 2 3\n2 4 5\n", "--format edges", "1>2 2>4"),
        ("1 2\n1 3\n1 4\n2 3 4\n", "", "!--format adjacency"),
        ("1\t2\n1\t3\n1\t4\n2\t3 4\n", "", "!--format adjacency"),
        ("1 -> 2 5\n1 -> 3 6\n", "", "!--from 1 --to 3"),
        ("a\tb c\nb\ta c\nc\ta\n", "", "a>b a>c b>a b>c c>a"),
        (
            "Los Angeles: New York, Reno\nReno: Rome\n",
            "",
            "Los Angeles>New York Los Angeles>Reno Reno>Rome",
        ),
    ]);
}

#[test]
fn names_stay_as_they_were_written() {
    check(&[
        ("New York\tLos Angeles\nReno\tNew York\n", "", "New York>Los Angeles Reno>New York"),
        ("Reno\tLos Angeles\nRome\tNew York\n", "", "!--format"),
        ("from,to\n\"Smith, J\",\"Li \"\"Q\"\"\"\n", "", "Smith, J>Li \"Q\""),
        ("#rust #go\n#go #c\n", "", "#go>#c #rust>#go"),
        ("%C3%81ed\tBede\n% note\nBede\tYork\n", "", "%C3%81ed>Bede Bede>York"),
        (
            "http://a/ http://b/\nhttp://b/ http://a:80\n",
            "",
            "http://a/>http://b/ http://b/>http://a:80",
        ),
        ("a:80 b:80\nb:80 c:443\n", "", "a:80>b:80 b:80>c:443"),
        ("007 7\n-1 7\n", "", "-1>7 007>7"),
        ("source a\na b\nb source\n", "", "a>b b>source source>a"),
        ("source a\na sink\n", "", "a>sink source>a"),
        ("a b\nc d\n1 2\n", "", "1>2 a>b c>d"),
        ("a b 5\n1 2 6\n1 3 7\n", "", "!--header"),
        ("Flights\nto;from\nx y;1\n3;1\n", "", "1>3 1>x y"),
        ("s 1\n1 2\n2 3\n", "", "1>2 2>3 s>1"),
        ("z\na b\nb c\n", "", "z a>b b>c"),
        ("9\n1 2\n", "--header no", "9 1>2"),
        ("1\n2 3\n4 5\n", "", "1 2>3 4>5"),
        ("from,to\na,b\nz,\n", "", "z a>b"),
        ("from,to\nx,y\nx,z\n\"a\tb\",c\n", "", "!control character"),
        ("from,to\n,c\n", "", "!no name"),
    ]);
}

#[test]
fn escapes_are_undone_only_in_our_own_lists() {
    let (towns, pages) = ("A%20B\t5%25 C\nC\t\n", "a/x%20y\tb/\nb/\t\n");
    let towns = &format!("5%25\t\n{towns}");
    check(&[
        (towns, "", "A B>5% A B>C"),
        (towns, "--format adjacency", "A B>5% A B>C"),
        (towns, "--escaped-names no", "A%20B>5%25 A%20B>C"),
        ("A%20B\tC:2.5\nC\t\n", "--weighted", "A B>C:2.5"),
        ("a/x%2520y\tb/\nb/\t\n", "", "a/x%20y>b/"),
        (pages, "", "a/x%20y>b/"),
        (pages, "--escaped-names yes", "a/x y>b/"),
        ("a%20b.html\tc.html\nc.html\t\n", "", "a%20b.html>c.html"),
        // Out of order, without a line for a neighbour, with another escape, and mere edges.
        ("C\t\nA%20B\tC\n", "", "A%20B>C"),
        ("A%20B\tC D\nC\t\n", "--format adjacency", "A%20B>C A%20B>D"),
        ("A%20B\tC%C3%A9\nC%C3%A9\t\n", "", "A%20B>C%C3%A9"),
        ("A%20B\tC\nC\tA%20B\n", "", "A%20B>C C>A%20B"),
        ("A%20B,C\n", "--escaped-names yes", "A B>C"),
        ("a\tb c\nb\ta c\nc\ta b\n", "", "a>b a>c b>a b>c c>a c>b"),
    ]);
}

#[test]
fn titles_and_footers_are_no_nodes() {
    let titles = ["My report,\n,\n", "sep=,\n", "Flights of 2024\n"];
    for file in titles.map(|title| format!("{title}from,to\na,b\na,c\n")) {
        check(&[(&file, "", "a>b a>c")]);
    }
    let chain = (0..30).map(|node| format!("{node} {}\n", node + 1)).join("");
    check(&[
        ("My report,\n,\na,b\na,c\n", "", "a>b a>c"),
        ("from,to,km\na,b,1\nTotal,,1\n", "", "!no second node"),
        (&format!("{chain}(30 rows)\n"), "", "!--format edges"),
        (&format!("{chain}END\n"), "", "!--format edges"),
        ("0.5,1,2\n0.5,1,3\n", "", "!--from"),
        ("0.5,1,2\n0.5,1,3\n", "--from 2 --to 3 --weight 1 --weighted", "1>2:0.5 1>3:0.5"),
        ("%%MatrixMarket\u{a0}matrix coordinate real general\n2 2 1\n1 2 5\n", "", "1>2"),
    ]);
}

#[test]
fn a_doubtful_first_line_is_asked_about() {
    let (heroes, counted) = ("hero,comic\na,x\nb,x\na,y\n", "4 3\n1 2\n1 3\n3 4\n");
    check(&[
        (heroes, "", "!--header"),
        (heroes, "--header yes", "a>x a>y b>x"),
        (heroes, "--header no", "a>x a>y b>x hero>comic"),
        (heroes, "--from comic --to hero", "x>a x>b y>a"),
        (counted, "", "!--header"),
        (counted, "--header yes", "1>2 1>3 3>4"),
        (counted, "--skip-lines 1", "1>2 1>3 3>4"),
        (counted, "--header no", "1>2 1>3 3>4 4>3"),
        ("5\n3\n0 1\n0 2\n2 3\n", "", "4 0>1 0>2 2>3"),
    ]);
}

#[test]
fn an_unusual_header_above_a_few_names_is_known_or_asked_about() {
    for header in ["von,nach", "Person 1,Person 2", "user_a,user_b", "V1,V2", "USA,UK", "u,v"] {
        check(&[(&format!("{header}\nann,bob\nbob,cy\n"), "", "!--header")]);
    }
    check(&[
        ("ann,bob\ncy,dee\n", "", "!--header"),
        ("u v\nann bob\nbob cy\n", "", "!--header"),
        ("u,v\na,b\nb,c\n", "", "!--header"),
        ("user,friend\nann,bob\n", "", "!--header"),
        ("boss,minion\nAnn,Bob\nBob,Cy\n", "", "!--header"),
        ("bait prey\nP53 MDM2\nP53 BRCA1\n", "", "!--header"),
    ]);
    // These are plain edges.
    check(&[
        ("ann,bob\ncy,dee\ndee,ann\n", "", "ann>bob cy>dee dee>ann"),
        ("ann bob\ncy dee\ndee eve\neve cy\n", "", "ann>bob cy>dee dee>eve eve>cy"),
        ("u v\nx y\n", "", "u>v x>y"),
        ("u v\nv a\n", "", "u>v v>a"),
        ("user1,user2\nuser3,user4\n", "", "user1>user2 user3>user4"),
    ]);
}

#[test]
fn a_second_header_of_other_words_is_no_edge() {
    let joined = "from,to\na,b\nu,v\nc,d\n";
    let star = (0..30).map(|leaf| format!("hub,n{leaf}\n")).join("");
    check(&[
        (joined, "", "!second header"),
        (joined, "--ignore-row u,v", "a>b c>d"),
        (joined, "--format edges", "a>b c>d u>v"),
        ("1 2\nu v\n2 3\n", "", "!above the header"),
        (&format!("{star}source,target\nann,bob\n"), "", "!above the header"),
        ("u,v\nann,bob\nU,V\nbob,cy\n", "--header yes", "!second header"),
        ("from,to\nu,v\nv,w\n", "", "u>v v>w"),
        ("a b\nu v\n", "", "a>b u>v"),
    ]);
}

#[test]
fn a_matrix_of_two_nodes_is_not_read_as_other_edges() {
    let matrices = [
        "0 1\n0 0\n",
        "1,1\n1,0\n",
        "0 2.5\n2.5 0\n",
        "a,b\n0,1\n1,0\n",
        "a 0 1\nb 1 0\n",
        ",a,b\na,0,7\nb,7,0\n",
    ];
    check(&matrices.map(|file| (file, "", "!matrix")));
    check(&[
        ("0 1\n1 0\n", "", "0>1 1>0"),
        ("1 2 3\n2 1 5\n3 1 7\n", "--weighted", "1>2:3 2>1:5 3>1:7"),
        ("0 1\n2 0\n", "", "0>1 2>0"),
        ("from,to\n0,1\n1,1\n", "", "0>1 1>1"),
        ("0 1\n0 0\n", "--format edges", "0>0 0>1"),
    ]);
}

#[test]
fn a_comment_may_follow_an_edge() {
    let files = [
        "1 2 # note\n1 3\n2 3\n",
        "1,2,# note\n1,3\n2,3\n",
        "1 2 # a, b\n1 3 #c; d\n2 3 # 4, 5\n",
        "1\t2\t# note\n1\t3 # note\n2\t3\n",
        "from,to\n1,2 # it's 5\" long, or so\n1,3\n2,3\n",
    ];
    check(&files.map(|file| (file, "", "1>2 1>3 2>3")));
    check(&[
        ("a b 2 # km\nb c 3\n", "--weighted", "a>b:2 b>c:3"),
        ("a b # 1st\nb c\nz # alone\n", "", "z a>b b>c"),
        ("a,b # note\na,c\n", "", "!may start a comment"),
        ("a,x y # note\nx y,c\n", "", "!may start a comment"),
        ("A,C # minor\nA,C\n", "--format edges", "A>C A>C # minor"),
        ("a,Room # 5\nRoom # 5,b\n", "", "Room # 5>b a>Room # 5"),
        ("a,\"C # minor\"\na,b\n", "", "a>C # minor a>b"),
        ("from\tto\t# of calls\na\tb\t3\n", "--weighted", "a>b:3"),
    ]);
}

#[test]
fn a_tab_that_ends_a_line_is_padding_unless_tabs_separate() {
    let files = [
        "a b\t\nb c\t\nz\t\n",
        "from,to\t\na,b\t\nb,c\t\nz,\t\n",
        "a;b\t\nb;c\nz;\t\n",
        "a\tb\nb\tc\nz\t\n",
    ];
    check(&files.map(|file| (file, "", "z a>b b>c")));
    check(&[
        ("a b 0.5\t\nb c 2\t\n", "--weighted", "a>b:0.5 b>c:2"),
        ("a\t\nb\t\n", "", "a b"),
        ("a\tb\nx y\t\n", "", "x y a>b"),
        ("x y\t\n", "--separator tab", "x y"),
    ]);
}

#[test]
fn a_header_among_edges_neither_hides_them_nor_becomes_one() {
    let (numbers, words) = ("1,2\n2,3\nsource,target\n3,4\n", "hot,cold\nhead,tail\nbig,small\n");
    check(&[
        (numbers, "", "!--skip-lines 2"),
        (numbers, "--from source --to target", "!--skip-lines 2"),
        (numbers, "--skip-lines 2", "3>4"),
        (numbers, "--header no --ignore-row source,target", "1>2 2>3 3>4"),
        (words, "", "!--header no"),
        (words, "--header no", "big>small head>tail hot>cold"),
        ("a, b\nfrom,to\nc,d\n", "", "!--skip-lines 1"),
        ("a b\nfrom to\nc d\n", "", "!--skip-lines 1"),
        ("Details,Values\nfrom,to\n1,2\n", "", "1>2"),
        ("from,to\na,b\nSource,Target\nc,d\n", "", "!second header"),
        ("from,to\na,b\nto,from\nc,d\n", "", "!second header"),
        ("from,to\na,b\n\"from\",\"to\"\nc,d\n", "", "!second header"),
        ("from,to\na,b\nstart,end\n", "--format edges", "a>b start>end"),
        ("from,to,km\na,b,1\nstart,end,5\n", "", "a>b start>end"),
    ]);
}

#[test]
fn the_notations_of_other_tools_are_read_or_named() {
    let networkx = "1 2 {'weight': 3}\n2 3 {}\n3 4 {'a': {'b': 1}, 'c': 'd e'}\n";
    check(&[
        (networkx, "", "1>2 2>3 3>4"),
        (networkx, "--weighted", "!none called weight"),
        ("1 2 {'weight': 3.5, 'a': 1}\n2 3 {}\n", "--weighted", "1>2:3.5 2>3:1"),
        ("a b {}\nb c {}\n", "", "a>b b>c"),
        ("x y\tb\t{'w': 1}\nb\tc\t{}\n", "", "b>c x y>b"),
        ("x y b {}\nb c {}\n", "", "!looks like a sign"),
        ("a -- b\nb -- c\n", "", "!--from 1 --to 3"),
        ("a -- b\nb -- c\n", "--from 1 --to 3 --undirected", "a=b b=c"),
        ("1 <-> 2\n", "", "!sign"),
        ("a--b\nb--c\n", "", "!sign"),
        ("a - b,c\nc,a - b\n", "", "a - b>c c>a - b"),
        ("(1, 2)\n(2, 3)\n", "", "!brackets"),
        ("[(1, 2), (2, 3)]\n", "", "!brackets"),
        ("(0, 0)\t(0,1)\n(0, 0)\t(1,0)\n", "", "(0, 0)>(0,1) (0, 0)>(1,0)"),
        ("0,1,1\n1,0,0\n0,1,0\n", "", "!matrix"),
        (",a,b,c\na,0,1,1\nb,1,0,0\nc,0,1,1\n", "", "!matrix"),
        ("0 2.5 7\n2.5 0 1\n7 1 0\n", "", "!matrix"),
        ("0,1,1\n1,0,0\n0,1,0\n", "--format edges", "0>1 1>0"),
    ]);
}

#[test]
fn weights_come_from_their_column() {
    let files = [
        "a b 0.5\nb c 2\n",
        "a,b,0.50\nb,c,2e0\n",
        "von;nach;km\na;b;0,5\nb;c;2\n",
        "Source,Target,Type,book,weight\na,b,Directed,1,0.5\nb,c,Directed,1,2\n",
        "a\tb:0.5\nb\tc:2\n",
    ];
    check(&files.map(|file| (file, "--weighted", "a>b:0.5 b>c:2")));
    check(&[
        ("from,to,km,h\na,b,5,1\n", "--weighted", "!--weight"),
        ("from,to,km,h\na,b,5,1\n", "--weighted --weight H", "a>b:1"),
        ("# from to km\na b 5\n", "--weighted --weight km", "a>b:5"),
        ("Source,Target,Type\na,b,Undirected\nb,c,Directed\n", "--weighted", "a=b:1 b>c:1"),
        ("1 2 5\n2 3 7\n", "--weighted", "1>2:5 2>3:7"),
        ("1 2 5\n1 3\n1 4 6\n", "--weighted", "!fields"),
        ("1 2 5\n1 3 x\n", "--weighted", "!not a number"),
        ("1 2 5\n1 3 -1\n", "--weighted --no-negative", "!negative"),
    ]);
}

#[test]
fn numbered_formats_declare_their_nodes() {
    let matrix = |kind, rest| format!("%%MatrixMarket matrix {kind}\n% about it\n{rest}");
    check(&[
        ("c x\np sp 4 2\nn 1 s\na 1 02 7\nc y\na 2 3 1\n", "--weighted", "4 1>2:7 2>3:1"),
        ("p edge 3 1\ne 1 2\n", "", "3 1=2"),
        ("p sp 2 1\na 1 3 1\n", "", "!1 to 2"),
        ("p sp 99999999999 0\n", "", "!limit"),
        (&matrix("coordinate pattern symmetric", "3 3 1\n2 1\n"), "", "3 2=1"),
        (
            &matrix("coordinate integer general", "2 2 2\n1 2 5\n2 2 2\n"),
            "--weighted",
            "1>2:5 2>2:2",
        ),
        (&matrix("coordinate real general", "2 3 1\n1 3 1\n"), "", "!square"),
        (&matrix("array real general", "1 1\n5\n"), "", "!dense"),
        ("digraph g {\n a -> b;\n}\n", "", "!DOT"),
        ("<?xml version=\"1.0\"?>\n<graphml>\n", "", "!XML"),
        ("", "", ""),
        ("# nothing\n", "--weighted", ""),
    ]);
}

#[test]
fn lists_may_have_weights() {
    let files = [
        "1\t{'2': 7, '3': 0.5}\n2\t{'3': 1}\n3\t{}\n",
        "\"1\"\t{\"2\": 7, \"3\": 0.5}\n\"2\"\t{\"3\": 1}\n",
        "1,\"{'2': 7, '3': 0.5}\"\n2,\"{'3': 1}\"\n",
        "1 {2: 7, 3: 0.5}\n2 {3: 1}\n",
        "1\t2,7\t3,0.5\n2\t3,1\t\n3\n",
        "1 2,7 3,0.5\n2 3,1\n",
        "1: 2:7 3:0.5\n2: 3:1\n",
    ];
    check(&files.map(|file| (file, "--weighted", "1>2:7 1>3:0.5 2>3:1")));
    check(&files.map(|file| (file, "", "1>2 1>3 2>3")));
    check(&[
        ("a b\t{'c, d': 2, \"e's\": 1}\n", "--weighted", "a b>c, d:2 a b>e's:1"),
        ("1\t2,7\n2\t3,1\n", "--weighted", "!--weight-mark"),
        ("1\t2,7\n2\t3,1\n", "--weighted --format adjacency --weight-mark comma", "1>2:7 2>3:1"),
        ("1\t[(2, 7), (3, 9)]\n2\t[(3, 1)]\n", "", "!brackets"),
    ]);
}

#[test]
fn what_a_file_declares_is_obeyed_and_checked() {
    let metis = "% a path\n4 2\n2\n1 3\n2\n\n";
    check(&[
        ("% sym unweighted\n1 2\n", "", "1=2"),
        ("% sym unweighted\n1 2\n", "--directed", "1>2"),
        ("% asym unweighted\n1 2\n", "", "1>2"),
        ("% bip posweighted\n1 1 3\n1 2 4\n", "--weighted", "L1=R1:3 L1=R2:4"),
        ("# Undirected graph: a.txt\n# FromNodeId\tToNodeId\n1\t2\n", "", "1=2"),
        ("# Directed graph (each unordered pair is saved once)\n1\t2\n", "", "1>2"),
        ("p sp 3 2\na 1 2 1\n", "", "!declares 2 edges and holds 1"),
        ("p sp 3 2\na 1 2 1\n", "--edge-count 1", "3 1>2"),
        (metis, "--format metis", "4 1=2 2=3"),
        (metis, "", "!--format metis"),
        ("2 1 11 2\n5 5 2 7\n6 6 1 7\n", "--format metis --weighted", "1=2:7"),
        ("3 2\n2\n1\n\n", "--format metis", "!declares 2 edges"),
        ("3 1\n2\n\n1\n", "--format metis", "!both its ends"),
        ("2 1\n2\n1\n1\n", "--format metis", "!1 to 2"),
        (
            "{\"to\":\"b\",\"from\":\"a\",\"weight\":2}\n{\"from\":\"b\",\"to\":3,\"weight\":1}\n",
            "--weighted",
            "a>b:2 b>3:1",
        ),
    ]);
}

#[test]
fn any_file_is_refused_or_is_read_alike_in_one_split_and_in_two() {
    let mut random = fastrand::Rng::with_seed(6);
    let pieces = [
        "1", "2", "3", "10", "a", "é", "0.5", "source", "to", "p sp 3 1", " ", " ", " ", "\t", ",",
        ",", ";", "\n", "\n", "\n", "\n", ":", "->", "#", "%", "\"", "[", "]", "\0",
    ];
    let options = [
        "",
        "",
        "--weighted",
        "--format edges",
        "--format adjacency",
        "--header yes",
        "--skip-lines 1",
    ];
    let mut readable = 0;
    for _ in 0..2000 {
        let file = (0..random.usize(..25)).map(|_| pieces[random.usize(..pieces.len())]).join("");
        readable +=
            usize::from(read(&(file + "\n"), options[random.usize(..options.len())]).is_ok());
    }
    assert!((250..1950).contains(&readable), "{readable}");
}
