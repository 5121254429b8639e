//! Secondary sort against a plain reference, on every engine.

use itertools::{Itertools, iproduct};

use crate::support::{ENGINES, Sandbox, shared};

const METHODS: [&str; 2] = ["value-to-key", "buffered"];

/// Lines of readings with many ties, and the same lines in the order that the job promises.
fn sample() -> (String, String) {
    let mut random = fastrand::Rng::with_seed(13);
    let keys = ["resume", "résumé", "Resume", "a b", "ab", "a", "Дом", "offsets"];
    let mut reading = || {
        let (key, quarters) = (keys[random.usize(..keys.len())], random.i64(-60..460));
        let number = quarters as f64 / 4.0;
        let offset = jiff::tz::offset(random.i8(-3..3));
        let instant = jiff::Timestamp::from_second(900 * quarters).unwrap();
        let (is_respelled, time) = match random.usize(..4) {
            _ if key == "offsets" => (true, instant.display_with_offset(offset).to_string()),
            0 => (true, format!("{number:e}")),
            _ => (number < 0.0, number.to_string()),
        };
        (key, quarters, is_respelled, time, format!("v {}", random.u32(..12)))
    };
    let readings = (0..3000).map(|_| reading()).collect_vec();
    let line = |(key, _, _, time, value): &(_, _, _, _, _)| format!("{key}\t{time}\t{value}\n");
    (readings.iter().map(line).collect(), readings.iter().sorted().map(line).collect())
}

fn check_methods(engine: &str) {
    let (table, expected) = sample();
    let sandbox =
        Sandbox::with("in.csv", format!("sensor,when,reading\n{}", table.replace('\t', ",")));
    for (method, reducers) in iproduct!(METHODS, [1, 3]) {
        let command = format!(
            "mrp secondary-sort in.csv --time when --engine {engine} --method {method} --reducers {reducers} --split-size 20000"
        );
        assert!(sandbox.run(&command) == expected, "{command}");
    }
}

#[test]
fn both_methods_give_the_reference() {
    ENGINES.into_iter().for_each(check_methods);
}

#[test]
#[ignore = "needs Java and Hadoop"]
fn both_methods_give_the_reference_on_hadoop() {
    check_methods("hadoop");
}

#[test]
#[ignore = "needs the en_US.UTF-8 locale"]
fn a_bare_pipe_is_right_in_a_locale() {
    let (table, expected) = sample();
    let sandbox = Sandbox::with("in.tsv", table);
    for method in METHODS {
        let pipe = format!("secsort_map <in.tsv | sort | secsort_reduce --method {method}");
        assert!(sandbox.run(&format!("export LC_ALL=en_US.UTF-8; {pipe}")) == expected, "{method}");
    }
}

#[test]
#[ignore = "needs Java and Hadoop"]
fn the_plain_hadoop_command_is_right() {
    let (table, expected) = sample();
    for method in METHODS {
        let printed = Sandbox::with("in.tsv", &table).run(&format!(
            r#"hadoop jar "$HADOOP_STREAMING_JAR" -input in.tsv -output out -mapper secsort_map \
               -reducer 'secsort_reduce --method {method}' >&2 && cat out/part-*"#
        ));
        assert!(printed == expected, "{method}");
    }
}

/// The job's order of `times`, which are those of one sensor.
fn command_for(times: &[&str], options: &str) -> String {
    format!(
        "printf 's\\t%s\\t1\\n' '{}' | mrp secondary-sort - {options} | cut -f2",
        times.join("' '")
    )
}

#[test]
fn times_go_by_their_meaning_and_come_back_as_given() {
    let cases = [
        (&["-10", "-9.5", "-9", "0", "007", "9", "1e1", "10.50"][..], ""),
        (&["02/01/2024", "13/01/2024", "01/02/2024"], ""),
        (&["01/02/2024", "01/13/2024", "02/01/2024"], ""),
        (&["02/01/2024", "01/02/2024"], "--date-order dmy"),
        (&["01.02.2024", "01.13.2024", "02.01.2024"], ""),
        (&["31122023", "13012024", "01022024"], "--time-format %d%m%Y"),
        (&["12:30 AM", "9:05", "1:00 PM"], ""),
        (
            &["2024-01-01T10:00+02:00", "2024-01-01 04:00", "2024-01-01T09:30Z"],
            "--time-zone -05:00",
        ),
    ];
    for (times, options) in cases {
        let reversed = times.iter().rev().copied().collect_vec();
        assert_eq!(
            Sandbox::new().run(&command_for(&reversed, options)).lines().collect_vec(),
            times
        );
    }
}

#[test]
fn times_without_an_order_get_a_message() {
    let cases = [
        (["01/02/2024", "02/01/2024"], "--date-order"),
        (["13/01/2024", "01/13/2024"], "--date-order"),
        (["2024-01-01T10:00Z", "2024-01-01T09:00"], "--time-zone"),
        (["2024-01-01", "20240102"], "do not mix"),
    ];
    for ((times, message), method) in iproduct!(cases, METHODS) {
        let error = Sandbox::new().error(&command_for(&times, &format!("--method {method}")));
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn the_date_that_shows_the_order_may_come_late() {
    let early = "s,01/02/2024,a\n".repeat(20_000);
    let sandbox = Sandbox::with("in.csv", format!("{early}s,02/01/2024,b\ns,13/01/2024,c\n"));
    assert_eq!(sandbox.run("mrp secondary-sort in.csv | cut -f3 | uniq"), "b\nc\na\n");
}

#[test]
fn a_row_with_a_missing_cell_is_left_out_and_counted() {
    let sandbox = Sandbox::with("in.csv", "k,t,v\na,0,x\na,,y\na,3,\n,4,z\na,NA,1\na,5,0.0\n");
    assert_eq!(
        sandbox.run("mrp secondary-sort in.csv --missing NA,0 2>summary"),
        "\t4\tz\na\t0\tx\na\t3\t\n"
    );
    assert!(sandbox.run("cat summary").contains("rows with a missing value: 3"));
}

/// As a task, under a limit on its address space that the readings would pass twice over.
#[test]
#[cfg(target_os = "linux")]
fn the_value_to_key_reducer_holds_no_readings() {
    let reduce = |method| {
        format!(
            "yes $'s\\ta1\\t{}' | head -n 100000 | (ulimit -v 50000; mapreduce_task_id=1 \
             stream_num_map_output_key_fields=3 secsort_reduce --method {method}) | wc -l; exit ${{PIPESTATUS[2]}}",
            "x".repeat(1000)
        )
    };
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.run(&reduce("value-to-key")).trim(), "100000");
    sandbox.shell(&format!("ulimit -c 0; {}", reduce("buffered"))).assert().failure();
}

#[test]
#[ignore = "needs ../shared"]
fn real_tables_come_back_in_the_order_in_which_they_were_recorded() {
    let cases = [
        (
            "air-quality/AirQualityUCI.csv",
            "--no-key --time Date,Time --value T",
            r#"-F';' '$1 { print "all\t" $1 " " $2 "\t" $13 }'"#,
        ),
        (
            "sensor-network/data.csv",
            "--key mote_id --time reading --value humidity",
            r#"-F, '{ print $2 "\t" $1 "\t" $4 }'"#,
        ),
    ];
    for (name, options, recorded) in cases {
        let (file, sandbox) = (shared(name), Sandbox::new());
        let shuffled = format!("{{ head -n 1 '{file}'; tail -n +2 '{file}' | sort -r; }}");
        let printed = sandbox
            .run(&format!("{shuffled} | mrp secondary-sort - {options} --split-size 100000"));
        assert!(printed.lines().count() > 9000);
        assert!(printed == sandbox.run(&format!("tail -n +2 '{file}' | awk {recorded}")), "{name}");
    }
}
