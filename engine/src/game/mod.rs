//! The game level.

mod roster;

pub use self::roster::Roster;
