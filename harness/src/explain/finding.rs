//! A finding: one cause of failures, to be mended by one change to the port.

use std::collections::{BTreeMap, BTreeSet};

use m2parity_engine::{Mistake, RecordType};

use crate::judge::compare::{Difference, Shape, Signal};
use crate::judge::{Outcome, Run};

#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    /// The likeliest first. Empty if no rule of the client could have done it.
    pub rules: Vec<&'static str>,
    pub basis: Basis,
    /// Indices into the run's outcomes, in order.
    pub cases: Vec<usize>,
    /// The one of them that shows it best.
    pub simplest: usize,
    /// What the subject did there.
    pub difference: Difference,
    /// Its earliest cause in each of its cases.
    first_causes: BTreeMap<usize, Difference>,
}

/// Why a finding names its rules.
#[derive(Clone, Debug, PartialEq)]
pub enum Basis {
    /// The engine with this mistake does what the subject does.
    Mistake(Mistake),
    /// Likewise, but an aid answered the mistake's own rule. The rules are those that use the answer.
    MistakeBehindAid(Mistake),
    /// Likewise, but in one case only, which was written for other rules. They come first.
    Resemblance(Mistake),
    /// The subject reports one value for this field throughout, and each of the rules chooses it.
    Constant(RecordType, String),
    /// The rule was tested directly.
    Contract,
    /// The evidence singles the rule out.
    Evidence,
    /// The evidence is thin, or cannot tell the rules apart.
    Suspicion,
}

impl Finding {
    /// `causes` are with the indices of their outcomes. Nothing if there are none.
    pub(super) fn of(
        rules: Vec<&'static str>,
        basis: Basis,
        causes: Vec<(usize, Difference)>,
        run: &Run,
    ) -> Option<Self> {
        let mut first_causes = BTreeMap::<_, Difference>::new();
        for (index, cause) in &causes {
            let first = first_causes.get(index);
            if first.is_none_or(|first| cause.tick < first.tick) {
                first_causes.insert(*index, cause.clone());
            }
        }
        let effort = |(index, cause): &(usize, Difference)| {
            effort_to_read(&run.outcomes[*index], cause, rules.first().copied())
        };
        let (simplest, difference) = causes.into_iter().min_by_key(effort)?;
        Some(Self {
            rules,
            basis,
            cases: first_causes.keys().copied().collect(),
            simplest,
            difference,
            first_causes,
        })
    }

    /// The cause by which it is shown in an outcome's case, if it touches that.
    pub fn cause_in(&self, index: usize) -> Option<&Difference> {
        if index == self.simplest {
            Some(&self.difference)
        } else {
            self.first_causes.get(&index)
        }
    }

    pub fn mistake(&self) -> Option<Mistake> {
        match self.basis {
            Basis::Mistake(mistake)
            | Basis::MistakeBehindAid(mistake)
            | Basis::Resemblance(mistake) => Some(mistake),
            _ => None,
        }
    }

    /// Whether its first rule is known to be broken.
    pub fn is_confident(&self) -> bool {
        !matches!(
            self.basis,
            Basis::Suspicion | Basis::MistakeBehindAid(_) | Basis::Resemblance(_)
        )
    }

    /// How much mending it is likely to gain: its cases, less the chance that it misleads.
    pub(super) fn worth(&self) -> usize {
        match self.basis {
            _ if self.rules.is_empty() => 0,
            Basis::Suspicion | Basis::Resemblance(_) => self.cases.len(),
            _ => self.cases.len() * 3,
        }
    }
}

/// A case shows a cause best if nothing else differs before it, if it was written for the rule or
/// at least for some rule, and if it is short.
fn effort_to_read(outcome: &Outcome, cause: &Difference, rule: Option<&str>) -> impl Ord + use<> {
    let differences = outcome
        .failure()
        .map_or(&[][..], |failure| &failure.differences);
    let is_as_judged = differences.is_empty() || differences.contains(cause);
    let is_first = differences
        .first()
        .is_none_or(|first| first.tick == cause.tick);
    let case = outcome.case.as_ref().map(|file| &file.case);
    let labels = case.map_or(&[][..], |case| &case.rules);
    let is_for_the_rule = labels.iter().any(|label| Some(label.as_str()) == rule);
    let size = case.map(|case| case.steps.len() + case.actors.len());
    (
        labels.is_empty(),
        !is_as_judged,
        !is_for_the_rule,
        !is_first,
        size,
        cause.tick,
    )
}

/// The fields of records for which the subject reports one value where the client has several.
pub(super) fn constant_fields(run: &Run) -> BTreeSet<(RecordType, String)> {
    let mut expected = BTreeMap::<_, BTreeSet<_>>::new();
    let failures = run.outcomes.iter().filter_map(Outcome::failure);
    for difference in failures.flat_map(|failure| failure.differences.iter()) {
        if let (Signal::Record(Some(kind)), Shape::WrongField(mismatch)) =
            (&difference.signal, &difference.shape)
        {
            let values = expected
                .entry((*kind, mismatch.field.as_str()))
                .or_default();
            if values.len() < 2 {
                values.insert(mismatch.expected.as_ref().map(ToString::to_string));
            }
        }
    }
    let is_constant = |&(kind, field): &(RecordType, &str)| {
        let traces = run
            .outcomes
            .iter()
            .filter_map(|outcome| outcome.traces.as_ref());
        let mut values = traces.flat_map(|traces| {
            let actual = traces.actual();
            let records = actual.records.iter().filter(|line| line.kind == Some(kind));
            Vec::from_iter(records.map(|line| line.fields().remove(field)))
        });
        let first = values.next();
        first.is_some_and(|first| values.all(|value| value == first))
    };
    let varying = expected.into_iter().filter(|(_, values)| values.len() > 1);
    let constant = varying.map(|(field, _)| field).filter(is_constant);
    constant.map(|(kind, field)| (kind, field.into())).collect()
}
