//! Writing a run into the baseline.

use std::path::Path;

use crate::format::baseline::{Baseline, Known, VERSION};
use crate::format::status::Status;
use crate::judge::{Outcome, Run};
use crate::suite::output;
use crate::{Kind, Result};

impl Known {
    fn of(outcome: &Outcome, reason: Option<String>) -> Self {
        let divergence = outcome.failure().map(|difference| &difference.first);
        let first = divergence.map(|first| first.without_tick());
        let status = outcome.verdict.status();
        Self {
            status,
            tick: divergence.map(|first| first.tick),
            first,
            reason: reason.filter(|_| status != Status::Pass),
        }
    }
}

impl Baseline {
    /// The run's outcomes, with the old baseline's reasons, and its entries for the suite's other cases.
    fn of(run: &Run, suite_ids: &[&str], old: Option<Self>) -> Self {
        let mut cases = old.map(|old| old.cases).unwrap_or_default();
        cases.retain(|id, _| suite_ids.binary_search(&id.as_str()).is_ok());
        for outcome in &run.outcomes {
            let reason = cases.remove(&outcome.id).and_then(|known| known.reason);
            cases.insert(outcome.id.clone(), Known::of(outcome, reason));
        }
        let (profile, capabilities) = (run.profile.clone(), run.subject.capabilities.clone());
        Self {
            version: VERSION,
            accepted: run.accepted_mistakes().iter().collect(),
            rollback: run.rollback,
            profile,
            capabilities,
            cases,
        }
    }

    /// Writes the run into the file, unless that would lose another suite's entries or loosen those not run.
    pub fn rewrite(file: &Path, old: Option<Self>, run: &Run, suite_ids: &[&str]) -> Result<()> {
        let refuse = |cause| Err(Kind::Usage.error(cause).in_file(file));
        match &old {
            Some(old) if !old.is_for(suite_ids) => refuse(
                "this is another suite's baseline; name a new file with --baseline".to_owned(),
            ),
            Some(old)
                if run.outcomes.len() < suite_ids.len()
                    && let Some(looser) = super::looser_terms(old, run).first() =>
            {
                refuse(format!(
                    "{looser}; that concerns every case, so rewrite the baseline without a filter or shard"
                ))
            }
            _ => output::write(file, Self::of(run, suite_ids, old).to_toml()),
        }
    }
}
