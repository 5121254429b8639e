//! Files that look like one thing and are another.

use super::graphs::check;
use super::layouts::read;
use crate::input::layout::Kind;

#[test]
fn weights_never_become_nodes() {
    check(&[
        ("A\t{'B': 1}\nB\t{'C': 5}\n", "--weighted", "A>B:1 B>C:5"),
        ("1 -> 2 5\n2 -> 3 7\n", "--weighted", "!--from 1 --to 3"),
        ("1 -> 2 5\n2 -> 3 7\n", "--weighted --from 1 --to 3", "1>2:5 2>3:7"),
        ("1 2 5\n2 3\n3 4 7\n", "--weighted", "!--format"),
        ("1 2 3\n2 3\n3\n", "--weighted", "1>2:1 1>3:1 2>3:1"),
        ("A: B(5), C(3)\nB: C(1)\n", "", "!its weight"),
        ("1: 2=5, 3=3\n2: 3=1\n", "", "!its weight"),
        ("4 4\nA B 1\nB C 2\nC D 3\nD A 4\n", "", "!--header"),
        ("source,target,timestamp\n1,2,1700000000\n", "--weighted", "!--weight"),
    ]);
}

#[test]
fn the_columns_of_the_nodes_are_plain_or_asked_for() {
    let doubtful = [
        "id,friend_id,since\n1,2,2020\n2,3,2021\n",
        "node1,node2,start,end\n1,2,100,200\n2,3,150,300\n",
        "start_time,end_time,start_station,end_station\n5,6,1,2\n7,8,2,3\n",
        "head,relation,tail\nann,likes,bob\n",
        "time,sender,receiver\n100,1,2\n101,2,3\n",
        "{\"time\":100,\"sender\":1,\"receiver\":2}\n",
        "{\"source\":1,\"target\":[2,3]}\n",
    ];
    check(&doubtful.map(|file| (file, "", "!")));
    check(&[
        ("sender,receiver,time\n1,2,100\n2,3,101\n", "", "1>2 2>3"),
        ("weight,a,b\n9,1,2\n8,2,3\n", "", "1>2 2>3"),
        ("start,end,km\n1,2,7\n2,3,8\n", "", "1>2 2>3"),
    ]);
}

#[test]
fn names_are_neither_cut_nor_invented() {
    check(&[
        ("A --> B\nA --> C\n", "", "!--separator"),
        ("A --> B\nA --> C\n", "--separator=-->", "A>B A>C"),
        ("a->b->c\n", "", "!--separator"),
        ("1-2\n2-3\n", "", "!--separator"),
        ("a→b\nb→c\n", "", "!--separator"),
        ("1\tToy Story\n2\tHeat\n", "", "1>Toy Story 2>Heat"),
        (
            "York,New York\nNew York,Los Angeles\nRome,York\n",
            "",
            "New York>Los Angeles Rome>York York>New York",
        ),
        ("user\tfriends\nann\tbob,cy\nbob\tcy\ncy\tann,bob\n", "", "!--header"),
        ("5 2\n1 2\n3 4\n", "", "!--header"),
        ("1,Ann\n2,Bob\n3,Cy\n1,2\n2,3\n", "", "!--skip-lines 3"),
        ("source,target\n%rate,a\na,b\n", "", "%rate>a a>b"),
        ("%64 64 704\n1 2\n", "", "1>2"),
        ("1,2\n2,NULL\n3,1\n", "", "!stand for no node"),
        ("1 2\n2 3\n-1\n", "", "!marks the end"),
        ("1 2\n2 3\n-1 -1\n", "", "!marks the end"),
        ("1 2\n-1 -1\n", "--node-names any", "-1>-1 1>2"),
        ("1 2\n-1 2\n2 -1\n", "", "-1>2 1>2 2>-1"),
    ]);
}

#[test]
fn a_header_allows_a_rare_name_among_numbers() {
    let file = format!("source,target\n{}New York,1\n2,inf\n", "1,2\n".repeat(400));
    check(&[(&file, "", "1>2 2>inf New York>1")]);
}

#[test]
fn a_table_is_not_read_in_the_wrong_one_of_two_ways() {
    let files = [
        ("k,z,v\na,\"1,2\",\"1,234\"\n", "--key k --value v", "--decimal"),
        ("a;01.02;1.234\n", "--value 3", "--decimal"),
        ("name,score\nann,\nbob,absent\ncy,3\n", "", "not a number"),
        ("A B\nx 1 2\ny 3 4\n", "--value B --width any", "one cell more"),
        ("{\"k\":\"a\",\"v\":[1,200]}\n", "--key k --value v", "a list"),
        ("Amsterdam\t1\nRome\t\t2\n", "", "--separator"),
        ("Toy Story,4,1|2\nHeat,5,3|7\n", "", "--separator"),
        ("town,2020,2025\na,1,2\n", "", "--header"),
        ("k,v,v\na,1,2\n", "--value v", "several columns"),
        ("{\n\"k\": 1,\n\"v\": 2\n}\n", "", "jq -c"),
        (" k | v \n---+---\n a | 1\n a | 3\n(2 rows)\n", "--key k --value v", "--separator pipe"),
    ];
    for (file, arguments, message) in files {
        let read = read(file, arguments, Kind::Number).map_err(|error| format!("{error:#}"));
        assert!(read.as_ref().is_err_and(|error| error.contains(message)), "{file:?}: {read:?}");
    }
}

#[test]
fn no_row_of_text_is_lost() {
    let text = |file, arguments| read(file, arguments, Kind::Text).unwrap();
    let one_column = text("text\n\"Hello, world\"\nplain text\n", "--key text --value text");
    assert_eq!(one_column, ["Hello, world=Hello, world", "plain text=plain text"]);
    let tagged =
        text("# made, by us\nreview,stars\ngood,4\n# 1 product,5\n# end\n", "--key review");
    assert_eq!(tagged, ["good=4", "# 1 product=5"]);
}
