//! Judging one case.

use std::collections::BTreeSet;

use m2parity_engine::{Field, Mistakes, RecordType};
use strum::IntoEnumIterator;

use super::{Check, Outcome, Traces, Verdict};
use crate::case::{Case, CaseFile};
use crate::compare::Comparison;
use crate::subject::{Aid, Capabilities, Job, Subject};
use crate::suite::{Coverage, Golden};
use crate::trace::Trace;
use crate::{Kind, Result};

impl Check<'_> {
    /// Judges the suite's case of that id by its golden.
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
            let verdict = self.judge_by_golden(subject, &case, &mut outcome);
            outcome.case = Some(case);
            verdict
        });
        outcome.verdict = verdict.unwrap_or_else(Verdict::Error);
        outcome
    }

    fn judge_by_golden(&self, subject: &mut dyn Subject, case: &CaseFile, outcome: &mut Outcome) -> Result<Verdict> {
        let assets = self.suite.assets(case)?;
        let job = Job { case, assets: &assets };
        case.check_races(&assets.pack)?;
        let Golden { mut trace, mut only, .. } = self.suite.golden(case, &assets)?.ok_or_else(|| {
            let cause =
                format!("this case has no golden; add golden/{}.jsonl, or record it with `m2parity capture`", case.id);
            Kind::Usage.error(cause).in_file(&case.path)
        })?;
        if !self.accepted.is_empty() {
            let deviating = job.on_engine(self.accepted_mistakes()).into_trace()?;
            // Where the deviations change nothing, the golden is the better witness.
            outcome.deviates = deviating != job.on_engine(Mistakes::NONE).into_trace()?;
            if outcome.deviates {
                (trace, only) = (deviating, None);
            }
        }
        let (verdict, traces) = self.judge_against(subject, job, trace, only.as_ref())?;
        outcome.traces = traces.filter(|_| self.keeps_traces || matches!(verdict, Verdict::Fail(_)));
        Ok(verdict)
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
        let unsupported = |lack| Ok((Verdict::Unsupported(lack), None));
        if let Some(obstacle) = capabilities.obstacle(case).or_else(|| capabilities.obstacle_in(&expected)) {
            return unsupported(obstacle);
        }
        let comparison = Comparison {
            profile: self.profile.clone(),
            records: only.map_or(capabilities.records.clone(), |only| &capabilities.records & &only.records),
            fields: only.map_or(capabilities.state.clone(), |only| &capabilities.state & &only.state),
            root_motion: case.root_motion,
        };
        let Some(mut omitted) = omissions(&comparison, capabilities, case, &expected) else {
            return unsupported("any of this case's records or state".into());
        };
        omitted.extend(only.map(|_| "whatever the golden's source did not report".into()));
        let Some(actual) = subject.run(job)? else { return unsupported("a trace".into()) };
        let verdict = match comparison.of_case(case, &expected, &actual)? {
            Some(difference) => Verdict::Fail(difference),
            None if omitted.is_empty() => Verdict::Pass,
            None => Verdict::Partial(omitted),
        };
        Ok((verdict, Some(Traces { expected, actual, comparison })))
    }
}

/// What of the golden is not looked at, or is answered by an aid. Nothing if that is all of it.
fn omissions(comparison: &Comparison, capabilities: &Capabilities, case: &Case, golden: &Trace) -> Option<Vec<String>> {
    let kinds: BTreeSet<RecordType> = golden.records.iter().filter_map(|line| line.kind).collect();
    let fields: BTreeSet<Field> = if case.actors.is_empty() { BTreeSet::new() } else { Field::iter().collect() };
    if kinds.is_disjoint(&comparison.records) && fields.is_disjoint(&comparison.fields) {
        return None;
    }
    let answers = |aid: &&Aid| match aid {
        Aid::Pack => false,
        Aid::Races | Aid::Motions => !case.actors.is_empty(),
        Aid::Rolls => kinds.contains(&RecordType::Pick),
    };
    let records = kinds.difference(&comparison.records).map(|kind| format!("record {kind}"));
    let fields = fields.difference(&comparison.fields).map(|field| format!("state {field}"));
    Some(
        records.chain(fields).chain(capabilities.aids.iter().filter(answers).map(|aid| format!("aid {aid}"))).collect(),
    )
}
