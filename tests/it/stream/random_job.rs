//! Random data and flags for the differential test.
//!
//! Hadoop leaves the order of values open, so a value is always `=` and digits, and no program
//! depends on their order. It also leaves ties between different keys open, so a comparator's
//! ranges always exist and its last range is the whole key.

use std::io::Write;

use bstr::ByteSlice;
use fastrand::Rng;

use super::{COMPARATOR, PARTITIONER, Sandbox};

const WORDS: [&[u8]; 16] = [
    b"",
    b"a",
    b"b",
    b"ab",
    b"a b",
    b"A",
    b"a\x01",
    b"\0",
    b"x;y",
    "é".as_bytes(),
    "😀".as_bytes(),
    b"\xFF",
    b"\xED\xA0\x80",
    b"\xE2\x82",
    b"a-rather-long-shared-prefix-1",
    b"a-rather-long-shared-prefix-2",
];
const NUMBERS: [&str; 18] = [
    "0",
    "-0",
    "0.0",
    "1",
    "7",
    "7.0",
    "7.50",
    "10",
    "-3",
    "-3.25",
    "-12",
    "0.5",
    ".25",
    "100",
    "099",
    "1e6",
    "9.5e-7",
    "123456789012345678901234567890",
];
const AGGREGATES: [&str; 8] = [
    "LongValueSum",
    "LongValueMax",
    "LongValueMin",
    "DoubleValueSum",
    "StringValueMax",
    "StringValueMin",
    "UniqValueCount",
    "ValueHistogram",
];

struct Job {
    random: Rng,
    generic: Vec<String>,
    options: Vec<String>,
    key_fields: usize,
    separator: &'static str,
}

/// Writes the job's input to the subfolder `name`, and returns its arguments.
pub fn random_job(seed: u64, sandbox: &Sandbox, name: &str) -> Vec<String> {
    let mut random = Rng::with_seed(seed);
    let key_fields = random.usize(1..4);
    let mut job =
        Job { random, generic: Vec::new(), options: Vec::new(), key_fields, separator: "\t" };
    let line = match seed % 13 {
        0 => job.aggregate(),
        1 => job.map_only(),
        2 => job.input_format(),
        3..=5 => job.compared(),
        6 => job.combined(),
        7 => job.delimited(),
        8 => job.enclosed(),
        _ => job.shuffled(),
    };
    job.inputs(sandbox, name, line);
    job.outputs(name);
    [job.generic, job.options].concat()
}

type MakeLine = fn(&mut Job) -> Vec<u8>;

impl Job {
    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.random.usize(..choices.len())]
    }

    fn one_in(&mut self, count: u32) -> bool {
        self.random.u32(..count) == 0
    }

    fn define(&mut self, name: &str, value: impl std::fmt::Display) {
        self.generic.extend(["-D".into(), format!("{name}={value}")]);
    }

    fn option(&mut self, name: &str, value: impl ToString) {
        self.options.extend([name.into(), value.to_string()]);
    }

    fn maybe_define(&mut self, name: &str, values: &[&str]) {
        if self.one_in(4) {
            let value = self.pick(values);
            self.define(name, value);
        }
    }

    fn choose(&mut self, option: &str, values: &[&str]) {
        let value = self.pick(values);
        if !value.is_empty() {
            self.option(option, value);
        }
    }

    fn aggregate(&mut self) -> MakeLine {
        self.option("-mapper", "cat");
        self.option("-reducer", "aggregate");
        self.choose("-numReduceTasks", &["1", "3"]);
        |job| {
            let (kind, id) = (job.pick(&AGGREGATES), job.pick(&["a", "b:c", "é", ""]));
            let value = match kind {
                "DoubleValueSum" => job.pick(&["0.25", "-1.5", "1e7", "3", " 2d", "0.0009765625"]),
                _ => job.pick(&["1", "-5", "+20", "300", "4000000000"]),
            };
            format!("{kind}:{id}\t{value}").into()
        }
    }

    fn map_only(&mut self) -> MakeLine {
        self.cut_keys(&["\t", ",", "::"]);
        self.maybe_define("stream.map.input.ignoreKey", &["false"]);
        self.maybe_define("stream.map.output", &["keyonlytext"]);
        let place = "sh -c 'echo $mapreduce_task_partition $map_input_start $mapreduce_map_input_length $mapreduce_map_input_file; cat'";
        self.choose("-mapper", &["cat", "wc -l", r"tr ; \r", place, ""]);
        self.option("-numReduceTasks", 0);
        Job::ragged_line
    }

    fn input_format(&mut self) -> MakeLine {
        if self.one_in(2) {
            self.key_fields = 1;
            self.option("-inputformat", "org.apache.hadoop.mapred.KeyValueTextInputFormat");
            self.maybe_define("stream.map.input.field.separator", &["\t\t"]);
            self.choose("-mapper", &["cat", "org.apache.hadoop.mapred.lib.IdentityMapper"]);
            self.choose("-reducer", &["cat", "cat", "NONE"]);
        } else {
            self.option("-inputformat", "org.apache.hadoop.mapred.lib.NLineInputFormat");
            let lines = self.random.usize(8..30);
            self.define("mapreduce.input.lineinputformat.linespermap", lines);
            self.choose("-mapper", &["cat", "cut -f 2-", "wc -l"]);
            self.option("-reducer", "NONE");
        }
        self.choose("-numReduceTasks", &["1", "2"]);
        Job::ragged_line
    }

    /// Each task shows its first file and what it read, with the offsets unless they are ignored.
    fn show_splits(&mut self) {
        self.maybe_define("stream.map.input.ignoreKey", &["true", "false"]);
        self.option("-mapper", "sh -c 'echo $map_input_start $mapreduce_map_input_file; cat'");
        self.option("-reducer", "NONE");
    }

    fn combined(&mut self) -> MakeLine {
        self.option("-inputformat", "org.apache.hadoop.mapred.lib.CombineTextInputFormat");
        self.show_splits();
        if self.one_in(3) {
            self.limit_lines();
        } else {
            let size = self.random.usize(60..1500);
            self.define("mapreduce.input.fileinputformat.split.maxsize", size);
        }
        Job::ragged_line
    }

    fn delimited(&mut self) -> MakeLine {
        let delimiter = self.pick(&["=", "\t=", "a-rather", "é", "never"]);
        self.define("textinputformat.record.delimiter", delimiter);
        self.show_splits();
        if self.one_in(3) {
            self.limit_lines();
        }
        Job::ragged_line
    }

    /// Files stay whole, since Hadoop takes the rest of a long line at a split's end for a record.
    fn limit_lines(&mut self) {
        let limit = self.random.usize(2..40);
        self.define("mapred.linerecordreader.maxlength", limit);
        self.define("mapreduce.input.fileinputformat.split.minsize", 1 << 20);
    }

    fn enclosed(&mut self) -> MakeLine {
        // Under `RunJobs`, Hadoop would seek a short name in that class's own package.
        self.option(
            "-inputreader",
            "org.apache.hadoop.streaming.StreamXmlRecordReader,begin=<n>,end=</n>",
        );
        self.choose("-inputformat", &["", "", "org.apache.hadoop.streaming.StreamInputFormat"]);
        self.show_splits();
        |job| {
            let pieces = ["<n>", "</n>", "<n>a</n>", "<no/>", " é\t", "text"];
            (0..3).flat_map(|_| job.pick(&pieces).bytes()).collect()
        }
    }

    fn compared(&mut self) -> MakeLine {
        self.cut_keys(&["\t", "\t", ","]);
        self.generic.extend(["-D".into(), COMPARATOR.into()]);
        let mut options = self.pick(&["", "", "-n ", "-r ", "-nr ", "-rn "]).to_string();
        for _ in 0..self.random.usize(1..3) {
            let field = self.random.usize(1..=self.key_fields);
            // Odd fields hold numbers, and even ones words.
            let flags = if field % 2 == 1 { self.pick(&["", "n", "r", "nr", "rn"]) } else { "r" };
            options += &format!("-k{}{field},{field}{flags} ", self.pick(&["", " "]));
        }
        let name = self.pick(&[
            "mapreduce.partition.keycomparator.options",
            "mapred.text.key.comparator.options",
        ]);
        self.define(name, options + "-k1r");
        self.option("-mapper", "cat");
        self.reduce();
        |job| {
            let field = |job: &mut Job, number: usize| match number % 2 {
                1 => job.pick(&NUMBERS).as_bytes(),
                _ => job.pick(&WORDS[1..]),
            };
            let fields = (1..=job.key_fields).map(|number| field(job, number)).collect();
            job.with_value(fields)
        }
    }

    fn shuffled(&mut self) -> MakeLine {
        self.cut_keys(&["\t", "\t", ",", "::"]);
        let counting =
            "sh -c 'echo reporter:counter:g,maps,1 >&2; echo reporter:counter:g,bad,1.5 >&2; cat'";
        self.reduce();
        // A combiner would lengthen the key of a short line, which leaves the order open.
        if self.options.iter().any(|option| option == "-combiner") {
            self.choose("-mapper", &["cat", counting]);
            return |job| job.line(job.key_fields);
        }
        self.choose("-mapper", &["cat", "cat", r"tr ; \r", counting]);
        Job::ragged_line
    }

    fn cut_keys(&mut self, separators: &[&'static str]) {
        self.separator = self.pick(separators);
        self.define("stream.num.map.output.key.fields", self.key_fields);
        self.define("stream.map.output.field.separator", self.separator);
        let name = self
            .pick(&["mapreduce.map.output.key.field.separator", "map.output.key.field.separator"]);
        self.define(name, self.separator);
    }

    fn reduce(&mut self) {
        if self.one_in(3) {
            self.option("-combiner", "cat");
            self.define("stream.num.reduce.output.key.fields", self.key_fields);
            self.define("stream.reduce.input.field.separator", self.separator);
            self.define("stream.reduce.output.field.separator", self.separator);
            self.option("-reducer", "cat");
        } else {
            self.maybe_define("stream.num.reduce.output.key.fields", &["0", "2", "3"]);
            self.maybe_define("stream.reduce.input.field.separator", &["@", ","]);
            self.maybe_define("stream.reduce.output.field.separator", &["@", ",", "a-"]);
            let counting = "sh -c 'echo reporter:counter:g,reduces,+2 >&2; sed s/=.*// | uniq -c'";
            let reducer = self.pick(&["cat", "cat", "wc -l", counting, ""]);
            if !reducer.is_empty() {
                self.option("-reducer", reducer);
                self.maybe_define("stream.reduce.output", &["keyonlytext"]);
                self.maybe_define("stream.reduce.input", &["keyonlytext"]);
            }
        }
        let reducers = self.random.u32(1..6);
        match self.random.u32(..3) {
            0 => self.option("-numReduceTasks", reducers),
            1 => self.define("mapreduce.job.reduces", reducers),
            _ => self.define("mapred.reduce.tasks", reducers),
        }
        if self.one_in(3) {
            return;
        }
        self.option("-partitioner", PARTITIONER);
        let ranges = [
            "-k1,1",
            "-k2,2",
            "-k1,2",
            "-k2",
            "-k1.2,1.3",
            "-k2.2,3.1",
            "-k3,3 -k1,1",
            "-k1.3",
            "-k2,1",
            "-n",
            "",
        ];
        let ranges = self.pick(&ranges);
        self.define("mapreduce.partition.keypartitioner.options", ranges);
        self.maybe_define("num.key.fields.for.partition", &["0", "1", "2"]);
    }

    fn with_value(&mut self, fields: Vec<&[u8]>) -> Vec<u8> {
        let mut line = fields.join(self.separator.as_bytes());
        if fields.len() == self.key_fields && !self.one_in(5) {
            line.extend(format!("{}={}", self.separator, self.random.u8(..)).bytes());
        }
        line
    }

    fn ragged_line(&mut self) -> Vec<u8> {
        let count =
            if self.one_in(4) { self.random.usize(..=self.key_fields) } else { self.key_fields };
        self.line(count)
    }

    fn line(&mut self, count: usize) -> Vec<u8> {
        let fields = (0..count).map(|_| self.pick(&WORDS)).collect();
        self.with_value(fields)
    }

    fn inputs(&mut self, sandbox: &Sandbox, name: &str, line: MakeLine) {
        let has = |word| self.options.iter().chain(&self.generic).any(|it| it.contains(word));
        let suffixes: &[&str] = match () {
            () if has("NLine") || has("Xml") => &["txt"],
            // With a delimiter, we keep a bzip2 file in one split.
            () if has("delimiter") => &["txt", "txt", "gz"],
            () => &["txt", "txt", "txt", "gz", "bz2", "deflate"],
        };
        let (mut paths, mut total) = (Vec::new(), 0);
        for number in 0..self.random.usize(1..4) {
            let mut text = if self.one_in(6) { "\u{FEFF}".into() } else { Vec::new() };
            let ends = self.pick(&[&["\n"][..], &["\n"], &["\r\n"], &["\n", "\r", "\r\n"]]);
            for _ in 0..self.pick(&[0, 1, 10, 60, 60]) {
                text.extend(line(self));
                text.extend(self.pick(ends).bytes());
            }
            if self.one_in(4) {
                text.truncate(text.trim_end_with(|c| c == '\n' || c == '\r').len());
            }
            let suffix = self.pick(suffixes);
            paths.push(format!("{name}/in/{number}.{suffix}"));
            // Several members give a small bzip2 file several blocks.
            let has_members = suffix != "deflate" && !text.is_empty();
            let members = if has_members {
                text.chunks(self.random.usize(100..900)).collect()
            } else {
                vec![&text[..]]
            };
            let bytes =
                Vec::from_iter(members.iter().flat_map(|member| compressed(member, suffix)));
            total += bytes.len();
            sandbox.write(&paths[number], bytes);
        }
        if self.one_in(2) {
            let size = total / self.random.usize(2..5) + self.random.usize(1..9);
            self.define("fs.local.block.size", size);
        }
        self.maybe_define("mapreduce.job.maps", &["3"]);
        self.maybe_define("mapred.min.split.size", &["150"]);
        // Hadoop lists a folder in no fixed order, which would number the maps differently.
        let has_reducers = !self.options.iter().any(|option| option == "NONE" || option == "0");
        sandbox.write(&format!("{name}/in/_hidden"), "unseen\n");
        match self.random.u32(..4) {
            0 if has_reducers => self.option("-input", format!("{name}/in")),
            1 => self.option("-input", format!("{name}/i?/{{[0-1]*,2.*,_*}}")),
            2 => self.option("-input", paths.join(",")),
            _ => paths.iter().for_each(|path| self.option("-input", path)),
        }
    }

    fn outputs(&mut self, name: &str) {
        self.option("-output", format!("{name}/out"));
        self.maybe_define("mapreduce.output.textoutputformat.separator", &[",", " => "]);
        if self.one_in(8) {
            self.options.push("-lazyOutput".into());
        }
        if self.one_in(8) {
            self.define("mapred.output.compress", true);
            let codec = self.pick(&["GzipCodec", "BZip2Codec", "DefaultCodec"]);
            self.define(
                "mapred.output.compression.codec",
                format!("org.apache.hadoop.io.compress.{codec}"),
            );
        }
    }
}

pub fn compressed(text: &[u8], suffix: &str) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder: Box<dyn Write> = match suffix {
        "gz" => Box::new(flate2::write::GzEncoder::new(&mut bytes, Default::default())),
        "bz2" => Box::new(bzip2::write::BzEncoder::new(&mut bytes, Default::default())),
        "deflate" => Box::new(flate2::write::ZlibEncoder::new(&mut bytes, Default::default())),
        _ => Box::new(&mut bytes),
    };
    encoder.write_all(text).unwrap();
    drop(encoder);
    bytes
}
