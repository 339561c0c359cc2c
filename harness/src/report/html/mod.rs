//! One self-contained page: the findings and the matrices, down to a case's timeline and map.
//!
//! The templates write the report. Each timeline is packed apart, and the script unpacks and draws
//! it on demand.

mod bands;
mod causes;
mod column;
mod differences;
mod identities;
mod lanes;
mod packed;
mod page;
mod timeline;
mod track;
mod viewing;

pub use self::packed::Timelines;
pub use self::page::{report, view};
pub use self::viewing::run_alone;
