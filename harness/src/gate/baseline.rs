//! Writing a run into the baseline.

use std::path::Path;

use crate::format::baseline::{Baseline, Known, VERSION};
use crate::format::comments;
use crate::format::status::Status;
use crate::judge::Run;
use crate::suite::output;
use crate::words::Language;
use crate::{Kind, Result};

impl Baseline {
    /// The run's outcomes, with the old baseline's reasons and its entries for the other cases.
    fn of(run: &Run, suite_ids: &[&str], old: Option<Self>) -> Self {
        let mut cases = old.map(|old| old.cases).unwrap_or_default();
        cases.retain(|id, _| suite_ids.binary_search(&id.as_str()).is_ok());
        for outcome in &run.outcomes {
            let mut now = Known::of(outcome);
            match cases.remove(&outcome.id) {
                // Noise would change the entry in every pull request.
                Some(known) if known.fails_like(&now, &run.profile) => now = known,
                Some(known) if now.status != Status::Pass => now.reason = known.reason,
                _ => {}
            }
            cases.insert(outcome.id.clone(), now);
        }
        Self {
            version: VERSION,
            accepted: run.accepted_mistakes().iter().collect(),
            rollback: run.rollback,
            profile: run.profile.clone(),
            capabilities: run.subject.capabilities.clone(),
            cases,
        }
    }

    /// Writes the run into the file as that is now, since another shard may just have changed it.
    pub fn rewrite(file: &Path, run: &Run, suite_ids: &[&str]) -> Result<()> {
        let refusal = |cause: String| Kind::Usage.error(cause).in_file(file);
        output::update(file, |text| {
            let Some(text) = text else {
                return Ok(Self::of(run, suite_ids, None).to_toml());
            };
            let old = Self::parse(text, file)?;
            old.admit(run, suite_ids).map_err(refusal)?;
            let new = Self::of(run, suite_ids, Some(old)).to_toml();
            comments::rewrite_keeping(text, &new).map_err(|error| refusal(error.to_string()))
        })
    }

    /// Refuses a run that would lose another suite's entries, or loosen those that it left out.
    fn admit(&self, run: &Run, suite_ids: &[&str]) -> Result<(), String> {
        if !self.is_for(suite_ids) {
            return Err("this is another suite's baseline; name a new file with --baseline".into());
        }
        match super::looser_terms(self, run).first() {
            Some(looser) if run.outcomes.len() < suite_ids.len() => Err(format!(
                "{}; that concerns every case, so rewrite the baseline without a filter or shard",
                looser.words(Language::En)
            )),
            _ => Ok(()),
        }
    }
}
