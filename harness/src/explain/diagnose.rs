//! Naming a subject's mistakes: the smallest set under which the engine gives the subject's own traces.

use std::sync::Arc;

use m2parity_engine::{Mistake, Mistakes};
use rayon::prelude::*;

use crate::format::case::CaseFile;
use crate::judge::{Outcome, Run, Traces};
use crate::subject::Job;
use crate::suite::{Assets, Suite};

/// Mistakes are tried on this many of the unexplained failures, and only the best are then run on all.
const SAMPLE: usize = 32;
/// How many mistakes are followed up at each step, and how many sets in all.
const BREADTH: usize = 3;
const ATTEMPTS: usize = 24;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Diagnosis {
    /// Empty if nothing fits.
    pub mistakes: Vec<Mistake>,
    /// The failures that they reproduce whole, each with the one that makes it diverge first.
    pub explained: Vec<(String, Mistake)>,
}

/// A case that the subject ran.
struct Witness<'r> {
    case: &'r CaseFile,
    assets: Arc<Assets>,
    traces: &'r Traces,
}

/// The first tick in which the engine differs from the subject.
type Reach = u32;
const WHOLE: Reach = Reach::MAX;

impl<'r> Witness<'r> {
    fn of(outcome: &'r Outcome, suite: &Suite) -> Option<Self> {
        let case = outcome.case.as_ref().filter(|_| outcome.is_of_one_run())?;
        Some(Self {
            case,
            assets: suite.assets(case).ok()?,
            traces: outcome.traces.as_ref()?,
        })
    }

    fn reach(&self, mistakes: Mistakes) -> Reach {
        let (
            Traces {
                actual, comparison, ..
            },
            mut engine,
        ) = (
            self.traces,
            Job {
                case: self.case,
                assets: &self.assets,
            }
            .on_engine(mistakes),
        );
        let first = comparison.first(&mut engine, &mut actual.walk());
        // A mistake under which the case cannot even run explains nothing.
        first.map_or(0, |first| first.map_or(WHOLE, |first| first.tick))
    }

    fn progress(&self, reach: Reach) -> f64 {
        if reach == WHOLE {
            2.0
        } else {
            f64::from(reach) / f64::from(self.case.case.ticks)
        }
    }
}

struct Search<'r> {
    failing: Vec<Witness<'r>>,
    passing: Vec<Witness<'r>>,
    /// Of each failure, with no mistake but the accepted ones.
    at_first: Vec<Reach>,
    tried: Vec<Mistakes>,
    /// The best set that fits, and how many failures it explains.
    best: Option<(Mistakes, usize)>,
}

impl Search<'_> {
    fn reaches(&self, mistakes: Mistakes) -> Vec<Reach> {
        self.failing
            .par_iter()
            .map(|witness| witness.reach(mistakes))
            .collect()
    }

    /// Records the set if it beats the best so far, and contradicts nothing that the subject got right.
    fn consider(&mut self, mistakes: Mistakes, reaches: &[Reach], at_least: usize) {
        let explained = reaches.iter().filter(|&&reach| reach == WHOLE).count();
        if explained >= at_least
            && reaches
                .iter()
                .zip(&self.at_first)
                .all(|(reach, at_first)| reach >= at_first)
            && self
                .passing
                .par_iter()
                .all(|witness| witness.reach(mistakes) == WHOLE)
        {
            self.best = Some((mistakes, explained));
        }
    }

    fn explained(&self) -> usize {
        self.best.map_or(0, |(_, explained)| explained)
    }

    /// The further mistakes that move first divergences the most.
    fn promising(&self, mistakes: Mistakes, reaches: &[Reach]) -> Vec<Mistake> {
        let open: Vec<_> = self
            .failing
            .iter()
            .zip(reaches)
            .filter(|&(_, &reach)| reach != WHOLE)
            .collect();
        let stride = open.len().div_ceil(SAMPLE).max(1);
        // A mistake may show in only a few cases, so the next sample is taken if this one tells nothing.
        let gains = (0..stride.min(8)).map(|offset| {
            let gain = |mistake| {
                let sample = open.iter().skip(offset).step_by(stride);
                sample
                    .map(|&(witness, &reach)| {
                        witness.progress(witness.reach(mistakes.with(mistake)))
                            - witness.progress(reach)
                    })
                    .sum()
            };
            let others = Mistake::ALL
                .par_iter()
                .copied()
                .filter(|&mistake| !mistakes.has(mistake));
            others
                .map(|mistake| (mistake, gain(mistake)))
                .filter(|&(_, gain)| gain > 0.0)
                .collect::<Vec<(_, f64)>>()
        });
        let mut gains = gains
            .into_iter()
            .find(|gains| !gains.is_empty())
            .unwrap_or_default();
        gains.sort_by(|a, b| b.1.total_cmp(&a.1));
        gains
            .into_iter()
            .take(BREADTH)
            .map(|(mistake, _)| mistake)
            .collect()
    }

    fn extend(&mut self, mistakes: Mistakes, reaches: &[Reach]) {
        for mistake in self.promising(mistakes, reaches) {
            let mistakes = mistakes.with(mistake);
            if self.explained() < self.failing.len()
                && self.tried.len() < ATTEMPTS
                && !self.tried.contains(&mistakes)
            {
                self.tried.push(mistakes);
                let reaches = self.reaches(mistakes);
                self.consider(mistakes, &reaches, self.explained() + 1);
                self.extend(mistakes, &reaches);
            }
        }
    }
}

impl Diagnosis {
    /// The run must have kept its traces.
    pub fn of(run: &Run, suite: &Suite) -> Self {
        let accepted = run.accepted_mistakes();
        let witnesses = |failed| {
            run.outcomes
                .iter()
                .filter(move |outcome| outcome.failure().is_some() == failed)
                .filter_map(|outcome| Witness::of(outcome, suite))
        };
        // Where the engine itself disagrees with a golden, the case says nothing about the subject's mistakes.
        let failing: Vec<_> = witnesses(true).collect();
        let (at_first, failing): (Vec<_>, Vec<_>) = failing
            .into_par_iter()
            .map(|witness| (witness.reach(accepted), witness))
            .filter(|&(reach, _)| reach != WHOLE)
            .unzip();
        if failing.is_empty() {
            return Self::default();
        }
        let passing = Vec::from_iter(witnesses(false))
            .into_par_iter()
            .filter(|witness| witness.reach(accepted) == WHOLE)
            .collect();
        let mut search = Search {
            failing,
            passing,
            at_first: at_first.clone(),
            tried: Vec::new(),
            best: None,
        };
        search.extend(accepted, &at_first);

        let added = |search: &Search| {
            search
                .best
                .iter()
                .flat_map(|(set, _)| set.iter())
                .filter(|&mistake| !accepted.has(mistake))
                .collect::<Vec<_>>()
        };
        for mistake in added(&search) {
            if let Some((set, explained)) = search.best.filter(|_| added(&search).len() > 1) {
                search.consider(
                    set.without(mistake),
                    &search.reaches(set.without(mistake)),
                    explained,
                );
            }
        }
        let (mistakes, set) = (added(&search), search.best.map_or(accepted, |(set, _)| set));
        let explain = |witness: &Witness| {
            let first = mistakes.iter().copied().min_by_key(|&mistake| {
                if mistakes.len() > 1 {
                    witness.reach(set.without(mistake))
                } else {
                    0
                }
            })?;
            (witness.reach(set) == WHOLE).then(|| (witness.case.id.clone(), first))
        };
        Self {
            explained: search.failing.par_iter().filter_map(explain).collect(),
            mistakes,
        }
    }
}
