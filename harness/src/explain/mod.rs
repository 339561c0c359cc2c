//! What a run says about each rule: what the cases reached, what is to blame, and the matrices.

pub mod blame;
pub mod coverage;
pub mod diagnose;
pub mod holes;
pub mod verdict;

use self::blame::Group;
use self::coverage::Reached;
use crate::explain::diagnose::Diagnosis;
use crate::judge::Run;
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
