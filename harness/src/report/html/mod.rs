//! One self-contained page: the matrices, down to a case, down to its timeline.
//!
//! The template writes the matrices.
//! Each timeline is packed apart, and the script unpacks and draws it on demand.

mod bands;
mod cast;
mod column;
mod differing;
mod page;
mod timeline;
mod track;
mod viewing;

pub use self::page::{report, view};
pub use self::viewing::Viewing;
