//! Judging one case.

use super::compare::Comparison;
use super::expect::{ExpectationResults, History};
use super::expected::is_changed_by;
use super::{Check, Expected, Outcome, Verdict, rollback};
use crate::format::case::{CaseFile, Expectation};
use crate::format::lack::Lack;
use crate::format::limits;
use crate::subject::{Job, Subject};
use crate::{Kind, Result};

impl Check<'_> {
    /// Judges the suite's case of that id by its golden and its expectations.
    pub fn judge(&self, subject: &mut dyn Subject, id: &str) -> Outcome {
        let provenance = self.suite.has_golden(id).then(|| self.suite.provenance(id));
        let mut outcome = Outcome {
            id: id.into(),
            case: None,
            verdict: Verdict::Pass,
            provenance,
            deviates: false,
            traces: None,
            contract: Default::default(),
        };
        let verdict = self.suite.case(id).and_then(|case| {
            let verdict = self.judge_case(subject, &case, &mut outcome);
            outcome.case = Some(case);
            verdict
        });
        outcome.verdict = verdict.unwrap_or_else(Verdict::Error);
        outcome
    }

    pub(crate) fn judge_case(
        &self,
        subject: &mut dyn Subject,
        case: &CaseFile,
        outcome: &mut Outcome,
    ) -> Result<Verdict> {
        let assets = self.suite.assets(case)?;
        let job = Job {
            case,
            assets: &assets,
        };
        case.check_races(&assets.pack)?;
        if let Some(scenario) = &case.case.sync {
            return self.judge_session(subject, job, scenario, outcome);
        }
        let expected = self.expected(job, outcome)?;
        let (mut verdict, observed) = self.observe(subject, job, expected.as_ref())?;
        let Some(observed) = observed else {
            return Ok(verdict);
        };
        outcome.deviates |= observed.stand_in.is_some();
        if !case.case.expect.is_empty() {
            let history = History::of(&observed.excerpt);
            let whole = Comparison::whole(self.profile.clone());
            let check =
                |expectation: &Expectation| expectation.check(&history, &whole, case.case.ticks);
            let results = ExpectationResults::of(case, &subject.greeting().capabilities, check);
            verdict = outcome.with_expectations(verdict, results, expected.is_some());
        }
        let mut breach = None;
        if let Some(depth) = self.rollback {
            let first_run = observed.whole.as_ref().ok_or_else(|| {
                let limit = limits::KEPT_BYTES >> 20;
                let cause = format!("its trace is past the limit of {limit} MiB for --rollback");
                Kind::Case.error(cause).in_file(&case.path)
            })?;
            breach = rollback::check(subject, job, first_run, depth, &mut outcome.contract)?;
        }
        // A breach comes before a difference from the golden, which a check without rollback shows.
        if let Some(breach) = breach {
            verdict = outcome.breached(breach);
        }
        if outcome.traces.is_none() {
            outcome.traces = self.traces_to_keep(&verdict, observed, job, expected.as_ref())?;
        }
        Ok(verdict)
    }

    /// The golden, or what stands in for it. Nothing for a case that has only its expectations.
    fn expected(&self, job: Job, outcome: &mut Outcome) -> Result<Option<Expected>> {
        let golden = self.suite.golden(job.case, job.assets)?;
        if golden.is_none() && job.case.case.expect.is_empty() {
            let cause = format!(
                "this case has no golden and no `expect:`; add golden/{}.jsonl, or record it \
                 with `m2parity capture`",
                job.case.id
            );
            return Err(Kind::Usage.error(cause).in_file(&job.case.path));
        }
        if golden.is_none() {
            job.case.check_covered(&job.assets.pack)?;
        }
        // Where the deviations change nothing, the golden is the better witness.
        let deviations = self.accepted_mistakes();
        outcome.deviates = !self.accepted.is_empty() && is_changed_by(job, deviations)?;
        if outcome.deviates {
            return Ok(Some(Expected::Engine(deviations)));
        }
        Ok(golden.map(Expected::Golden))
    }
}

impl Outcome {
    /// The verdict so far, together with the expectations'. One that was not looked at never leaves
    /// a pass.
    pub(super) fn with_expectations(
        &mut self,
        verdict: Verdict,
        results: ExpectationResults,
        has_golden: bool,
    ) -> Verdict {
        let ExpectationResults {
            failure,
            mut unreported,
            judged,
            contract,
        } = results;
        self.contract.extend(contract);
        match (verdict, failure) {
            (Verdict::Fail(golden), Some(stated)) => Verdict::Fail(golden.and(stated).into()),
            (_, Some(stated)) => Verdict::Fail(stated.into()),
            _ if judged == 0 && !has_golden => Verdict::Unsupported(Lack::Signals.into()),
            (Verdict::Pass, _) if !unreported.is_empty() => {
                Verdict::Partial(unreported.into_iter().collect())
            }
            (Verdict::Partial(omitted), _) => {
                unreported.extend(omitted);
                Verdict::Partial(unreported.into_iter().collect())
            }
            (verdict, _) => verdict,
        }
    }
}
