//! A task as a struct with the pseudo-code's three hooks.

use anyhow::Result;

use super::{Key, Output, Split, Text, Values, mapper, reducer};

/// The INITIALIZE, MAP and CLOSE of the pseudo-code.
pub trait Mapper: Sized {
    /// The first line of `--help`.
    const ABOUT: &str;
    /// The command line: a `clap::Args` struct, or `()`.
    type Options: clap::Args;

    /// Runs once, before the first line.
    fn setup(options: Self::Options, split: &Split) -> Result<Self>;

    /// Runs for each line, as in [`each_line`](super::MapTask::each_line).
    fn map(&mut self, line: Text, out: &mut Output) -> Result<()>;

    /// Runs once, after the last line.
    fn close(self, _out: &mut Output) -> Result<()> {
        Ok(())
    }
}

/// The whole of a [`Mapper`]'s `main`.
pub fn map<M: Mapper>() {
    mapper(M::ABOUT, |options, task| {
        let mut hooks = M::setup(options, &task.split()?)?;
        task.each_line(|line, out| hooks.map(line, out))?;
        hooks.close(task.out())
    });
}

/// The INITIALIZE, REDUCE and CLOSE of the pseudo-code. A combiner is written the same way.
pub trait Reducer: Sized {
    /// The first line of `--help`.
    const ABOUT: &str;
    /// The command line: a `clap::Args` struct, or `()`.
    type Options: clap::Args;

    /// Runs once, before the first group.
    fn setup(options: Self::Options) -> Result<Self>;

    /// The order that the records must have. The library sorts them if the job does not.
    fn key(&self) -> Key {
        Key::fields(1)
    }

    /// Runs for each key, as in [`each_group`](super::ReduceTask::each_group).
    fn reduce(&mut self, key: Text, values: &mut Values, out: &mut Output) -> Result<()>;

    /// Runs once, after the last group. Hadoop drops the output of a reducer that had no groups.
    fn close(self, _out: &mut Output) -> Result<()> {
        Ok(())
    }
}

/// The whole of a [`Reducer`]'s `main`.
pub fn reduce<R: Reducer>() {
    reducer(R::ABOUT, |options, task| {
        let mut hooks = R::setup(options)?;
        task.each_group_by(hooks.key(), |key, values, out| hooks.reduce(key, values, out))?;
        hooks.close(task.out())
    });
}
