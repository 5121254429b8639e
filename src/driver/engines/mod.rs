//! The three engines.

mod hadoop;
mod local;
mod pipe;

use super::engine::Engine;
use super::options::EngineName;

pub fn named(name: EngineName) -> &'static dyn Engine {
    match name {
        EngineName::Local => &local::Local,
        EngineName::Pipe => &pipe::Pipe,
        EngineName::Hadoop => &hadoop::Hadoop,
    }
}
