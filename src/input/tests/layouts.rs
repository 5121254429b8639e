use anyhow::Result;
use clap::Parser;
use itertools::Itertools;

use super::random_text;
use crate::input::layout::{Kind, Layout, Want};
use crate::input::propose::{Sample, head_lines};
use crate::input::{Column, LayoutOptions, Rows, Separator, Source};

#[derive(Parser)]
#[command(no_binary_name = true, args_override_self = true)]
struct Options {
    #[command(flatten)]
    layout: LayoutOptions,
    #[arg(long, default_value = "1")]
    key: Column,
    #[arg(long, default_value = "2")]
    value: Column,
}

fn wants(arguments: &[String], value_kind: &Kind) -> Result<(LayoutOptions, Vec<Want>)> {
    let Options { layout, key, value } = Options::try_parse_from(arguments)?;
    Ok((
        layout,
        vec![Want::given("key", &key, Kind::Key), Want::given("value", &value, value_kind.clone())],
    ))
}

fn propose(file: &str, arguments: &[String], value_kind: &Kind) -> Result<Layout> {
    let (options, wants) = wants(arguments, value_kind)?;
    let source = Source::of_head(Some(file.as_bytes()));
    let lines = head_lines(&options, source);
    let mut sample = Sample::new(&lines, &options, &wants, Separator::TAB)?;
    sample.find_line_breaks(source, 0, false)?;
    let mut layout =
        sample.layout(&options, wants, &|names| names[0].eq_ignore_ascii_case("id"))?;
    sample.find_decimal_mark(&mut layout, source)?;
    Ok(layout)
}

/// The wanted cells of each row, as a mapper reads them with the options that the driver gives it.
pub fn read(file: &str, arguments: &str, value_kind: Kind) -> Result<Vec<String>> {
    let arguments = arguments.split_whitespace().map(String::from).collect_vec();
    let (options, wants) =
        wants(&propose(file, &arguments, &value_kind)?.proposal().options, &value_kind)?;
    assert!(options.are_complete());
    let layout = Layout::stated(&options, wants)?;
    let (key, value, numbers) = (layout.cell_of(0), layout.cell_of(1), layout.numbers());
    let (mut rows, mut found) = (Rows::new(layout, true), Vec::new());
    for line in file.lines() {
        if let Some(row) = rows.cut(line.into())? {
            let value = match row.cell(value)? {
                cell if !value_kind.is_typed() || cell.is_empty() => cell.to_string(),
                cell => numbers.read(cell)?.to_string(),
            };
            found.push(format!("{}={value}", row.cell(key)?));
        }
    }
    rows.finish()?;
    Ok(found)
}

#[test]
fn every_layout_gives_the_same_rows() {
    let files = [
        ("a\t1.5\nb\t2\n", ""),
        ("a\t1,5\nb\t2\tnote\n", ""),
        ("k,v\na,1.5\n\n,\nb,2\n", ""),
        ("k, v\na, 1.5\n\"b\" , \"2\"\n", ""),
        ("a;1,5\nb;2\n", ""),
        ("sep=;\nk;v;;\na;1,5;;\nb;2;;\n;;;\n", ""),
        ("k,v\na,\"1,5\"\nb,2\n", ""),
        ("k  v\n-- --\na 1.5\nb 2\n", ""),
        ("Rain, by town\nk,v\na,1.5\nb,2\n", ""),
        ("a|1.5\nb|2\n", ""),
        ("Rain in May\n  k    v\n  a  1.5\n  b    2  \n", ""),
        ("k v\na 1,5\nb 2\n", ""),
        ("Rain, by town\nMade in 2024\n\nk,v\na,1.5\nb,2\n", ""),
        ("Rain,,\n,,\nk,v,w\na,1.5,x\nb,2,y\n", ""),
        ("Year,2024\nk,v,w\na,1.5,x\nb,2,y\n", ""),
        ("Rain\na\t1.5\nb\t2\n", ""),
        ("# rain, in mm\n# by town\na,1.5\nb,2\n", ""),
        ("Rain\nk,v\na,1.5\nRain\nk,v\nb,2\n", ""),
        ("V\nnote;V;K\n\"x;\ny\";1,5;a\n;2;b\n", "--key k --value v"),
        ("k,2023,2024\na,0,1.5\nb,0,2\n", "--header yes --value 2024"),
        ("a,9\na,9\na,1.5\nb,2\nTotal,3.5\n", "--skip-lines 2 --ignore-row Total,3.5"),
        ("a:1.5\nb:2\n", "--separator :"),
        ("a::1.5\nb::2\n", ""),
        ("7::a::1.5\n8::b::2\n", "--key 2 --value 3"),
        ("a→1.5\nb→2\n", "--separator →"),
        ("k,v,tags\na,1.5,x|y\nb,2,x|z\n", ""),
        ("Rain, by town\na;1,5\nb;2,0\n", ""),
        ("k,v,note\na,1.5\nb,2\n", ""),
        ("a,1.5\n# so far, so good\n#note\nb,2\n", ""),
        ("key val\né a   1.5 x\n  b     2\n", "--key c3-3 --value c5-9"),
        (
            "{\"k\":\"a\",\"v\":{\"mm\":1.5}}\n\n{\"v\":{\"mm\":\"2\"},\"k\":\"\\u0062\"}\n",
            "--key K --value v.mm",
        ),
    ];
    for (file, arguments) in files {
        let rows = read(file, arguments, Kind::Number).map_err(|error| error.to_string());
        assert_eq!(rows, Ok(vec!["a=1.5".into(), "b=2".into()]), "{file:?}");
    }
}

#[test]
fn a_row_of_data_is_never_taken_for_a_heading() {
    assert_eq!(read("a,\nb,2\n", "", Kind::Number).unwrap(), ["a=", "b=2"]);
    assert_eq!(read("a,1\na,1\na,4\n", "--header yes", Kind::Number).unwrap(), ["a=1", "a=4"]);
    for file in [
        "a,1x\nb,2\n",
        "a,NA\nb,2\n",
        "k,v\na,oops\nb,2\n",
        "a,oops\nb,2\na,3\n",
        "k,v\na,oops\na,3\n",
        "a\na,2\n",
    ] {
        assert!(read(file, "", Kind::Number).is_err(), "{file:?}");
    }
}

#[test]
fn doubt_gets_a_message_that_names_the_way_out() {
    let files = [
        ("a 1,5\nb 2,5\n", "", "--separator"),
        ("a\t1,234\n", "", "--decimal"),
        ("a;1.234\n", "", "--decimal"),
        ("k,v\na,1\nb,2\nc,1,5\n", "", "3 cells where the table has 2"),
        ("k v w\na 1 2\nb 2 3\nc 3\n", "", "2 cells where the table has 3"),
        ("k,x,v\na,1,2\nb,3\nc,4,5\n", "", "2 cells where the table has 3"),
        ("town,2023,2024\na,1,2\n", "", "--header"),
        ("a\t1\t\"x\nb\t2\ty\"\n", "", "--multiline or --no-quotes"),
        ("a,1\n", "--key c1-2", "all must be"),
        ("{\"k\":1,\"v\":{\"a\":1}}\n", "--value w", "[\"k\", \"v.a\"]"),
        (
            "{\"k\":1,\"v\":2}\n{\"k\":1,\"v\":2}\n{\"k\":1,\"v\":{}}\n",
            "--value v",
            "it is an object",
        ),
        ("k,v\na,1\n", "--value w", "[\"k\", \"v\"]"),
        ("k,v\na,1\n", "--value 3", "no column 3 for --value"),
        ("k,v\na,1\n\"b,2\nc,3\n", "", "--no-quotes"),
        ("k,v\na,1\n\"b,2\n\"c,3\n", "", "--no-quotes"),
    ];
    for (file, arguments, message) in files {
        let error = read(file, arguments, Kind::Number).unwrap_err();
        assert!(format!("{error:#}").contains(message), "{file:?}: {error}");
    }
}

#[test]
fn tables_of_text_keep_their_quotes_and_lose_their_header() {
    let text = |file| read(file, "", Kind::Text).unwrap();
    assert_eq!(text("ID,body\nx,\"a; \"\"b\"\"\"\n"), ["x=a; \"b\""]);
    assert_eq!(text("n,body\n1,a\n2,b\n"), ["1=a", "2=b"]);
    assert_eq!(text("x,a\nx,b\n"), ["x=a", "x=b"]);
    assert_eq!(
        text("x\t\"Go,\" he said\ny\t\"No\nz\t5\" disk\n"),
        ["x=\"Go,\" he said", "y=\"No", "z=5\" disk"]
    );
    assert_eq!(text("x\t\"a\nb\"\ny\tc\n"), ["x=a\nb", "y=c"]);
}

#[test]
fn whatever_the_csv_crate_writes_comes_back() {
    let mut random = fastrand::Rng::with_seed(5);
    let pieces = ["a", "é", "a long piece of text", ",", ";", "\t", "\"", "\"\"", "\n", "x y"];
    for round in 0..1000 {
        let delimiter = b",;"[round % 2];
        let mut writer = csv::WriterBuilder::new().delimiter(delimiter).from_writer(Vec::new());
        let mut expected = Vec::new();
        writer.write_record(["k", "v"]).unwrap();
        for number in 0..4 {
            let key = random_text(&mut random, &pieces, 5);
            writer.write_record([&key, &number.to_string()]).unwrap();
            expected.push(format!("{key}={number}"));
        }
        let file = String::from_utf8(writer.into_inner().unwrap()).unwrap();
        assert_eq!(read(&file, "--key k --value v", Kind::Number).unwrap(), expected, "{file:?}");
    }
}

#[test]
fn no_jumble_makes_the_reader_panic() {
    let mut random = fastrand::Rng::with_seed(6);
    let pieces =
        ["a", "id", "1", "2.5", "é", ",", ",", ";", "\t", " ", "\"", "\"", "\n", "\n", "#"];
    let arguments =
        ["", "--header yes", "--header no", "--key id", "--multiline", "--separator spaces"];
    let mut readable = 0;
    for round in 0..3000 {
        let (file, kind) =
            (random_text(&mut random, &pieces, 16), [Kind::Text, Kind::Number][round % 2].clone());
        readable += usize::from(read(&file, arguments[round / 2 % 6], kind).is_ok());
    }
    assert!((300..2700).contains(&readable), "{readable}");
}

#[test]
fn an_access_log_has_nine_columns() {
    let log = r#"10.0.0.1 - ann lee [20/Jan/2024:00:44:00 -0700] "GET /a b?q=\"x\" HTTP/1.1" 200 7 "http://r/" "A (B; C)" 0.1
::1 - - [20/Jan/2024:00:45:00 -0700] "-" 408 -
"#;
    let column =
        |name| read(log, &format!("--key status --value {name}"), Kind::Text).unwrap().join(" ");
    assert_eq!(column("host"), "200=10.0.0.1 408=::1");
    assert_eq!(column("user"), "200=ann lee 408=");
    assert_eq!(column("time"), "200=20/Jan/2024:00:44:00 -0700 408=20/Jan/2024:00:45:00 -0700");
    assert_eq!(column("method"), "200=GET 408=");
    assert_eq!(column("path"), r#"200=/a b?q=\"x\" 408="#);
    assert_eq!(column("bytes"), "200=7 408=");
    assert_eq!(column("referer"), "200=http://r/ 408=");
    assert_eq!(column("agent"), "200=A (B; C) 408=");
}
