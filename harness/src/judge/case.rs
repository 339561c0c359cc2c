//! Judging one case.

use m2parity_engine::Mistakes;

use super::compare::Comparison;
use super::expect::{History, Reckoning};
use super::{Check, Outcome, Traces, Verdict, rollback};
use crate::format::case::{CaseFile, Expectation};
use crate::format::lack::Lack;
use crate::format::manifest::Coverage;
use crate::format::trace::Trace;
use crate::subject::{Job, Subject};
use crate::suite::Golden;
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
        let mut golden = self
            .suite
            .golden(case, &assets)?
            .map(|Golden { trace, only, .. }| (trace, only));
        if golden.is_none() && case.case.expect.is_empty() {
            let cause = format!(
                "this case has no golden and no `expect:`; add golden/{}.jsonl, or record it \
                 with `m2parity capture`",
                case.id
            );
            return Err(Kind::Usage.error(cause).in_file(&case.path));
        }
        if golden.is_none() {
            case.check_covered(&assets.pack)?;
        }
        if !self.accepted.is_empty() {
            let deviating = job.on_engine(self.accepted_mistakes()).into_trace()?;
            // Where the deviations change nothing, the golden is the better witness.
            outcome.deviates = deviating != job.on_engine(Mistakes::NONE).into_trace()?;
            if outcome.deviates {
                golden = Some((deviating, None));
            }
        }
        let has_golden = golden.is_some();
        let (mut verdict, traces) = match golden {
            Some((trace, only)) => self.judge_against(subject, job, trace, only.as_ref())?,
            None => self.run_without_golden(subject, job)?,
        };
        let Some(traces) = traces else {
            return Ok(verdict);
        };
        if !case.case.expect.is_empty() && !outcome.deviates {
            let (history, whole) = (
                History::of(&traces.actual),
                Comparison::whole(self.profile.clone()),
            );
            let check =
                |expectation: &Expectation| expectation.check(&history, &whole, case.case.ticks);
            let reckoning = Reckoning::of(case, &subject.greeting().capabilities, check);
            verdict = outcome.reckon(verdict, reckoning, has_golden);
        }
        let rolled = self.rollback.map(|depth| {
            rollback::check(subject, job, &traces.actual, depth, &mut outcome.contract)
        });
        outcome.traces = Some(traces);
        // A breach comes before a difference from the golden, which a check without rollback shows.
        if let Some(breach) = rolled.transpose()?.flatten() {
            verdict = outcome.breached(breach);
        }
        outcome
            .traces
            .take_if(|_| !self.keeps_traces && !matches!(verdict, Verdict::Fail(_)));
        Ok(verdict)
    }

    /// The subject's trace stands on both sides, since there is nothing to set against it.
    fn run_without_golden(
        &self,
        subject: &mut dyn Subject,
        job: Job,
    ) -> Result<(Verdict, Option<Traces>)> {
        let (case, capabilities) = (&job.case.case, subject.greeting().capabilities.clone());
        if let Some(lacks) = self.lacks(&capabilities, case, None) {
            return Ok((Verdict::Unsupported(lacks), None));
        }
        let Some(actual) = subject.run(job)? else {
            return Ok((Verdict::Unsupported(Lack::Trace.into()), None));
        };
        let aids = capabilities.answers(case, &actual);
        let comparison = self.comparison(&capabilities, None);
        let verdict = if aids.is_empty() {
            Verdict::Pass
        } else {
            Verdict::Partial(aids)
        };
        Ok((
            verdict,
            Some(Traces {
                expected: actual.clone(),
                actual,
                comparison,
            }),
        ))
    }

    /// Runs a job and compares the subject's trace with the one expected, as far as both report.
    pub fn judge_against(
        &self,
        subject: &mut dyn Subject,
        job: Job,
        expected: Trace,
        only: Option<&Coverage>,
    ) -> Result<(Verdict, Option<Traces>)> {
        let (case, capabilities) = (&job.case.case, &subject.greeting().capabilities);
        let unsupported = |lacks| Ok((Verdict::Unsupported(lacks), None));
        let comparison = self.comparison(capabilities, only);
        if let Some(lacks) = self.lacks(capabilities, case, Some((&expected, &comparison))) {
            return unsupported(lacks);
        }
        let mut omitted = comparison.not_looked_at(case, &expected);
        omitted.extend(capabilities.answers(case, &expected));
        omitted.extend(only.map(|_| "whatever the golden's source did not report".into()));
        let Some(actual) = subject.run(job)? else {
            return unsupported(Lack::Trace.into());
        };
        let verdict = match comparison.run(&mut expected.walk(), &mut actual.walk())? {
            Some(failure) => Verdict::Fail(failure.into()),
            None if omitted.is_empty() => Verdict::Pass,
            None => Verdict::Partial(omitted),
        };
        Ok((
            verdict,
            Some(Traces {
                expected,
                actual,
                comparison,
            }),
        ))
    }
}

impl Outcome {
    /// The verdict so far, together with the expectations'. One that was not looked at never leaves
    /// a pass.
    pub(super) fn reckon(
        &mut self,
        verdict: Verdict,
        reckoning: Reckoning,
        has_golden: bool,
    ) -> Verdict {
        let Reckoning {
            failure,
            mut unreported,
            judged,
            contract,
        } = reckoning;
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
