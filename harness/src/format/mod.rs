//! The files and messages that we read and write: data and its readers, with no behaviour.

pub mod baseline;
pub mod case;
pub mod catalogue;
pub mod clips;
pub mod comments;
pub mod config;
pub mod export;
pub mod files;
pub mod greeting;
pub mod json;
pub mod lack;
pub mod limits;
pub mod lint_code;
pub mod manifest;
pub mod manual;
pub mod profile;
pub mod protocol;
pub mod schema;
pub mod status;
pub mod trace;
pub mod wire;
pub mod yaml;
