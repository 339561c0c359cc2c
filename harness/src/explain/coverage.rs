//! Which branches of which rules a case really reaches, as the engine reports them.

use std::sync::Arc;

use m2parity_engine::resource::Pack;
use m2parity_engine::{Branch, Branches, Mistakes, Observer};
use rayon::prelude::*;

use super::Findings;
use crate::Result;
use crate::format::case::CaseFile;
use crate::judge::{Outcome, Run};
use crate::subject::engine::Performance;
use crate::suite::Suite;

struct Collector(Branches);

impl Observer for Collector {
    #[inline]
    fn rule(&mut self, _: Option<&str>, branch: Branch) {
        self.0.insert(branch);
    }

    fn loaded_by(&mut self, _: Option<&str>, branches: &Branches) {
        self.0.insert_all(branches);
    }
}

/// Every branch that a case reaches.
pub fn reached_by(case: &CaseFile, pack: Arc<Pack>, mistakes: Mistakes) -> Result<Branches> {
    let mut performance = Performance::new(case, pack, mistakes);
    let mut collector = Collector(Branches::NONE);
    while performance.tick(&mut collector)? {}
    Ok(collector.0)
}

/// For each outcome, judged or not. A case that cannot be run reaches nothing.
pub fn measure(run: &Run, findings: &Findings, suite: &Suite) -> Vec<Branches> {
    let of = |index: usize, outcome: &Outcome| {
        if let Some(&known) = findings.reached.get(&index) {
            return Some(known);
        }
        // A session is not compared with anything that would show a branch to agree.
        let case = outcome.case.as_ref().filter(|it| it.case.sync.is_none())?;
        let pack = suite.assets(case).ok()?.pack.clone();
        reached_by(case, pack, run.accepted_mistakes()).ok()
    };
    let outcomes = run.outcomes.par_iter().enumerate();
    outcomes
        .map(|(index, outcome)| of(index, outcome).unwrap_or_default())
        .collect()
}
