//! The gate: a run judged against the baseline, so that a half-finished port cannot slide back.

mod baseline;

use serde::Serialize;

use crate::format::baseline::{Baseline, Known};
use crate::format::status::Status;
use crate::judge::{Outcome, Run};
use crate::suite::Selection;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "lowercase")]
pub enum Shift {
    /// A new or earlier failure, a lost capability or looser terms.
    Broken,
    /// An entry for a case that is gone, or that no longer describes it.
    Stale,
    /// A stale entry of the welcome kind. Until it is rewritten, the fix could be undone unnoticed.
    Fixed,
    /// A known failure that now comes later.
    Later,
    /// A case that the baseline does not have yet, and that does not fail.
    New,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Finding {
    pub shift: Shift,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    pub what: String,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Gate {
    pub passed: bool,
    /// The worst first.
    pub findings: Vec<Finding>,
}

impl Gate {
    /// A filtered or sharded run answers only for its own cases.
    pub fn judge(
        baseline: &Baseline,
        run: &Run,
        selection: &Selection,
        suite_ids: &[&str],
    ) -> Self {
        let broken = |what| Finding {
            shift: Shift::Broken,
            id: None,
            what,
        };
        let mut findings: Vec<_> = looser_terms(baseline, run)
            .into_iter()
            .map(broken)
            .collect();
        for outcome in &run.outcomes {
            let found = shift(baseline.cases.get(&outcome.id), outcome);
            findings.extend(found.map(|(shift, what)| Finding {
                shift,
                id: Some(outcome.id.clone()),
                what,
            }));
        }
        let gone = baseline
            .cases
            .keys()
            .filter(|id| selection.owns_absent() && suite_ids.binary_search(&id.as_str()).is_err());
        findings.extend(gone.map(|id| Finding {
            shift: Shift::Stale,
            id: Some(id.clone()),
            what: "the suite has no such case".into(),
        }));
        findings.sort_by_key(|finding| finding.shift);
        Self {
            passed: findings.iter().all(|finding| finding.shift >= Shift::Later),
            findings,
        }
    }

    /// Whether the case got worse.
    pub fn blames(&self, id: &str) -> bool {
        self.findings
            .iter()
            .any(|finding| finding.shift == Shift::Broken && finding.id.as_deref() == Some(id))
    }
}

/// The ways in which the run asks less of the subject than the baseline did.
fn looser_terms(baseline: &Baseline, run: &Run) -> Vec<String> {
    let profile = run.profile.is_looser_than(&baseline.profile);
    let profile = profile.then(|| {
        format!(
            "the profile ({}) is looser than the baseline's ({})",
            run.profile, baseline.profile
        )
    });
    let rollback = baseline
        .rollback
        .filter(|&ticks| run.rollback < Some(ticks));
    let rollback = rollback.map(|ticks| {
        format!("the baseline was written with --rollback {ticks}, and this run has less")
    });
    let accepted = run
        .accepted_mistakes()
        .iter()
        .filter(|mistake| !baseline.accepted.contains(mistake));
    let lost = baseline
        .capabilities
        .lost_in(&run.subject.capabilities)
        .into_iter();
    (profile.into_iter().chain(rollback))
        .chain(accepted.map(|mistake| format!("the baseline does not accept {mistake}")))
        .chain(lost.map(|lost| format!("lost capability: {lost}")))
        .collect()
}

fn shift(known: Option<&Known>, outcome: &Outcome) -> Option<(Shift, String)> {
    use Status::*;
    let (status, tick) = (
        outcome.verdict.status(),
        outcome.failure().map(|difference| difference.first.tick),
    );
    let now = tick.map_or(status.to_string(), |tick| format!("fails at tick {tick}"));
    let Some(known) = known else {
        return Some((
            if status >= Fail {
                Shift::Broken
            } else {
                Shift::New
            },
            format!("{now}, and is not in the baseline"),
        ));
    };
    let shift = match (known.status, status) {
        (Fail, Fail) if tick < known.tick => Shift::Broken,
        (Fail, Fail) if tick > known.tick => Shift::Later,
        (before, after) if before == after => return None,
        (Error, Fail | Unsupported) => Shift::Stale,
        (Fail, Unsupported) => Shift::Broken,
        (before, after) if after < before => Shift::Fixed,
        _ => Shift::Broken,
    };
    let before = known.tick.map_or(format!("was {}", known.status), |tick| {
        format!("failed at tick {tick}")
    });
    Some((shift, format!("{now}; it {before}")))
}
