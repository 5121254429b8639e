//! `maxflow`.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use itertools::Itertools;

use super::resume::check_resumes;
use super::{Graph, HADOOP_WIRINGS, SMALL, TINY, WIRINGS, hundredths, run_with_log};
use crate::support::{Sandbox, shared};

const SOURCE: &str = "0";
const SINK: &str = "6";
const JOB: &str = "maxflow graph.tsv --node-names any --source 0 --sink 6";

type Capacities<'a> = BTreeMap<(&'a str, &'a str), u64>;

/// A random graph in which the terminals have so many edges that the cut lies between them.
fn network(seed: u64, nodes: usize, edges: usize) -> Graph {
    let mut graph = Graph::random(seed, nodes, edges);
    for (index, (from, to, weight)) in graph.0.iter_mut().enumerate().skip(1) {
        match index % 24 {
            0 => (*from, *weight) = (SOURCE.into(), 3 * *weight),
            1 => (*to, *weight) = (SINK.into(), 3 * *weight),
            _ => {}
        }
    }
    graph
}

fn capacities(graph: &Graph) -> Capacities<'_> {
    let edges = graph.0.iter().map(|(from, to, weight)| ((&**from, &**to), *weight));
    edges.into_grouping_map().sum().into_iter().collect()
}

/// Ford and Fulkerson's method. It returns the value, and the nodes that the source can still reach.
fn augment<'a>(capacities: &Capacities<'a>) -> (u64, BTreeSet<&'a str>) {
    let names = capacities.keys().flat_map(|&(a, b)| [a, b]).unique().collect_vec();
    let number: HashMap<_, _> = names.iter().copied().zip(0_usize..).collect();
    // Each arc is its end and its room, and stands beside its reverse.
    let (mut arcs, mut lists) = (Vec::new(), vec![Vec::new(); names.len()]);
    for (&(from, to), &capacity) in capacities {
        for (from, to, room) in [(from, to, capacity), (to, from, 0)] {
            lists[number[from]].push(arcs.len());
            arcs.push((number[to], room));
        }
    }
    let (source, sink, mut value) = (number[SOURCE], number[SINK], 0);
    loop {
        let (mut reached, mut entered_by, mut next) = (vec![source], vec![None; names.len()], 0);
        while let Some(&node) = reached.get(next).filter(|_| entered_by[sink].is_none()) {
            next += 1;
            for &arc in &lists[node] {
                let (end, room) = arcs[arc];
                if room > 0 && end != source && entered_by[end].is_none() {
                    entered_by[end] = Some(arc);
                    reached.push(end);
                }
            }
        }
        let path = std::iter::successors(entered_by[sink], |arc| entered_by[arcs[arc ^ 1].0]);
        let path = path.collect_vec();
        let Some(amount) = path.iter().map(|&arc| arcs[arc].1).min() else {
            return (value, reached.into_iter().map(|node| names[node]).collect());
        };
        for arc in path {
            arcs[arc].1 -= amount;
            arcs[arc ^ 1].1 += amount;
        }
        value += amount;
    }
}

/// Checks the result that `shown` asks for, and returns it.
fn check(graph: &Graph, shown: &str, options: &str) -> String {
    let command = format!("{JOB} {shown} {options}");
    let (printed, log) = run_with_log(&graph.sandbox(), &command);
    let capacities = capacities(graph);
    let (value, near) = augment(&capacities);
    assert!(log.ends_with(&format!("maximum flow: {}\n", hundredths(value))), "{value}: {log}");
    assert_eq!(log.contains("round-2"), options.contains("--task-memory"), "{log}");

    let amount = |text: &str| (text.parse::<f64>().unwrap() * 100.0).round() as u64;
    let fields = printed.lines().map(|line| line.split('\t').collect_tuple().unwrap());
    let lines = fields.map(|(from, to, number)| ((from, to), amount(number))).collect_vec();
    assert!(lines.is_sorted_by(|a, b| a.0 < b.0), "{command}");
    match shown {
        "--cut" => {
            let crosses = |(from, to)| near.contains(from) && !near.contains(to);
            let cut =
                capacities.into_iter().filter(|&(edge, capacity)| crosses(edge) && capacity > 0);
            assert!(lines.iter().copied().eq(cut), "{command}");
            assert_eq!(lines.iter().map(|line| line.1).sum::<u64>(), value, "{command}");
        }
        "--flows" => {
            assert!(lines.iter().all(|(edge, flow)| (1..=capacities[edge]).contains(flow)));
            let ends =
                lines.iter().flat_map(|&((a, b), flow)| [(a, -(flow as i64)), (b, flow as i64)]);
            let mut gains = ends.into_grouping_map().sum();
            gains.retain(|_, gain| *gain != 0);
            assert_eq!(
                gains,
                [(SOURCE, -(value as i64)), (SINK, value as i64)].into(),
                "{command}"
            );
        }
        _ => assert_eq!(lines, [((SOURCE, SINK), value)], "{command}"),
    }
    printed
}

#[test]
fn one_block_agrees_with_augmenting_paths_under_every_wiring() {
    for (seed, edges) in [(1, 150), (2, 300), (3, 500)] {
        let graph = network(seed, 60, edges);
        check(&graph, "", "");
        check(&graph, "--cut", "");
        assert!(WIRINGS.map(|wiring| check(&graph, "--flows", wiring)).iter().all_equal());
    }
}

#[test]
fn regions_give_the_value_and_the_nearest_cut() {
    check(&network(4, 30, 120), "", TINY);
    check(&network(5, 40, 200), "--cut", TINY);
    check(&network(6, 200, 900), "--cut", SMALL);
}

#[test]
fn regions_give_the_same_flows_under_every_wiring() {
    let (graph, wirings) = (network(7, 200, 900), [WIRINGS[0], "--reducers 3 --split-size 20000"]);
    let flows = wirings.map(|wiring| check(&graph, "--flows", &format!("{SMALL} {wiring}")));
    assert!(flows.iter().all_equal());
}

/// These edges, and so many others that the graph is several blocks under [`SMALL`].
fn with_ballast(edges: &str) -> Sandbox {
    let ballast = (0..200).step_by(2).map(|node| format!("{node} {} 1\n", node + 1));
    Sandbox::with("in.txt", format!("{edges}{}", { ballast }.join("")))
}

#[test]
fn capacities_of_any_length_are_exact_in_one_block_and_in_many() {
    let sandbox = with_ballast("s a 0.1\ns a 0.2\na t 1e30\ns b 1e25\nb t 3e-20\nt s 5\n");
    for memory in ["", SMALL] {
        let job = format!(
            "maxflow in.txt --node-names any --header no --source s --sink t --flows {memory}"
        );
        let (printed, log) = run_with_log(&sandbox, &job);
        let tiny = "0.00000000000000000003";
        assert_eq!(printed, format!("a\tt\t0.3\nb\tt\t{tiny}\ns\ta\t0.3\ns\tb\t{tiny}\n"));
        assert!(log.ends_with("maximum flow: 0.30000000000000000003\n"), "{log}");
        assert_eq!(log.contains("round-1"), memory == SMALL);
    }
}

#[test]
fn a_source_without_edges_sends_nothing_and_the_rounds_resume() {
    let sandbox = with_ballast("s s 4\nt 1 2\n");
    let job = "mrp maxflow in.txt --node-names any --header no --source s --sink t";
    assert_eq!(sandbox.run(job), "s\tt\t0\n");
    assert_eq!(sandbox.run(&format!("{job} {SMALL}")), "s\tt\t0\n");
    let job = "mrp maxflow in.txt --node-names any --header no --source t --sink 1";
    check_resumes(&sandbox, &format!("{job} {SMALL} --flows"), "local");
}

#[test]
fn a_dimacs_file_names_its_terminals_unless_options_do() {
    let sandbox = Sandbox::with("in.max", "c x\np max 3 2\nn 1 s\nn  3  t\na 1 2 5\na 2 3 4\n");
    assert_eq!(sandbox.run("mrp maxflow in.max"), "1\t3\t4\n");
    assert_eq!(sandbox.run("mrp maxflow - --sink 2 <in.max"), "1\t2\t5\n");
}

#[test]
fn wrong_terminals_and_capacities_are_refused() {
    let sandbox = with_ballast("");
    sandbox.write("negative.txt", "a b 1\nb c -2\n");
    sandbox.write("two.max", "p max 3 0\nn 1 s\nn 2 s\nn 3 t\n");
    sandbox.write("empty.txt", "");
    for (options, complaint) in [
        ("in.txt --source 1 --sink 1", "the source and the sink are both '1'"),
        ("in.txt --source 1", "give --sink NODE"),
        ("in.txt --source x --sink 1", "--source: the graph has no node 'x'"),
        ("in.txt --source 1 --sink 01 --task-memory 0.02", "--sink: the graph has no node '01'"),
        ("empty.txt --source 1 --sink 2", "--source: the graph has no node '1'"),
        ("negative.txt --source a --sink c", "-2 is negative"),
        ("two.max", "names both 1 and 2 as its source"),
        ("two.max --source 3", "the source and the sink are both '3'"),
    ] {
        let error = sandbox.error(&format!("mrp maxflow {options}"));
        assert!(error.contains(complaint), "{options}: {error}");
    }
    assert!(sandbox.leftovers().is_empty());
}

#[test]
#[ignore = "needs Java and Hadoop"]
fn hadoop_gives_the_same_flows_in_one_block_and_in_many() {
    let graph = network(8, 12, 50);
    assert_eq!(check(&graph, "--flows", HADOOP_WIRINGS[1]), check(&graph, "--flows", ""));
    let graph = network(9, 150, 200);
    let on_hadoop = check(&graph, "--flows", &format!("{SMALL} --engine hadoop --reducers 2"));
    assert!(on_hadoop == check(&graph, "--flows", SMALL));
}

#[test]
#[ignore = "needs ../shared"]
fn the_published_flows_come_out() {
    let rivals = "--source Eddard-Stark --sink Daenerys-Targaryen";
    for (file, options, value) in [
        ("maxflow/max_flow.dat", "", 13),
        ("maxflow/max_flow6.dat", "", 112),
        ("maxflow/ak-4102.max", "", 8207),
        ("maxflow/max_flow6.dat", SMALL, 112),
        ("maxflow/ak-4102.max", "--task-memory 4", 8207),
        ("asoiaf/asoiaf-book1-edges.csv", rivals, 58),
        ("asoiaf/asoiaf-all-edges.csv", rivals, 553),
    ] {
        let printed = Sandbox::new().run(&format!("mrp maxflow '{}' {options}", shared(file)));
        assert!(printed.ends_with(&format!("\t{value}\n")), "{file}: {printed}");
    }
}

#[test]
fn a_cost_is_no_capacity() {
    let sandbox = Sandbox::with("in.csv", "from,to,cost,capacity\na,b,1,5\nb,c,2,7\n");
    assert_eq!(sandbox.run("mrp maxflow in.csv --source a --sink c"), "a\tc\t5\n");
    sandbox.write("in.csv", "from,to,cost,seats\na,b,1,5\nb,c,2,7\n");
    assert!(sandbox.error("mrp maxflow in.csv --source a --sink c").contains("--weight"));
}
