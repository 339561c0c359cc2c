//! Judging a case by our own contracts: rollback, and multiplayer.

use super::compare::Comparison;
use super::rollback::{self, Breach};
use super::session::Session;
use super::{Check, Outcome, Traces, Verdict};
use crate::format::case::scenario::Scenario;
use crate::format::greeting::Feature;
use crate::format::lack::Lack;
use crate::subject::{Job, Subject};
use crate::{Kind, Result};

impl Check<'_> {
    pub(super) fn judge_session(
        &self,
        subject: &mut dyn Subject,
        job: Job,
        scenario: &Scenario,
        outcome: &mut Outcome,
    ) -> Result<Verdict> {
        if self.suite.has_golden(&job.case.id) {
            return Err(Kind::Usage
                .error("a case with `sync` has no golden; remove this one's")
                .in_file(&job.case.path));
        }
        let capabilities = subject.greeting().capabilities.clone();
        if let Some(lacks) = self.lacks(&capabilities, &job.case.case, None) {
            return Ok(Verdict::Unsupported(lacks));
        }
        let Some(session) = Session::run(subject, job, scenario)? else {
            return Ok(Verdict::Unsupported(
                Lack::Feature(Feature::Replication).into(),
            ));
        };
        let mut verdict = outcome.with_expectations(
            Verdict::Pass,
            session.check_expectations(job.case, &capabilities, self.profile.clone()),
            false,
        );
        // A session rolls back by itself, so all that is left to ask is that it carries nothing
        // over.
        if self.rollback.is_some() && !matches!(verdict, Verdict::Fail(_)) {
            let again = Session::run(subject, job, scenario)?
                .map(|again| again.merged())
                .unwrap_or_default();
            if let Some(breach) =
                rollback::check_rerun(&session.merged(), again, &mut outcome.contract)?
            {
                verdict = outcome.breached(breach);
            }
        }
        if outcome.traces.is_none() && (self.keeps_traces || matches!(verdict, Verdict::Fail(_))) {
            let (actual, comparison) = (session.merged(), Comparison::whole(self.profile.clone()));
            let both = [actual.clone(), actual];
            outcome.traces = Some(Traces::new(both, comparison, Default::default()));
        }
        Ok(verdict)
    }
}

impl Outcome {
    pub(super) fn breached(&mut self, Breach { difference, traces }: Breach) -> Verdict {
        if let Some(both) = traces {
            self.traces = Some(Traces::new(
                both,
                rollback::comparison(),
                Default::default(),
            ));
        }
        Verdict::Fail(difference.into())
    }

    /// Whether its traces are a golden's and a subject's of one world, which the engine can be held
    /// against.
    pub fn is_of_one_run(&self) -> bool {
        let is_session = self
            .case
            .as_ref()
            .is_some_and(|file| file.case.sync.is_some());
        !is_session && !self.is_breach()
    }

    /// Whether it failed `--rollback`, so that what was expected is the subject's own first run.
    pub fn is_breach(&self) -> bool {
        self.contract
            .iter()
            .any(|(rule, held)| !held && rule.starts_with("sim."))
    }
}
