//! The gate: a run judged against the baseline, so that a half-finished port cannot slide back.

mod baseline;
mod pin;

use serde::Serialize;

use crate::format::baseline::{Baseline, Known};
use crate::format::profile::Profile;
use crate::format::status::Status;
use crate::judge::Run;
use crate::suite::Selection;
use crate::words::{Phrase, phrase};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "lowercase")]
pub enum Shift {
    /// A new or earlier failure, a lost capability or looser terms.
    Broken,
    /// A known failure with other differences, which may be a fix or a further mistake.
    Changed,
    /// An entry for a case that is gone, or that no longer describes it.
    Stale,
    /// A stale entry of the welcome kind. Until it is rewritten, the fix could be undone unnoticed.
    Fixed,
    /// A case that the baseline does not have yet, and that does not fail.
    New,
}

impl Shift {
    pub fn fails_the_gate(self) -> bool {
        self != Self::New
    }
}

/// One way in which the run is not what the baseline says.
#[derive(Clone, Debug, PartialEq)]
pub struct Change {
    pub shift: Shift,
    /// Nothing if it concerns the whole run.
    pub id: Option<String>,
    pub why: Phrase,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Gate {
    /// The worst first.
    pub changes: Vec<Change>,
}

impl Gate {
    /// A filtered or sharded run answers only for its own cases.
    pub fn judge(
        baseline: &Baseline,
        run: &Run,
        selection: &Selection,
        suite_ids: &[&str],
    ) -> Self {
        let mut changes = Vec::new();
        let mut add = |shift, id: Option<&String>, why| {
            let id = id.cloned();
            changes.push(Change { shift, id, why });
        };
        if run.judged_nothing() {
            add(Shift::Broken, None, phrase!("gate.why.judged_nothing"));
        }
        for why in looser_terms(baseline, run) {
            add(Shift::Broken, None, why);
        }
        for outcome in &run.outcomes {
            let known = baseline.cases.get(&outcome.id);
            if let Some((shift, why)) = shift(known, &Known::of(outcome), &run.profile) {
                add(shift, Some(&outcome.id), why);
            }
        }
        for id in baseline.cases.keys().filter(|_| selection.owns_absent()) {
            if suite_ids.binary_search(&id.as_str()).is_err() {
                add(Shift::Stale, Some(id), phrase!("gate.why.gone"));
            }
        }
        changes.sort_by_key(|change| change.shift);
        Self { changes }
    }

    pub fn passed(&self) -> bool {
        !self.changes.iter().any(|it| it.shift.fails_the_gate())
    }

    /// Whether the case may have got worse.
    pub fn blames(&self, id: &str) -> bool {
        let mut worse = self
            .changes
            .iter()
            .take_while(|it| it.shift <= Shift::Changed);
        worse.any(|change| change.id.as_deref() == Some(id))
    }
}

/// The ways in which the run asks less of the subject than the baseline did.
fn looser_terms(baseline: &Baseline, run: &Run) -> Vec<Phrase> {
    let mut looser = Vec::new();
    if run.profile.is_looser_than(&baseline.profile) {
        let (profile, known) = (&run.profile, &baseline.profile);
        looser.push(phrase!("gate.why.profile", profile, known));
    }
    if let Some(ticks) = baseline
        .rollback
        .filter(|&ticks| run.rollback < Some(ticks))
    {
        looser.push(phrase!("gate.why.rollback", ticks));
    }
    for mistake in run.accepted_mistakes().iter() {
        if !baseline.accepted.contains(&mistake) {
            looser.push(phrase!("gate.why.accepted", mistake));
        }
    }
    for capability in baseline.capabilities.lost_in(&run.subject.capabilities) {
        looser.push(phrase!("gate.why.lost", capability));
    }
    looser
}

fn shift(known: Option<&Known>, current: &Known, profile: &Profile) -> Option<(Shift, Phrase)> {
    use Status::{Error, Fail, Unsupported};
    let now = match current.tick {
        Some(tick) => phrase!("gate.why.fails_at", tick),
        None => phrase!("gate.why.is", status = current.status),
    };
    let Some(known) = known else {
        let shift = if current.status >= Fail {
            Shift::Broken
        } else {
            Shift::New
        };
        return Some((shift, phrase!("gate.why.unknown", now)));
    };
    let shift = match (known.status, current.status) {
        _ if known.fails_like(current, profile) => return None,
        (Fail, Fail) if current.tick < known.tick => Shift::Broken,
        (Fail, Fail) if known.differences.is_none() => {
            return Some((Shift::Stale, phrase!("gate.why.unpinned")));
        }
        (Fail, Fail) if current.tick == known.tick => {
            let tick = current.tick.unwrap_or_default();
            return Some((Shift::Changed, phrase!("gate.why.differs", tick)));
        }
        (Fail, Fail) => Shift::Changed,
        (before, after) if before == after => return None,
        (Error, Fail | Unsupported) => Shift::Stale,
        (Fail, Unsupported) => Shift::Broken,
        (before, after) if after < before => Shift::Fixed,
        _ => Shift::Broken,
    };
    let before = match known.tick {
        Some(tick) => phrase!("gate.why.failed_at", tick),
        None => phrase!("gate.why.was", status = known.status),
    };
    Some((shift, phrase!("gate.why.moved", now, before)))
}
