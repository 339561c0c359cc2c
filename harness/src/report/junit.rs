//! A check's report as JUnit XML. Only a full pass is a plain success.

use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};

use super::{Report, failure};
use crate::judge::{Outcome, Verdict};

fn status(report: &Report, outcome: &Outcome) -> TestCaseStatus {
    let failed = |kind| {
        if report.is_news(outcome) {
            (TestCaseStatus::non_success(kind), "")
        } else {
            (TestCaseStatus::skipped(), "known to the baseline: ")
        }
    };
    let ((mut status, prefix), message) = match &outcome.verdict {
        Verdict::Pass => return TestCaseStatus::success(),
        Verdict::Partial(omitted) => (
            (TestCaseStatus::skipped(), "partial pass; not looked at: "),
            omitted.join(", "),
        ),
        Verdict::Unsupported(lack) => (
            (TestCaseStatus::skipped(), "unsupported; the subject lacks "),
            lack.to_string(),
        ),
        Verdict::Fail(difference) => (
            failed(NonSuccessKind::Failure),
            difference.first.to_string(),
        ),
        Verdict::Error(error) => (failed(NonSuccessKind::Error), error.to_string()),
    };
    let message = format!("{prefix}{message}");
    // GitLab shows the body alone, and others the message alone.
    let mut body = message.clone();
    if let Some(found) = outcome.failure().filter(|_| report.is_news(outcome)) {
        let in_full = failure::in_full(outcome, &found.first, report.language);
        body += &format!("\n\n{}", anstream::adapter::strip_str(&in_full));
    }
    status.set_message(message).set_description(body);
    status
}

pub fn render(report: &Report) -> String {
    let mut suite = TestSuite::new(&report.run.subject.name);
    for outcome in &report.run.outcomes {
        let mut test = TestCase::new(&outcome.id, status(report, outcome));
        test.set_classname(
            outcome
                .id
                .split_once('/')
                .map_or("cases", |(folder, _)| folder),
        )
        .set_system_out(outcome.title());
        suite.add_test_case(test);
    }
    // The gate can fail with no case failing, and so can a run that judged nothing.
    let findings = report
        .gate
        .iter()
        .flat_map(|gate| &gate.changes)
        .filter(|finding| finding.shift.fails_the_gate());
    let mut complaints: Vec<_> = findings
        .map(|finding| {
            format!(
                "{} {} {}",
                finding.shift,
                finding.id.as_deref().unwrap_or_default(),
                finding.why.words(report.language)
            )
        })
        .collect();
    complaints.extend(
        report
            .run
            .judged_nothing()
            .then(|| "nothing was judged".into()),
    );
    if !complaints.is_empty() {
        let mut status = TestCaseStatus::non_success(NonSuccessKind::Failure);
        status
            .set_message(&complaints[0])
            .set_description(complaints.join("\n"));
        suite.add_test_case(TestCase::new("gate", status));
    }
    let mut junit = quick_junit::Report::new("m2parity");
    junit
        .add_test_suite(suite)
        .to_string()
        .expect("a string takes any XML")
}
