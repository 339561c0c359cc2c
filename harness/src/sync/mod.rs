//! Rollback and multiplayer: two optional capabilities of a subject, and the checks on them (docs/multiplayer.md).
//!
//! All of it is our own specification. The client has no goldens for it.

mod claims;
mod engine_nodes;
mod engine_simulation;
mod network;
pub mod replication;
pub mod rollback;
pub mod scenario;
mod session;
pub mod simulation;
mod validate;

pub use self::engine_nodes::EngineNode;
pub use self::engine_simulation::EngineSimulation;
pub use self::session::{Answered, Session};
