//! In Chromium, on the screen and in its PDF, the wires are the movements of a plain reference.
//! A wire's ends are found by where it is drawn, not by what the page says that it joins.

use std::collections::BTreeMap;

use itertools::Itertools;
use regex::Regex;
use serde::Deserialize;

use super::reference::{Groups, Made, Step, record, reducer_of, written};
use super::{found_in_browser, lines_of};
use crate::support::Sandbox;

/// Left, top, right and bottom.
type Bounds = [f64; 4];
type Ends = [[f64; 2]; 2];

#[derive(Deserialize)]
struct Screen {
    records: Vec<Named>,
    wires: Vec<Ends>,
}

#[derive(Deserialize)]
struct Named {
    name: String,
    #[serde(rename = "box")]
    bounds: Bounds,
}

/// The screen or a printed page: the records and the wires on it, by their numbers.
#[derive(Default)]
struct Sheet {
    records: Vec<(usize, Bounds)>,
    wires: Vec<(usize, Ends)>,
}

/// The records that each wire touches: with its start their right edge, with its end their left.
fn joined(sheets: &[Sheet], screen: &Screen) -> Vec<[String; 2]> {
    let mut touched = vec![[Vec::new(), Vec::new()]; screen.wires.len()];
    for Sheet { records, wires } in sheets {
        for ((wire, ends), (record, bounds)) in wires.iter().cartesian_product(records) {
            for (end, edge) in [(0, bounds[2]), (1, bounds[0])] {
                let [x, y] = ends[end];
                if (x - edge).abs() < 3.5 && bounds[1] < y && y < bounds[3] {
                    touched[*wire][end].push(screen.records[*record].name.as_str());
                }
            }
        }
    }
    touched.into_iter().map(|ends| ends.map(|names| names.join(" AND "))).collect()
}

/// Reads a page of the PDF, as SVG, and finds there the colours that wire-probe.js gave out.
fn printed(svg: &str) -> Sheet {
    let number = Regex::new(r"-?[0-9.]+").unwrap();
    let parsed =
        |text: &str| number.find_iter(text).map(|it| it.as_str().parse().unwrap()).collect_vec();
    let numbers = |element: &str, attribute: &str| -> Option<Vec<f64>> {
        let value = element.split_once(&format!(" {attribute}=\""))?.1.split('"').next()?;
        Some(parsed(value))
    };
    let paper = numbers(svg, "viewBox").unwrap();
    let (mut sheet, mut shift) = (Sheet::default(), [0.0; 2]);
    for element in svg.lines() {
        // A step that is printed smaller is a group, which a `use` puts in its place.
        if let Some(group) =
            element.strip_prefix("<g id=\"").filter(|rest| !rest.starts_with("glyph"))
        {
            let link = format!("href=\"#{}\"", group.split('"').next().unwrap());
            let place = svg
                .lines()
                .find(|line| line.contains(&link))
                .and_then(|line| numbers(line, "transform"));
            shift = place.and_then(|numbers| numbers.last_chunk().copied()).unwrap_or_default();
        } else if element == "</defs>" {
            shift = [0.0; 2];
        }
        let numbered = |attribute, kind| {
            // Older releases of Cairo write a style, and newer ones an attribute.
            let element = element.replace("=\"rgb(", ":rgb(");
            let colour = element.split_once(&format!("{attribute}:rgb("))?.1.split(')').next()?;
            let bytes = parsed(colour).into_iter();
            let bytes = bytes.map(|percent: f64| (percent * 2.55).round() as usize);
            let (red, green, blue) = bytes.collect_tuple()?;
            (red == kind).then_some(green << 8 | blue)
        };
        let matrix = numbers(element, "transform").unwrap_or(vec![1., 0., 0., 1., 0., 0.]);
        let points = numbers(element, "d").unwrap_or_default().into_iter().tuples();
        let points = points.map(|(x, y)| {
            [0, 1].map(|at| matrix[at] * x + matrix[at + 2] * y + matrix[at + 4] + shift[at])
        });
        let points = points.collect_vec();
        if let Some(record) = numbered("fill", 7) {
            let [(left, right), (top, bottom)] = [0, 1]
                .map(|axis| points.iter().map(|point| point[axis]).minmax().into_option().unwrap());
            // The margin is 27 points.
            let is_whole =
                left > 26. && top > 26. && right < paper[2] - 26. && bottom < paper[3] - 26.;
            assert!(is_whole, "a record is cut off: {element}");
            sheet.records.push((record, [left, top, right, bottom]));
        } else if let Some(wire) = numbered("stroke", 9) {
            sheet.wires.push((wire, [points[0], points[points.len() - 1]]));
        }
    }
    sheet
}

/// Traces `job`, checks the wires of `step`, and gives the number of printed pages.
fn check(sandbox: &Sandbox, job: &str, step: Step) -> usize {
    sandbox.run(&format!("mrp trace {job} --maps 1 -o t.html"));
    let found = found_in_browser(sandbox, "wire-probe.js", "", "--print-to-pdf=t.pdf");
    let screen: Screen = serde_json::from_value(found).unwrap();
    let on_screen = Sheet {
        records: screen.records.iter().map(|record| record.bounds).enumerate().collect(),
        wires: screen.wires.iter().copied().enumerate().collect(),
    };
    let pages = sandbox.run("pdfinfo t.pdf | sed -n 's/^Pages: *//p'").trim().parse().unwrap();
    let svg = |page| sandbox.run(&format!("pdftocairo -svg -f {page} -l {page} t.pdf -"));
    let in_print = (1..=pages).map(|page| printed(&svg(page))).collect_vec();
    let printed_records = in_print.iter().flat_map(|sheet| &sheet.records).map(|it| it.0);
    assert!(printed_records.sorted().eq(0..screen.records.len()), "each record is printed once");

    let expected = step.movements().into_iter().sorted().collect_vec();
    for (medium, sheets) in [("on the screen", vec![on_screen]), ("in print", in_print)] {
        let wires = joined(&sheets, &screen).into_iter();
        assert!(wires.clone().flatten().all(|end| !end.is_empty()), "a loose end {medium}");
        let of_step = wires.filter(|[from, _]| from.starts_with(&format!("{} |", step.number)));
        assert_eq!(of_step.sorted().collect_vec(), expected, "{medium}");
    }
    pages
}

fn sum(counts: &[String]) -> String {
    counts.iter().map(|count| count.parse::<u64>().unwrap()).sum::<u64>().to_string()
}

/// A reducer that makes one result of each group.
fn each_group(groups: &Groups, result: impl Fn(&[String], &[String]) -> String) -> Vec<Made> {
    groups.iter().enumerate().map(|(at, (key, values))| (result(key, values), vec![at])).collect()
}

/// A sandbox with the files `a` and `b`, and their lines.
fn two_files(texts: [&str; 2]) -> (Sandbox, Vec<Vec<String>>) {
    let sandbox = Sandbox::with("a", texts[0]);
    sandbox.write("b", texts[1]);
    (sandbox, texts.map(lines_of).into())
}

const FISH: [&str; 2] = [
    "one fish two fish\nred fish blue fish\nblack fish blue fish\n",
    "old fish new fish\nthis one has a little star\n",
];

#[test]
#[ignore = "needs Chromium, on PATH or in CHROMIUM, and Poppler"]
fn word_count() {
    let (sandbox, splits) = two_files(FISH);
    let step = Step {
        number: 0,
        splits,
        map: &|_, line| line.split(' ').map(|word| record(&[word], 1)).collect(),
        combine: Some(sum),
        reduce: &|groups| each_group(groups, |key, counts| format!("{} {}", key[0], sum(counts))),
    };
    check(&sandbox, "wordcount a b --combiner", step);
}

#[test]
#[ignore = "needs Chromium, on PATH or in CHROMIUM, and Poppler"]
fn order_inversion() {
    let (sandbox, splits) = two_files(FISH);
    let map = |_, line: &str| {
        let pairs = line.split(' ').tuple_windows();
        pairs.flat_map(|(a, b)| [record(&[a, "*"], 1), record(&[a, b], 1)]).collect()
    };
    let reduce = |groups: &Groups| {
        let total = |at: usize| sum(&groups[at].1).parse::<f64>().unwrap();
        let (mut marginal, mut results) = (0, Vec::new());
        for (at, (key, _)) in groups.iter().enumerate() {
            if key[1] == "*" {
                marginal = at;
                continue;
            }
            let frequency = (total(at) / total(marginal) * 1e4).round() / 1e4;
            results.push((written(&(key.clone(), format!("{frequency:?}"))), vec![marginal, at]));
        }
        results
    };
    let step = Step { number: 0, splits, map: &map, combine: None, reduce: &reduce };
    let pages = check(&sandbox, "relfreq a b --method pairs --window 1 --forward", step);
    assert!(pages > 1, "some wires should cross the edge of a page");
}

#[test]
#[ignore = "needs Chromium, on PATH or in CHROMIUM, and Poppler"]
fn secondary_sort() {
    let (sandbox, splits) =
        two_files(["s1\t10\t3.5\ns1\t9\t2\ns2\t7\t1.5\n", "s2\t-3\t0.5\ns1\t100\t2\ns1\t2\t4\n"]);
    let map = |_, line: &str| {
        let (sensor, time, value) = line.split('→').collect_tuple().unwrap();
        vec![record(&[sensor, time], value)]
    };
    let reduce = |groups: &Groups| {
        each_group(groups, |key, values| format!("{} ({}, {})", key[0], key[1], values[0]))
    };
    let step = Step { number: 0, splits, map: &map, combine: None, reduce: &reduce };
    check(&sandbox, "secondary-sort a b", step);
}

#[test]
#[ignore = "needs Chromium, on PATH or in CHROMIUM, and Poppler"]
fn pagerank() {
    // The lecture's graph, and the ranks that it gives after one round.
    let links =
        BTreeMap::from([("1", "2 4"), ("2", "3 5"), ("3", "4"), ("4", "5"), ("5", "1 2 3")]);
    let ranks = ["0.06667", "0.1667", "0.1667", "0.3", "0.3"];
    let sandbox =
        Sandbox::with("g", links.iter().map(|(from, to)| format!("{from}: {to}\n")).join(""));
    let state =
        |page: &str, rank| format!("rank {rank}, links [{}]", links[page].replace(' ', ", "));
    let mut splits = vec![Vec::new(); 2];
    for page in links.keys() {
        splits[reducer_of(&[page.to_string()])].push(format!("{page} {}", state(page, "0.2")));
    }
    let map = |_, line: &str| {
        let (page, own) = line.split_once(' ').unwrap();
        let share = ["0.2", "0.1", "0.06667"][links[page].split(' ').count() - 1];
        let messages = links[page].split(' ').map(|to| record(&[to], format!("mass {share}")));
        [record(&[page], own)].into_iter().chain(messages).collect()
    };
    let reduce = |groups: &Groups| {
        each_group(groups, |key, _| {
            format!("{} {}", key[0], state(&key[0], ranks[key[0].parse::<usize>().unwrap() - 1]))
        })
    };
    let step = Step { number: 2, splits, map: &map, combine: None, reduce: &reduce };
    check(&sandbox, "pagerank g --simplified --iterations 1", step);
}

#[test]
#[ignore = "needs Chromium, on PATH or in CHROMIUM, and Poppler"]
fn join() {
    let (sandbox, splits) = two_files([
        "id,name\n1,Ann\n2,Bo\n3,Cy\n3,Di\n",
        "id,item\n3,ink\n1,pen\n4,hat\n1,cup\n3,map\n",
    ]);
    let map = |task: usize, line: &str| {
        let (id, cell) = line.split_once(',').unwrap();
        Vec::from_iter((id != "id").then(|| record(&[id, ["left", "right"][task]], cell)))
    };
    let reduce = |groups: &Groups| {
        let mut results = Vec::new();
        for ((left, (key, names)), (right, (other, items))) in
            groups.iter().enumerate().tuple_windows()
        {
            for (name, item) in names.iter().cartesian_product(items).filter(|_| key[0] == other[0])
            {
                results.push((format!("{} ({name}, {item})", key[0]), vec![left, right]));
            }
        }
        results
    };
    let step = Step { number: 0, splits, map: &map, combine: None, reduce: &reduce };
    check(&sandbox, "join a b --on id", step);
}
