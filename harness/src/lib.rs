//! A conformance harness for ports of the Metin2 40250 client's character motion.
//!
//! A [`Suite`](suite::Suite) holds cases and goldens. A [`Check`](check::Check) runs them on a
//! [`Subject`](subject::Subject) and compares the traces. A Rust port implements `Subject` and calls [`test_port`].
//! docs/architecture.md has the map.

pub mod audit;
pub mod capture;
pub mod case;
pub mod check;
pub mod cli;
pub mod clips;
pub mod compare;
pub mod config;
pub mod diagnose;
mod error;
pub mod expect;
pub mod files;
pub mod gate;
pub mod html;
pub mod hunt;
pub mod init;
pub mod json;
pub mod limits;
pub mod lint;
pub mod report;
pub mod schema;
pub mod show;
pub mod subject;
pub mod suite;
pub mod sync;
pub mod tour;
pub mod trace;
pub mod yaml;

pub use m2parity_engine as engine;

pub use self::check::trials::test_port;
pub use self::error::{Error, Kind, Result};
