//! Judging a run by its case's `expect:`.

mod claims;
mod excerpt;
mod history;

use std::collections::{BTreeMap, BTreeSet};

use m2parity_engine::{Field, RecordType};

pub(crate) use self::claims::Claims;
pub(super) use self::excerpt::Excerpt;
pub(crate) use self::history::History;
use self::history::NORMALISED_TIME_FIELDS;
use super::compare::{Difference, Failure, Signal};
use crate::format::case::{CaseFile, Expectation};
use crate::format::catalogue::specified_rules;
use crate::format::greeting::Capabilities;
use crate::format::json;
use crate::format::lack::Lack;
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
    pub(super) fn unreported(&self, capabilities: &Capabilities) -> Option<Lack> {
        let mut fields: Vec<Field> = self.state.keys().copied().collect();
        if self.normalised_time.is_some() {
            fields.extend(NORMALISED_TIME_FIELDS);
        }
        if self.motion.is_some() {
            fields.extend([Field::Motion, Field::Start]);
        }
        // Two nodes that report no state would always match.
        if self.matches.is_some() && self.record.is_none() {
            fields.extend([Field::Time, Field::Motion]);
        }
        let is_unreported = |field: &&Field| !capabilities.state.contains(field);
        if let Some(field) = fields.iter().find(is_unreported) {
            return Some(Lack::State(*field));
        }
        let kind: RecordType = self.record_type()?.parse().ok()?;
        if !capabilities.records.contains(&kind) {
            return Some(Lack::Record(kind));
        }
        let stated = self.record.as_ref()?;
        let mut omitted = capabilities.omits.iter().cloned();
        let field = omitted.find(|field| field.record == kind && stated.contains_key(&field.key));
        field.map(Lack::RecordField)
    }

    /// A claim of it that does not hold.
    pub(crate) fn unmet(
        &self,
        tick: u32,
        signal: Signal,
        expected: impl Into<Option<String>>,
        actual: Option<String>,
    ) -> Box<Difference> {
        let (actor, expected) = (self.actor.clone(), expected.into());
        Box::new(Difference::unmet(tick, actor, signal, expected, actual))
    }
}

/// How a run measures up to its case's expectations.
#[derive(Default)]
pub struct ExpectationResults {
    /// All that are not met, named after the earliest.
    pub failure: Option<Failure>,
    /// What some of them need and the subject does not report.
    pub unreported: BTreeSet<String>,
    pub judged: usize,
    /// The rules that they name, and whether each held.
    pub contract: BTreeMap<&'static str, bool>,
}

impl ExpectationResults {
    pub(crate) fn of(
        file: &CaseFile,
        capabilities: &Capabilities,
        judge: impl Fn(&Expectation) -> Result<(), Box<Difference>>,
    ) -> Self {
        let mut results = Self::default();
        let mut failures = Vec::new();
        let mut unseen_rules = BTreeSet::new();
        for (index, expectation) in file.case.expect.iter().enumerate() {
            let rules = expectation.rules(file);
            if let Some(lack) = expectation.unreported(capabilities) {
                results.unreported.insert(lack.to_string());
                unseen_rules.extend(rules);
                continue;
            }
            let unmet = judge(expectation).err().map(|unmet| *unmet);
            results.judged += 1;
            for rule in rules {
                *results.contract.entry(rule).or_insert(true) &= unmet.is_none();
            }
            failures.extend(unmet.map(|first| (index, first)));
        }
        // A rule has held only if all that tests it was seen.
        for rule in unseen_rules {
            if results.contract.get(rule) == Some(&true) {
                results.contract.remove(rule);
            }
        }
        let failures = failures.into_iter().map(|(index, first)| {
            let written = yaml::inline(&json::to_value(&file.case.expect[index]));
            Failure {
                line: file.line_of(&[Segment::Key("expect"), Segment::Index(index)]),
                note: Some(format!("expect: {written}")),
                ..first.into()
            }
        });
        results.failure = failures.reduce(Failure::and);
        results
    }
}
