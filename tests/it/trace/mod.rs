//! `mrp trace`.

mod reference;
mod wires;

use itertools::Itertools;
use regex::Regex;
use serde_json::{Value, json};

use crate::support::{Sandbox, root};

const AWKWARD: &str = "<script>alert(1)</script> a&b \"q\" a&b\n</div> a&amp;b a&b <!--\n";
const AS_IT_IS: &str = "--tokens whitespace --keep-case --combine none --combiner";

/// The lines of a file, as the page shows them.
fn lines_of(text: &str) -> Vec<String> {
    text.lines().map(|line| line.replace('\t', "→")).collect()
}

/// The text of some HTML, without the raw lines.
fn text_of(html: &str) -> String {
    Regex::new("<code>.*?</code>|<[^>]*>").unwrap().replace_all(html, "").replace('\u{a0}', " ")
}

/// The text of the records in each cell of the class `stage`.
fn cells(page: &str, stage: &str) -> Vec<String> {
    let opening = format!(r#"<div class="cell {stage}">"#);
    let cell = |rest: &str| {
        let cell = rest.split(r#"<div class="cell"#).next().unwrap();
        let records = cell.lines().filter(|line| line.contains(" id=")).map(text_of);
        records.collect_vec().join(", ")
    };
    page.split(&opening).skip(1).map(cell).collect()
}

/// The wires that the page lists into one stage, as `from > to`. A bracket has no text of its own.
fn wires_into(page: &str, stage: &str) -> Vec<String> {
    let text = |id: &str| match id.contains("Run") {
        true => "]".to_owned(),
        false => {
            text_of(page.lines().find(|line| line.contains(&format!(r#" id="{id}""#))).unwrap())
        }
    };
    let wire = Regex::new(&format!(r#"data-from="(.*?)" data-to="(s\d+-{stage}-.*?)""#)).unwrap();
    wire.captures_iter(page)
        .map(|ends| format!("{} > {}", text(&ends[1]), text(&ends[2])))
        .collect()
}

/// What `probe` finds when Chromium opens `t.html` at the address `fragment`.
fn found_in_browser(sandbox: &Sandbox, probe: &str, fragment: &str, options: &str) -> Value {
    let probe = std::fs::read_to_string(root().join("tests/it/trace").join(probe)).unwrap();
    sandbox.write("probed.html", format!("{}<script>{probe}</script>", sandbox.run("cat t.html")));
    let dom = sandbox.run(&format!(
        "\"${{CHROMIUM:-chromium}}\" --headless --disable-gpu --disable-quic --no-first-run \
         --disable-background-networking --disable-component-update --disable-sync \
         $([ \"$(id -u)\" != 0 ] || echo --no-sandbox) --user-data-dir=profile \
         --window-size=1280,800 {options} --dump-dom \"file://$PWD/probed.html#{fragment}\""
    ));
    let found = Regex::new(r#"data-found="([^"]*)""#).unwrap().captures(&dom).expect(&dom);
    let found = percent_encoding::percent_decode_str(&found[1]).decode_utf8().unwrap();
    serde_json::from_str(&found).unwrap()
}

#[test]
fn the_page_has_every_stage_of_a_streaming_job() {
    let sandbox = Sandbox::with("in.txt", "b a b b\nc b\n");
    let job =
        "-mapper 'wc_map --combine none' -combiner wc_reduce -reducer wc_reduce -numReduceTasks 2";
    sandbox.write("more.txt", "a\n");
    let page = sandbox
        .run(&format!("mrp trace -input in.txt,more.txt {job} --maps 1 -o t.html; cat t.html"));
    assert_eq!(cells(&page, "input"), ["b a b b, c b", "a"]);
    assert_eq!(cells(&page, "mapped"), ["b 1, a 1, b 1, b 1, c 1, b 1", "a 1"]);
    // Hadoop's hash of a one-letter key is 31 plus its byte, so `a` and `c` go to reducer 0.
    assert_eq!(cells(&page, "combined"), ["a 1, c 1, b 4", "a 1"]);
    assert_eq!(cells(&page, "groups"), ["a 1 1, c 1", "b 4"]);
    assert_eq!(cells(&page, "results"), ["a 2, c 1", "b 4"]);
    assert!(!page.contains("src=") && !page.contains("href=") && !page.contains("class=\"note\""));
    assert_eq!(sandbox.leftovers(), [""; 0]);

    let page = sandbox.run(
        "mrp trace -input more.txt -mapper wc_map -reducer NONE --maps 1 -o t.html; cat t.html",
    );
    assert_eq!(cells(&page, "mapped"), ["a 1"]);
    assert!(!page.contains("<h4>Reducer"));
}

#[test]
fn a_job_that_loops_shows_its_first_and_last_steps() {
    let sandbox =
        Sandbox::with("path", (1..12).map(|node| format!("{node} {}\n", node + 1)).join(""));
    // Our executables need not be on PATH.
    let page = sandbox
        .run("PATH=/usr/bin:/bin \"$MRP\" trace bfs - --source 1 -o t.html <path; cat t.html");
    assert_eq!(page.matches("<h2>Step").count(), 8);
    assert!(
        page.contains("the first 6 and the last 2") && text_of(&page).contains("12 distance 11")
    );
    assert!(!page.contains("/mrp-"), "a temporary path shows");
    assert_eq!(sandbox.leftovers(), [""; 0]);
}

#[test]
fn large_input_is_sampled_or_refused() {
    let sandbox = Sandbox::with("big[1]", (0..100_000).map(|line| format!("w{line}\n")).join(""));
    for job in ["wordcount 'big[1]'", "-input 'big\\[1]' -mapper wc_map -reducer wc_reduce"] {
        let said = sandbox.run(&format!("mrp trace {job} -o t.html 2>&1"));
        assert!(said.starts_with("This is a sample: 40 lines"), "{said}");
        let page = sandbox.run("cat t.html");
        assert!(
            page.contains(said.trim_end()) && page.contains(">w39<") && !page.contains(">w40<")
        );
    }
    sandbox.write("wide", (0..6000).join(" "));
    assert!(sandbox.error("mrp trace wordcount wide -o w.html").contains("too many for a page"));
    assert!(sandbox.error("mrp trace -input wide -mapper yes -o w.html").contains("output limit"));
    assert!(sandbox.error("mrp trace wordcount wide").contains("-o FILE.html"));
    assert!(sandbox.error("mrp trace wordcount wide -o wide").contains("must end in .html"));
    assert!(
        sandbox
            .error("mrp trace -input wide -mapper false -o w.html")
            .contains("exited with status 1")
    );
    assert!(!sandbox.path("w.html").exists());
    assert_eq!(sandbox.leftovers(), [""; 0]);
}

#[test]
fn records_stay_text() {
    let sandbox = Sandbox::with("in.txt", AWKWARD);
    let page = sandbox.run(&format!("mrp trace wordcount in.txt {AS_IT_IS} -o t.html; cat t.html"));
    assert_eq!(page.matches("<script>").count(), 1);
    assert!(
        page.contains(r#"data-key="&quot;q&quot;""#) && page.contains("<bdi>a&amp;amp;b</bdi>")
    );
    sandbox.write("bytes", b"\xFF\x1B\tv\n");
    let page = sandbox.run("mrp trace -input bytes -mapper cat -o t.html; cat t.html");
    assert_eq!(cells(&page, "results"), ["\\xff\\u{1b} v"]);
}

#[test]
#[ignore = "needs Chromium, on PATH or in CHROMIUM"]
fn choosing_a_key_in_a_browser_shows_its_way() {
    let sandbox = Sandbox::with("in.txt", AWKWARD);
    sandbox.write("more.txt", "a&b\n");
    let trace = format!("mrp trace wordcount in.txt more.txt {AS_IT_IS} --maps 1 -o t.html");
    sandbox.run(&trace);
    let found = found_in_browser(&sandbox, "reader-probe.js", "key=a%26amp%3Bb", "");

    let script = "<script>alert(1)</script>";
    let once = |key: &str| {
        let line = format!("{key} 1");
        json!({"picked": key, "marks": [key], "wires": 5, "mapped": [line], "results": [line]})
    };
    assert_eq!(found["scripts"], 2);
    assert_eq!(found["keys"], json!(["\"q\"", "<!--", "</div>", script, "a&amp;b", "a&b"]));
    assert_eq!(found["raw"], json!(["\"q\"→1"]));
    assert_eq!(found["fromAddress"], once("a&amp;b"));
    assert_eq!(found["clicked"][script], once(script));
    assert_eq!(found["fromList"], once("\"q\""));
    // Four records are mapped and join into two, which are shuffled, grouped, and reduced to one.
    let (marks, mapped) = (["a&b"; 4], ["a&b 1"; 4]);
    let way = json!({"picked": "a&b", "marks": marks, "wires": 13, "mapped": mapped, "results": ["a&b 4"]});
    assert_eq!(found["clicked"]["a&b"], way);
    assert_eq!(
        found["escaped"],
        json!({"picked": "(all)", "marks": [], "wires": 5 * 5 + 13, "mapped": [], "results": []})
    );
}

#[test]
#[ignore = "needs Chromium, on PATH or in CHROMIUM"]
fn a_link_scrolls_to_its_key_or_says_that_there_is_none() {
    let sandbox =
        Sandbox::with("in", (0..40).map(|line| format!("a{line} b{line} c{line}\n")).join(""));
    sandbox.run("mrp trace wordcount in -o t.html");
    let found = found_in_browser(&sandbox, "reader-probe.js", "key=c39", "");
    assert_eq!(found["inView"], json!({"scrolled": true, "key": true, "headings": true}));
    let found = found_in_browser(&sandbox, "reader-probe.js", "key=%3Cb%3Ed", "");
    assert_eq!(found["message"], "This trace has no key “<b>d”.");
}

#[test]
fn records_are_written_as_in_the_lecture_and_the_rules_are_stated() {
    let sandbox = Sandbox::with("text", "a * a b\n");
    sandbox.write("readings", "s1\t10\t3.5\ns1\t-9\t2\n");
    sandbox.write("graph", "x y\nx z\n");
    sandbox.write("documents", "my doc\tred fish fish\n");
    let long = "w".repeat(500);
    for (job, shown) in [
        (
            "relfreq text --method pairs --window 1 --tokens whitespace",
            &[
                " total 3\n",
                "(a, *) 2\n",
                "(a, *) 1 1\n",
                "(a, b) 0.3333",
                "hash(first field of the key) mod 2",
            ][..],
        ),
        ("cooccur text --window 1", &["a {a: 1, b: 1}", "hash(key) mod 2"]),
        ("secondary-sort readings", &["(s1, 10) 3.5", "(s1, -9) 2"]),
        ("mean readings --key 1 --value 3 --stat median", &["(s1, 3.5) 1", "(s1, *) 1 1 total 2"]),
        ("pagerank graph --iterations 1", &["x rank 0.3333, links [y, z]", "y mass 0.1667"]),
        ("bfs graph --source x --paths", &["y distance ∞", "y offer 1 via [x]"]),
        ("index documents --reducers 1", &["(fish, my doc) 2", "There is one reducer"]),
    ] {
        let page = text_of(&sandbox.run(&format!("mrp trace {job} -o t.html; cat t.html")));
        shown.iter().for_each(|text| assert!(page.contains(text), "{job}: {text}\n{page}"));
    }
    let page = sandbox.run("mrp trace secondary-sort readings -o t.html; cat t.html");
    assert!(page.contains("<code>s1→b10→3.5</code>"));

    // A program of the user's is not decoded, whatever it is called, and its command is whole.
    sandbox.write("secsort_map", "#!/bin/sh\ncat >/dev/null; printf 'k\\ta9\\tv\\n'\n");
    let job = format!("-files secsort_map -input text -mapper 'secsort_map {long}' --maps 1");
    let page = sandbox.run(&format!("chmod +x secsort_map; mrp trace {job} -o t.html; cat t.html"));
    assert_eq!(cells(&page, "mapped"), ["k (a9, v)"]);
    assert!(page.contains(&long));
}

#[test]
fn a_wire_into_the_output_of_a_users_program_is_true_or_absent() {
    let sandbox = Sandbox::with("in", "1\ta\t2\n2\ta\t1\n2\tb\t1\n");
    let trace = |flags: &str, program: &str| {
        sandbox.write("p.awk", program);
        let flags = flags.replace("AWK", "'awk -f p.awk'");
        sandbox.run(&format!(
            "mrp trace -files p.awk {flags} -input in --maps 1 -o t.html 2>&1 && cat t.html"
        ))
    };
    let reducing = "-mapper 'cut -f1,3' -reducer AWK";
    // Each result has another group's key.
    let page = trace(reducing, r#"{ print $2 "\t" $1; print "noise" > "/dev/stderr" }"#);
    let wires = wires_into(&page, "Result").into_iter().sorted().collect_vec();
    assert_eq!(wires, ["1 2 > 2 1", "2 1 1 > 1 2", "2 1 1 > 1 2"]);
    assert_eq!(page.matches("noise").count(), 3, "only the first run is heard");

    // A total that is never reset depends on the earlier keys too.
    let page = trace(reducing, r#"{ total += $2; print $1 "\t" total }"#);
    assert!(wires_into(&page, "Result").is_empty() && page.contains("origin is not known"));

    let page =
        trace("-mapper AWK", r#"{ n[$2]++ } END { print "a\t" n["a"]; print "b\t" n["b"] }"#);
    assert!(wires_into(&page, "Mapped").is_empty() && page.contains("No wires lead here"));

    // It numbers the keys that share their first field.
    let page = trace(
        "-D stream.num.map.output.key.fields=2 -mapper cat -reducer AWK",
        r#"$1 != last { last = $1; n = 0 } { print $1 "\t" ++n }"#,
    );
    assert_eq!(wires_into(&page, "Result"), ["(1, a) 2 > 1 1", "] > 2 1", "] > 2 2"]);
}
