//! What a run says about each rule: what the cases reached, what is to blame, and the matrices.

pub mod blame;
pub mod catalogue;
pub mod coverage;
pub mod holes;
pub mod matrix;
pub mod verdict;
mod words;

use self::blame::Group;
use self::coverage::Reached;
use crate::check::Run;
use crate::diagnose::Diagnosis;
use crate::suite::Suite;

/// The causes of a run's failures.
#[derive(Default)]
pub struct Findings {
    pub diagnosis: Diagnosis,
    /// Every failure is in one group. The largest comes first.
    pub groups: Vec<Group>,
    /// What each outcome's case reached on the engine.
    pub reached: Vec<Reached>,
}

impl Findings {
    pub fn of(run: &Run, suite: &Suite) -> Self {
        let (diagnosis, reached) = (Diagnosis::of(run, suite), coverage::measure(run, suite));
        Self {
            groups: blame::groups(run, &reached, &diagnosis),
            diagnosis,
            reached,
        }
    }
}
