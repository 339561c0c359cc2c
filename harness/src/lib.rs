//! A conformance harness for ports of the Metin2 40250 client's character motion.
//!
//! A [`Suite`](suite::Suite) holds cases and goldens. A [`Check`](judge::Check) runs them on a
//! [`Subject`](subject::Subject) and compares the traces. A Rust port implements `Subject` and calls [`test_port`].
//! docs/architecture.md has the map.

pub mod cli;
pub mod client;
mod error;
pub mod explain;
pub mod format;
pub mod gate;
pub mod hunt;
pub mod judge;
pub mod report;
pub mod subject;
pub mod suite;
pub mod trials;
pub mod words;

pub use m2parity_engine as engine;

pub use self::error::{Error, Kind, Result};
pub use self::format::trace;
pub use self::trials::test_port;

/// How closely a port has to agree.
pub mod compare {
    pub use crate::format::profile::{Profile, Strictness};
}

/// The contracts of rollback and multiplayer (docs/multiplayer.md).
pub mod sync {
    pub use crate::subject::{replication, simulation};
}
