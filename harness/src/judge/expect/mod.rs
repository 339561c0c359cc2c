//! Judging a run by its case's `expect:`.

mod claims;
mod history;

use std::collections::{BTreeMap, BTreeSet};

use m2parity_engine::{Field, RecordType};

pub(crate) use self::claims::Claims;
pub(crate) use self::history::History;
use super::compare::{Difference, Divergence};
use crate::format::case::{CaseFile, Expectation};
use crate::format::catalogue::specified_rules;
use crate::format::greeting::Capabilities;
use crate::format::json;
use crate::format::yaml::{self, Segment};

impl Expectation {
    /// Its own rule, or else the specified ones among the case's.
    fn rules(&self, file: &CaseFile) -> Vec<&'static str> {
        let named = if self.rule.is_some() {
            self.rule.as_slice()
        } else {
            &file.case.rules
        };
        specified_rules()
            .filter(|id| named.iter().any(|name| name == id))
            .collect()
    }

    /// What it needs to see and the subject does not report.
    fn unreported(&self, capabilities: &Capabilities) -> Option<String> {
        let timing = self.normalised_time.map(|_| {
            &[
                Field::Time,
                Field::Start,
                Field::End,
                Field::Frames,
                Field::Speed,
            ]
        });
        let entering = self.motion.map(|_| &[Field::Motion, Field::Start]);
        // Two nodes that report no state would always match.
        let matching = self
            .matches
            .filter(|_| self.record.is_none())
            .map(|_| &[Field::Time, Field::Motion]);
        let implied = timing
            .into_iter()
            .flatten()
            .chain(entering.into_iter().chain(matching).flatten());
        let mut fields = self.state.keys().chain(implied);
        let field = fields
            .find(|field| !capabilities.state.contains(field))
            .map(|field| format!("state {field}"));
        let kind = self
            .record_type()
            .and_then(|kind| kind.parse::<RecordType>().ok());
        field.or(kind
            .filter(|kind| !capabilities.records.contains(kind))
            .map(|kind| format!("record {kind}")))
    }

    /// A claim of it that does not hold.
    pub(crate) fn unmet(
        &self,
        tick: u32,
        what: impl ToString,
        expected: String,
        actual: Option<String>,
    ) -> Divergence {
        Divergence {
            tick,
            actor: self.actor.clone(),
            what: what.to_string(),
            expected: Some(expected),
            actual,
        }
    }
}

/// How a run measures up to its case's expectations.
#[derive(Default)]
pub struct Reckoning {
    /// The earliest that is not met.
    pub failure: Option<Difference>,
    /// What some of them need and the subject does not report.
    pub unreported: BTreeSet<String>,
    pub judged: usize,
    /// The rules that they name, and whether each held.
    pub contract: BTreeMap<&'static str, bool>,
}

impl Reckoning {
    pub(crate) fn of(
        file: &CaseFile,
        capabilities: &Capabilities,
        judge: impl Fn(&Expectation) -> Result<(), Divergence>,
    ) -> Self {
        let (mut reckoning, mut failures, mut unseen) =
            (Self::default(), Vec::new(), BTreeSet::new());
        for (index, expectation) in file.case.expect.iter().enumerate() {
            let rules = expectation.rules(file);
            if let Some(lack) = expectation.unreported(capabilities) {
                reckoning.unreported.insert(lack);
                unseen.extend(rules);
                continue;
            }
            let unmet = judge(expectation).err();
            reckoning.judged += 1;
            rules.into_iter().for_each(|rule| {
                *reckoning.contract.entry(rule).or_insert(true) &= unmet.is_none()
            });
            failures.extend(unmet.map(|first| (index, first)));
        }
        // A rule has held only if all that tests it was seen.
        reckoning
            .contract
            .retain(|rule, held| !*held || !unseen.contains(rule));
        reckoning.failure = failures
            .into_iter()
            .min_by_key(|(_, first)| first.tick)
            .map(|(index, first)| Difference {
                line: file.line_of(&[Segment::Key("expect"), Segment::Index(index)]),
                note: Some(format!(
                    "expect: {}",
                    yaml::inline(&json::to_value(&file.case.expect[index]))
                )),
                ..first.into()
            });
        reckoning
    }
}
