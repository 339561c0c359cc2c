//! Tools for a user's own client: its faults, its races, its clips, and a suite made from it.

pub mod clips;
pub mod lint;
pub mod show;
pub mod tour;
