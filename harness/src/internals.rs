//! What our own binary, tests and benchmark need. It is not the API, and changes in any release.

pub use crate::cli::main;
pub use crate::explain::{Basis, Finding, Findings, coverage};
pub use crate::format::catalogue::CATALOGUE;
pub use crate::format::clips::{parse as parse_clips, with_changes};
pub use crate::format::lint_code::Code;
pub use crate::format::protocol::Hello;
pub use crate::format::trace::{Lines, Reader};
pub use crate::format::wire;
pub use crate::judge::compare::{Comparison, Shape, Signal};
pub use crate::judge::session::Session;
pub use crate::judge::{Check, Outcome, Run, Verdict};
pub use crate::subject::engine::serve::Server;
pub use crate::subject::engine::{
    EngineNode, EngineSimulation, Model, Performance, Skew, WorldOrGame,
};
pub use crate::subject::recorded::Recorded;
pub use crate::suite::{Assets, Options, Selection, Suite, output};
pub use crate::trials::{assert_agrees, trials_in};
pub use crate::words::Language;
