//! A step's programs and its rules for the shuffle, in words.

use itertools::Itertools;

use crate::local::comparator::Comparator;
use crate::local::partitioner::Partitioner;
use crate::local::{Action, Settings};

/// One line of a step's description.
pub struct Rule {
    pub title: &'static str,
    pub words: String,
    /// A command or options, which follow the words.
    pub code: String,
}

pub fn of(settings: &Settings) -> Vec<Rule> {
    let mut rules = vec![program("Mapper", &settings.mapper)];
    if settings.reducers > 0 {
        if settings.combiner != Action::Identity {
            rules.push(program("Combiner", &settings.combiner));
        }
        rules.extend([partition(settings), sort(settings), program("Reducer", &settings.reducer)]);
    }
    rules
}

fn program(title: &'static str, action: &Action) -> Rule {
    let word = |word: &String| match word.is_empty() || word.contains([' ', '\t', '\'', '"']) {
        true => shlex::try_quote(word).map_or_else(|_| word.clone(), Into::into),
        false => word.clone(),
    };
    let (words, code) = match action {
        Action::Identity => ("There is none, so the records pass unchanged.", String::new()),
        Action::Aggregate => ("", "aggregate".into()),
        Action::Command(argv) => ("", argv.iter().map(word).join(" ")),
    };
    Rule { title, words: words.into(), code }
}

fn partition(settings: &Settings) -> Rule {
    let Settings { reducers, properties, wiring, .. } = settings;
    let given = properties.get("mapreduce.partition.keypartitioner.options");
    let leading = properties.get("num.key.fields.for.partition").filter(|count| *count != "0");
    let options = leading.map_or(given.unwrap_or_default().into(), |count| format!("-k1,{count}"));
    let to = |hashed: &str, meeting: &str| {
        format!("A record goes to reducer hash({hashed}) mod {reducers}, so {meeting} meet there.")
    };
    let count = options.strip_prefix("-k1,").and_then(|count| count.parse::<usize>().ok());
    let mut code = String::new();
    let words = match (&wiring.partitioner, count) {
        _ if *reducers == 1 => "There is one reducer, and it gets every record.".into(),
        (Partitioner::Fields(_), Some(1)) => {
            to("first field of the key", "all keys with the same first field")
        }
        (Partitioner::Fields(_), Some(count @ 2..)) => {
            to(&format!("first {count} fields of the key"), "all keys that start alike")
        }
        (Partitioner::Fields(_), _) => {
            code = options;
            to("a part of the key", "all keys that share this part") + " The part is"
        }
        _ => to("key", "all records with the same key"),
    };
    Rule { title: "Partition", words, code }
}

fn sort(settings: &Settings) -> Rule {
    let options = settings.properties.get("mapreduce.partition.keycomparator.options");
    let (words, code) = match settings.wiring.comparator {
        Comparator::Bytes => {
            ("Keys are sorted by their raw bytes. A key's values come in no promised order.", None)
        }
        Comparator::Offset => ("The keys are byte offsets, and are sorted as numbers.", None),
        Comparator::Fields(_) => ("Keys are sorted with the options", options),
    };
    Rule { title: "Sort", words: words.into(), code: code.unwrap_or_default().into() }
}
