//! One case on one subject, whether or not it has a golden or belongs to the suite.

use crate::Result;
use crate::format::case::CaseFile;
use crate::format::greeting::Greeting;
use crate::judge::{Check, Expected, Outcome, Verdict};
use crate::subject::{Job, Subject};

pub struct Viewing {
    pub subject: Greeting,
    pub outcome: Outcome,
}

impl Viewing {
    /// With neither a golden nor `expect:`, the subject is compared with our engine.
    pub fn of(check: Check, subject: &mut dyn Subject, mut case: CaseFile) -> Result<Self> {
        let (suite, check) = (
            check.suite,
            Check {
                keeps_traces: true,
                ..check
            },
        );
        // A file from elsewhere may share its id with one of the suite's cases, but not that case's
        // golden.
        if suite.case(&case.id).is_ok_and(|own| own.case != case.case) {
            case.id = case.path.display().to_string();
        }
        let mut outcome = Outcome {
            id: case.id.clone(),
            case: None,
            verdict: Verdict::Pass,
            provenance: suite
                .has_golden(&case.id)
                .then(|| suite.provenance(&case.id)),
            deviates: false,
            traces: None,
            contract: Default::default(),
        };
        if outcome.provenance.is_none() && case.case.expect.is_empty() {
            let assets = suite.assets(&case)?;
            let job = Job {
                case: &case,
                assets: &assets,
            };
            let expected = Expected::Engine(check.accepted_mistakes());
            (outcome.verdict, outcome.traces) = check.judge_against(subject, job, &expected)?;
        } else {
            outcome.verdict = check.judge_case(subject, &case, &mut outcome)?;
        }
        Ok(Self {
            subject: subject.greeting().clone(),
            outcome: Outcome {
                case: Some(case),
                ..outcome
            },
        })
    }
}
