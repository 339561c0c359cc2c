//! Running a suite on a subject and judging each case.

pub mod adapter_check;
pub mod capture;
mod case;
pub mod compare;
mod contract;
pub mod expect;
mod expected;
mod observe;
pub mod rollback;
pub mod rounding;
mod scope;
pub mod session;
mod traces;

use std::collections::BTreeMap;
use std::num::NonZero;

use m2parity_engine::Mistakes;

pub use self::expected::Expected;
use self::traces::Shelf;
pub use self::traces::Traces;
use crate::format::case::CaseFile;
use crate::format::config::Accepted;
use crate::format::greeting::Greeting;
use crate::format::lack::Lacks;
use crate::format::manifest::{Provenance, SourceKind};
use crate::format::profile::Profile;
use crate::format::status::Status;
use crate::judge::compare::{Comparison, Failure};
use crate::subject::{self, Done, Launch, Subject};
use crate::suite::{Selection, Suite};
use crate::{Error, Result};

/// The terms on which a subject is judged.
#[derive(Clone)]
pub struct Check<'s> {
    pub suite: &'s Suite,
    pub profile: Profile,
    pub accepted: Vec<Accepted>,
    /// Whether outcomes that agree keep their traces too, which a diagnosis and a timeline need.
    pub keeps_traces: bool,
    /// How many ticks each case is also rolled back by, in every tick.
    pub rollback: Option<u32>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Verdict {
    Pass,
    /// All that was compared agrees. This lists what was not looked at.
    Partial(Vec<String>),
    Unsupported(Lacks),
    Fail(Box<Failure>),
    Error(Error),
}

impl Verdict {
    pub fn status(&self) -> Status {
        match self {
            Self::Pass => Status::Pass,
            Self::Partial(_) => Status::Partial,
            Self::Unsupported(_) => Status::Unsupported,
            Self::Fail(_) => Status::Fail,
            Self::Error(_) => Status::Error,
        }
    }
}

pub struct Outcome {
    pub id: String,
    /// Nothing if it could not be read.
    pub case: Option<CaseFile>,
    pub verdict: Verdict,
    /// Of its golden, if it has one.
    pub provenance: Option<Provenance>,
    /// Whether the engine stood in for its golden, for accepted deviations or a 64-bit clock.
    pub deviates: bool,
    /// Kept for a failure, and otherwise as [`Check::keeps_traces`] says, if they are small enough.
    pub traces: Option<Traces>,
    /// The rules without branches in the engine that this case tested directly, and whether each
    /// held.
    pub contract: BTreeMap<&'static str, bool>,
}

impl Outcome {
    pub fn title(&self) -> &str {
        self.case.as_ref().map_or("", |file| &file.case.title)
    }

    /// Whether the subject's trace was compared, whatever came of it.
    pub fn is_judged(&self) -> bool {
        matches!(
            self.verdict.status(),
            Status::Pass | Status::Partial | Status::Fail
        )
    }

    /// Whether its golden is known to come from the client's code.
    pub fn is_from_client(&self) -> bool {
        let provenance = self.provenance.as_ref();
        provenance.is_some_and(|provenance| provenance.kind == SourceKind::Client)
    }

    pub fn failure(&self) -> Option<&Failure> {
        if let Verdict::Fail(difference) = &self.verdict {
            Some(difference)
        } else {
            None
        }
    }

    pub fn error(&self) -> Option<&Error> {
        if let Verdict::Error(error) = &self.verdict {
            Some(error)
        } else {
            None
        }
    }
}

/// The outcomes of a check, sorted by id.
pub struct Run {
    pub subject: Greeting,
    pub profile: Profile,
    pub accepted: Vec<Accepted>,
    /// As in [`Check::rollback`].
    pub rollback: Option<u32>,
    pub outcomes: Vec<Outcome>,
    /// Ctrl-C cut it short.
    pub interrupted: bool,
}

impl Run {
    /// Of all that the subject reports.
    pub fn comparison(&self) -> Comparison {
        Comparison::of(&self.subject.capabilities, self.profile.clone())
    }

    pub fn counts(&self) -> BTreeMap<Status, usize> {
        let mut counts = BTreeMap::new();
        self.outcomes
            .iter()
            .for_each(|outcome| *counts.entry(outcome.verdict.status()).or_default() += 1);
        counts
    }

    pub fn has(&self, status: Status) -> bool {
        self.outcomes
            .iter()
            .any(|outcome| outcome.verdict.status() == status)
    }

    pub fn judged_nothing(&self) -> bool {
        !self.outcomes.iter().any(Outcome::is_judged)
    }

    /// Refuses a run that nothing should be written from: of a broken suite, cut short, or with
    /// nothing judged.
    pub fn ensure_sound(&self) -> Result<()> {
        let mut errors = self.outcomes.iter().filter_map(Outcome::error);
        match errors.find(|error| !error.kind.is_subjects() || self.judged_nothing()) {
            _ if self.interrupted => Err(crate::Kind::Interrupted.error("interrupted")),
            Some(error) => Err(error.clone()),
            None if self.judged_nothing() => {
                Err(crate::Kind::Subject.error("nothing was judged: every case is unsupported"))
            }
            None => Ok(()),
        }
    }

    pub fn accepted_mistakes(&self) -> Mistakes {
        self.accepted
            .iter()
            .map(|accepted| accepted.mistake)
            .collect()
    }
}

impl<'s> Check<'s> {
    pub fn new(suite: &'s Suite, profile: impl Into<Profile>) -> Self {
        Self {
            suite,
            profile: profile.into(),
            accepted: Vec::new(),
            keeps_traces: false,
            rollback: None,
        }
    }

    pub fn accepted_mistakes(&self) -> Mistakes {
        self.accepted
            .iter()
            .map(|accepted| accepted.mistake)
            .collect()
    }

    pub fn run(&self, selection: &Selection, launch: &Launch, jobs: NonZero<usize>) -> Result<Run> {
        self.run_with(selection, launch, jobs, |subject, id| {
            self.judge(subject, id)
        })
    }

    /// As [`Self::run`], and shows each outcome to `witness` with its traces, kept or not.
    pub fn run_witnessed(
        &self,
        selection: &Selection,
        launch: &Launch,
        jobs: NonZero<usize>,
        witness: impl Fn(&Outcome) + Sync,
    ) -> Result<Run> {
        let keeping = Check {
            keeps_traces: true,
            ..self.clone()
        };
        self.run_with(selection, launch, jobs, |subject, id| {
            let mut outcome = keeping.judge(subject, id);
            witness(&outcome);
            if !self.keeps_traces && outcome.failure().is_none() {
                outcome.traces = None;
            }
            outcome
        })
    }

    fn run_with(
        &self,
        selection: &Selection,
        launch: &Launch,
        jobs: NonZero<usize>,
        judge: impl Fn(&mut dyn Subject, &str) -> Outcome + Sync,
    ) -> Result<Run> {
        let ids = self.suite.select(selection)?;
        let shelf = Shelf::for_cases(ids.len());
        let judge_and_keep = |subject: &mut dyn Subject, id: &&str| {
            let mut outcome = judge(subject, id);
            // Sessions and rollbacks have records that a trace's text cannot hold.
            if outcome.is_of_one_run()
                && let Some(traces) = &mut outcome.traces
            {
                shelf.put(traces);
            }
            outcome
        };
        let Done {
            greeting: subject,
            results: mut outcomes,
            late_faults,
        } = subject::each(launch, jobs, &ids, judge_and_keep)?;
        for (id, fault) in late_faults {
            if let Ok(index) = outcomes.binary_search_by_key(&&id, |outcome| &outcome.id) {
                outcomes[index].verdict = Verdict::Error(fault);
            }
        }
        outcomes.retain(|outcome| {
            outcome
                .error()
                .is_none_or(|error| error.kind != crate::Kind::Interrupted)
        });
        let interrupted = subject::was_interrupted();
        Ok(Run {
            subject,
            profile: self.profile.clone(),
            accepted: self.accepted.clone(),
            rollback: self.rollback,
            outcomes,
            interrupted,
        })
    }
}
