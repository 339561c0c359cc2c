//! A conformance harness for ports of the Metin2 40250 client's character motion.
//!
//! Most ports use the `m2parity` command. A Rust port can instead implement
//! [`Subject`](subject::Subject) and call [`test_port`], which makes each case a `cargo test` test.
//! docs/ports.md shows how, and docs/architecture.md has the map of the code.

#![warn(missing_docs)]

// The layers, each of which uses only those before it. Those that export nothing but
// `internals` need not document every field.
#[allow(missing_docs)]
mod words;

mod error;

mod format;

#[allow(missing_docs)]
mod suite;

pub mod subject;

#[allow(missing_docs)]
mod judge;

#[allow(missing_docs)]
mod explain;

mod client;
mod gate;
mod hunt;

mod report;

mod cli;
#[doc(hidden)]
pub mod internals;
mod trials;

pub use m2parity_engine as engine;
pub use m2parity_replication as replication;

pub use self::error::{Error, Kind, Result};
pub use self::trials::test_port;

/// A case, as a [`Job`](subject::Job) holds it (docs/formats.md).
pub mod case {
    pub use crate::format::case::{Case, CaseFile, Character, Entrance, Step};
}

/// What a subject did in each tick (docs/formats.md).
pub mod trace {
    pub use crate::format::trace::{Recorder, Trace};
}

/// How closely a port has to agree.
pub mod compare {
    pub use crate::format::profile::{Profile, Strictness, Tolerances};
}

/// The contracts of rollback and multiplayer (docs/multiplayer.md).
pub mod sync {
    pub use crate::subject::{replication, simulation};

    /// What a multiplayer case asks of its nodes.
    pub mod scenario {
        pub use crate::format::case::scenario::Command;
    }
}
