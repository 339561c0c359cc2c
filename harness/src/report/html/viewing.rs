//! One case on one subject, whether or not it has a golden or belongs to the suite.

use crate::Result;
use crate::format::case::CaseFile;
use crate::judge::{Check, Expected, Outcome, Run, Verdict};
use crate::subject::{Job, Subject};

/// With neither a golden nor `expect:`, the subject is compared with our engine.
pub fn run_alone(mut check: Check, subject: &mut dyn Subject, mut case: CaseFile) -> Result<Run> {
    let suite = check.suite;
    check.keeps_traces = true;
    // A file from elsewhere may share its id with one of the suite's cases, but not its golden.
    if suite.case(&case.id).is_ok_and(|own| own.case != case.case) {
        case.id = case.path.display().to_string();
    }
    let has_golden = suite.has_golden(&case.id);
    let mut outcome = Outcome {
        id: case.id.clone(),
        case: None,
        verdict: Verdict::Pass,
        provenance: has_golden.then(|| suite.provenance(&case.id)),
        deviates: false,
        traces: None,
        contract: Default::default(),
    };
    if !has_golden && case.case.expect.is_empty() {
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
    outcome.case = Some(case);
    Ok(Run {
        subject: subject.greeting().clone(),
        profile: check.profile,
        accepted: check.accepted,
        rollback: check.rollback,
        outcomes: vec![outcome],
        interrupted: false,
    })
}
