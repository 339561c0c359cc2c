//! One pass over a subject's trace, in memory that does not grow with its ticks.

use m2parity_engine::Mistakes;

use super::compare::{Comparison, Failure};
use super::expect::Excerpt;
use super::rounding::{self, StandIn};
use super::{Check, Expected, Traces, Verdict};
use crate::Result;
use crate::format::greeting::Aid;
use crate::format::lack::Lack;
use crate::format::profile::Strictness;
use crate::format::trace::{Keeper, Tick, Ticks, Trace, Watched};
use crate::subject::{Job, Subject};

/// What is left of a subject's trace after it has gone by.
pub(super) struct Observed {
    pub comparison: Comparison,
    /// Nothing if it was too large to keep.
    pub whole: Option<Trace>,
    /// What the case's expectations ask about.
    pub excerpt: Trace,
    /// What it was judged by in the end, if that is not what was expected.
    pub stand_in: Option<StandIn>,
}

impl Check<'_> {
    /// Runs a job and compares the subject's trace with the one expected, as far as both report.
    pub fn judge_against(
        &self,
        subject: &mut dyn Subject,
        job: Job,
        expected: &Expected,
    ) -> Result<(Verdict, Option<Traces>)> {
        let (verdict, observed) = self.observe(subject, job, Some(expected))?;
        let traces = match observed {
            Some(observed) => self.traces_to_keep(&verdict, observed, job, Some(expected))?,
            None => None,
        };
        Ok((verdict, traces))
    }

    /// Nothing is observed of a case that is unsupported.
    pub(super) fn observe(
        &self,
        subject: &mut dyn Subject,
        job: Job,
        expected: Option<&Expected>,
    ) -> Result<(Verdict, Option<Observed>)> {
        let (case, capabilities) = (&job.case.case, &subject.greeting().capabilities);
        let only = expected.and_then(Expected::only);
        let comparison = self.comparison(capabilities, only);
        // Samples take a pass of their own, so they are taken only where they make a difference.
        let has_rolls = capabilities.aids.contains(&Aid::Rolls);
        let is_partial = only.is_some() || !capabilities.reports_all_of(case.level);
        let samples = match expected {
            Some(expected) if is_partial || has_rolls => expected.samples(job, &comparison)?,
            None if has_rolls => Expected::Engine(Mistakes::NONE).samples(job, &comparison)?,
            _ => Trace::default(),
        };
        let golden = (expected.is_some() && is_partial).then_some((&samples, &comparison));
        if let Some(lacks) = self.lacks(capabilities, case, golden) {
            return Ok((Verdict::Unsupported(lacks), None));
        }
        let mut omitted = golden.map_or(Vec::new(), |_| comparison.not_looked_at(case, &samples));
        omitted.extend(capabilities.answers(case, &samples));
        omitted.extend(only.map(|_| "whatever the golden's source did not report".into()));

        let mut seen = None;
        subject.stream(job, &mut |ticks| {
            seen = Some(self.read_through(ticks, job, expected, &comparison)?);
            Ok(())
        })?;
        let Some((mut failure, mut observed)) = seen else {
            return Ok((Verdict::Unsupported(Lack::Trace.into()), None));
        };
        if failure.is_some()
            && let Some(expected) = expected
        {
            observed.stand_in = self.stand_in(job, expected, &observed)?;
        }
        if let (Some(stand_in), Some(actual)) = (&observed.stand_in, &observed.whole) {
            failure =
                (stand_in.comparison).run(&mut stand_in.expected.walk(), &mut actual.walk())?;
            let unseen = comparison.fields.difference(&stand_in.comparison.fields);
            omitted.extend(unseen.map(|field| format!("state {field}")));
        }
        let verdict = match failure {
            Some(failure) => Verdict::Fail(failure.into()),
            None if omitted.is_empty() => Verdict::Pass,
            None => Verdict::Partial(omitted),
        };
        Ok((verdict, Some(observed)))
    }

    fn stand_in(
        &self,
        job: Job,
        expected: &Expected,
        observed: &Observed,
    ) -> Result<Option<StandIn>> {
        if self.profile.name == Strictness::Gameplay
            && let Some(actual) = &observed.whole
            && let Some(golden) = expected.keep(job)?
        {
            return rounding::stand_in(
                job,
                self.accepted_mistakes(),
                &observed.comparison,
                &golden,
                actual,
            );
        }
        Ok(None)
    }

    fn read_through(
        &self,
        ticks: &mut dyn Ticks,
        job: Job,
        expected: Option<&Expected>,
        comparison: &Comparison,
    ) -> Result<(Option<Failure>, Observed)> {
        let has_expectations = !job.case.case.expect.is_empty();
        let mut excerpt = Excerpt::new(&job.case.case, self.profile.slack());
        let mut keeper = Keeper::default();
        let watch = |tick: Tick| {
            keeper.push(tick);
            if has_expectations {
                excerpt.push(tick);
            }
        };
        let mut actual = Watched { ticks, watch };
        let mut failure = None;
        match expected {
            Some(expected) => {
                failure =
                    expected.read(job, |mut ticks| comparison.run(&mut ticks, &mut actual))?;
            }
            None => while actual.next_tick()?.is_some() {},
        }
        let observed = Observed {
            comparison: comparison.clone(),
            whole: keeper.finish(),
            excerpt: excerpt.finish(),
            stand_in: None,
        };
        Ok((failure, observed))
    }

    /// With nothing to set against it, the subject's trace stands on both sides.
    pub(super) fn traces_to_keep(
        &self,
        verdict: &Verdict,
        observed: Observed,
        job: Job,
        expected: Option<&Expected>,
    ) -> Result<Option<Traces>> {
        let is_wanted = self.keeps_traces || matches!(verdict, Verdict::Fail(_));
        let Some(actual) = observed.whole.filter(|_| is_wanted) else {
            return Ok(None);
        };
        if let Some(StandIn {
            model,
            expected,
            comparison,
        }) = observed.stand_in
        {
            return Ok(Some(Traces::new([expected, actual], comparison, model)));
        }
        let expected = match expected {
            Some(expected) => expected.keep(job)?,
            None => Some(actual.clone()),
        };
        let model = self.accepted_mistakes().into();
        Ok(expected.map(|expected| Traces::new([expected, actual], observed.comparison, model)))
    }
}
