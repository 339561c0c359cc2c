//! Hunting for differences that no case shows, by comparing a subject with the engine on generated
//! cases (docs/hunt.md).

mod choose;
mod coverage;
mod generate;
mod judge;
mod mend;
mod save;
mod search;
mod shrink;

use std::collections::{BTreeMap, HashMap};
use std::num::NonZero;
use std::sync::atomic::AtomicU64;
use std::time::{Duration, Instant};

use m2parity_engine::{Level, Mistake};

use self::judge::{Failing, Symptom};
pub use self::save::save;
use self::search::{Search, Source};
use crate::explain::Findings;
use crate::format::status::Status;
use crate::judge::{Check, Outcome, Run};
use crate::subject::{self, Launch};
use crate::{Kind, Result};

pub struct Hunt<'a> {
    pub check: &'a Check<'a>,
    /// The name of the pack to hunt with. Otherwise each level has the one that its cases use most.
    pub pack: Option<String>,
    /// Otherwise every level that the subject supports.
    pub level: Option<Level>,
    pub seed: u64,
    pub time: Duration,
    /// Stop after this many cases, even if there is time left.
    pub cases: Option<u64>,
    /// Told how many cases have been tried, after each.
    pub progress: &'a (dyn Fn(u64) + Sync),
}

pub struct HuntResult {
    pub tried: u64,
    /// The smallest case for each distinct difference.
    pub found: Vec<ShrunkCase>,
}

/// A case that the subject fails, made as small as it could be.
pub struct ShrunkCase {
    pub outcome: Outcome,
    /// The known mistake or the rules that it comes down to, if any.
    pub suspects: Vec<&'static str>,
}

/// Failures with the same cause count as one difference.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Cause {
    Known(Mistake),
    Unknown(Symptom, Vec<&'static str>),
}

impl Hunt<'_> {
    pub fn run(&self, launch: &Launch, jobs: NonZero<usize>) -> Result<HuntResult> {
        let search = Search {
            hunt: self,
            sources: Source::for_each_level(self),
            jobs: jobs.get() as u64,
            deadline: Instant::now() + self.time,
            tried: AtomicU64::new(0),
        };
        let numbers = Vec::from_iter(0..search.jobs);
        let done = subject::each(launch, jobs, &numbers, |subject, &job| {
            search.run_job(subject, job)
        })?;

        let mut outcomes = Vec::new();
        for of_job in done.results {
            outcomes.extend(of_job?);
        }
        if let Some((_, fault)) = done.late_faults.first()
            && outcomes.iter().all(|it| Failing::of(it).is_none())
        {
            return Err(fault.clone());
        }
        outcomes.sort_by_key(size);
        let run = Run {
            subject: done.greeting,
            profile: self.check.profile.clone(),
            accepted: self.check.accepted.clone(),
            rollback: None,
            outcomes,
            interrupted: false,
        };
        if run.judged_nothing() && !run.has(Status::Error) {
            return Err(Kind::Subject.error(
                "nothing was judged: the subject supports none of the cases that were generated",
            ));
        }
        Ok(HuntResult {
            tried: search.tried.into_inner(),
            found: self.one_per_cause(run),
        })
    }

    /// Keeps the first failure of each cause, which is its smallest.
    fn one_per_cause(&self, run: Run) -> Vec<ShrunkCase> {
        let findings = Findings::of(&run, self.check.suite).ranked;
        let mut finding_of_case = HashMap::new();
        for finding in &findings {
            for &index in &finding.cases {
                finding_of_case.entry(index).or_insert(finding);
            }
        }
        let mut found = BTreeMap::new();
        for (index, outcome) in run.outcomes.into_iter().enumerate() {
            let Some(Failing { symptom, .. }) = Failing::of(&outcome) else {
                continue;
            };
            let finding = finding_of_case.get(&index);
            let (cause, suspects) = match finding.and_then(|finding| finding.mistake()) {
                Some(mistake) => (Cause::Known(mistake), vec![mistake.about().name]),
                None => {
                    let rules = finding.map_or(Vec::new(), |finding| finding.rules.clone());
                    (Cause::Unknown(symptom, rules.clone()), rules)
                }
            };
            found
                .entry(cause)
                .or_insert(ShrunkCase { outcome, suspects });
        }
        found.into_values().collect()
    }
}

fn size(outcome: &Outcome) -> Option<(usize, usize, u32)> {
    let case = &outcome.case.as_ref()?.case;
    Some((case.steps.len(), case.actors.len(), case.ticks))
}
