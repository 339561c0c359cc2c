//! What a suite's goldens would not notice.

use m2parity_engine::{Branch, Branches, Mistake, Mistakes};
use rayon::prelude::*;
use serde::Serialize;

use crate::format::catalogue::{self, Evidence};
use crate::format::profile::Strictness;
use crate::judge::compare::Comparison;
use crate::judge::{Outcome, Run};
use crate::subject::Job;
use crate::suite::Suite;

#[derive(Clone, Debug, Serialize)]
pub struct Holes {
    /// The branches of the client's rules that no golden of the client reaches.
    pub branches: Vec<&'static str>,
    /// The known mistakes that change none of them.
    pub mistakes: Vec<Mistake>,
}

/// Whether the mistake changes the engine's trace of the case, which is its golden.
fn shows(mistake: Mistake, outcome: &Outcome, suite: &Suite) -> Option<bool> {
    let case = outcome.case.as_ref()?;
    let (assets, exact) = (
        suite.assets(case).ok()?,
        Comparison::whole(Strictness::Exact.into()),
    );
    let engine = |mistakes| {
        Job {
            case,
            assets: &assets,
        }
        .on_engine(mistakes)
    };
    exact
        .first(
            &mut engine(Mistakes::NONE),
            &mut engine(Mistakes::NONE.with(mistake)),
        )
        .ok()
        .map(|first| first.is_some())
}

impl Holes {
    pub fn of(run: &Run, reached: &[Branches], suite: &Suite) -> Self {
        let captured: Vec<_> = run
            .outcomes
            .iter()
            .zip(reached)
            .filter(|(outcome, _)| outcome.is_from_client())
            .collect();
        let mut all = Branches::default();
        captured
            .iter()
            .for_each(|(_, reached)| all.insert_all(reached));
        let is_missed = |branch: &Branch| {
            !all.contains(*branch)
                && !branch.is_declined()
                && catalogue::rule(branch.rule()).evidence == Evidence::Captured
        };

        let is_caught = |mistake: Mistake| {
            let rule = mistake.about().rule;
            let branches: Vec<_> = Branch::all()
                .filter(|branch| branch.rule() == rule)
                .collect();
            let mut candidates: Vec<_> = captured
                .iter()
                .filter(|(_, reached)| branches.iter().any(|&branch| reached.contains(branch)))
                .collect();
            // The cases written for the rule are the likeliest, and the short ones the cheapest.
            candidates.sort_by_key(|(outcome, _)| {
                outcome.case.as_ref().map(|file| {
                    (
                        !file.case.rules.iter().any(|label| label == rule),
                        file.case.ticks,
                    )
                })
            });
            candidates
                .iter()
                .any(|(outcome, _)| shows(mistake, outcome, suite) == Some(true))
        };
        Self {
            branches: Branch::all().filter(is_missed).map(Branch::name).collect(),
            mistakes: Mistake::ALL
                .par_iter()
                .copied()
                .filter(|&mistake| !is_caught(mistake))
                .collect(),
        }
    }
}
