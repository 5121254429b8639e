//! The local engine: runs any Hadoop Streaming job on this machine's cores, and writes the part
//! files that Hadoop's local mode would. It knows nothing of any particular job.
//!
//! | Stage | Modules |
//! | --- | --- |
//! | What to run | [`arguments`], [`properties`], [`settings`], [`wiring`], [`workspace`] |
//! | A mapper's input | [`inputs`], [`input_format`], [`splits`], [`feed`], [`lines`], [`records`] |
//! | Child processes | [`child`], [`environment`], [`supervisor`], [`guardian`], [`console`] |
//! | From lines to sorted records | [`cut`], [`partitioner`], [`comparator`], [`shuffle`] |
//! | Tasks and their results | [`job`], [`tasks`], [`output`], [`counters`] |

mod aggregate;
pub mod arguments;
mod bzip2_split;
pub mod child;
mod combiner;
pub mod comparator;
pub mod compression;
pub mod console;
pub mod counters;
pub mod cut;
pub mod environment;
mod failure;
pub mod feed;
pub mod guardian;
pub mod input_format;
pub mod inputs;
pub mod job;
pub mod key_fields;
pub mod lines;
pub mod output;
pub mod partitioner;
mod pipes;
pub mod properties;
pub mod records;
pub mod settings;
pub mod shuffle;
pub mod splits;
mod stamp;
pub mod supervisor;
pub mod tasks;
pub mod wiring;
pub mod workspace;

pub use compression::{is_compressed, needs_unpacking, open, refuse_packed};
pub use counters::Counters;
pub use failure::{TaskFailure, exit_code};
pub use inputs::is_hidden;
pub use job::{Phase, StreamReport, run};
pub use properties::Properties;
pub use settings::{Action, Settings};
pub use stamp::{Stamp, is_stream};
pub use supervisor::hangup_would_kill;
pub use workspace::private_folder;
