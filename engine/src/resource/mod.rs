//! The client's resources, read as the client reads them (docs/resources.md).

pub mod gr2;
pub mod script;
