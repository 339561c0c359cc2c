//! Comparing two traces tick by tick.

mod displacement;
mod files;
mod records;
mod states;

use std::collections::BTreeSet;
use std::fmt;

use m2parity_engine::{Field, Name, RecordType};
use serde::{Deserialize, Serialize};
use strum::IntoEnumIterator;

use crate::Result;
use crate::format::case::Case;
use crate::format::profile::Profile;
use crate::format::trace::{Ticks, Trace};

/// What is compared, and how closely.
#[derive(Clone, Debug)]
pub struct Comparison {
    pub profile: Profile,
    pub records: BTreeSet<RecordType>,
    pub fields: BTreeSet<Field>,
    /// Positions are left to [`Self::of_case`], which compares net displacements instead.
    pub root_motion: bool,
}

/// A difference between a golden and a subject's trace.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Divergence {
    pub tick: u32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub actor: Option<Name>,
    /// A state field (`frame`), a record's field (`play.variant`), `record` or `ticks`.
    pub what: String,
    /// JSON, or nothing where that side has no such thing.
    pub expected: Option<String>,
    pub actual: Option<String>,
}

impl Divergence {
    /// The difference, without its tick and actor.
    pub fn in_words(&self) -> String {
        let shown = |side: &Option<String>| side.clone().unwrap_or("nothing".into());
        format!(
            "{}: expected {}, got {}",
            self.what,
            shown(&self.expected),
            shown(&self.actual)
        )
    }
}

impl fmt::Display for Divergence {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "tick {}, ", self.tick)?;
        self.actor
            .iter()
            .try_for_each(|actor| write!(f, "{actor}, "))?;
        f.write_str(&self.in_words())
    }
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Difference {
    #[serde(flatten)]
    pub first: Divergence,
    /// How many of the ticks after it differ too.
    pub later_ticks: u32,
    /// The line of the case that states what was expected, where no golden does.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<usize>,
    /// What was being checked, if not the golden.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
}

impl From<Divergence> for Difference {
    fn from(first: Divergence) -> Self {
        Self {
            first,
            later_ticks: 0,
            line: None,
            note: None,
        }
    }
}

/// The differences found so far. With slack, a tick's may come to light after a later tick's.
#[derive(Default)]
struct Findings {
    /// With whether it is in state, which counts as after the same tick's records.
    first: Option<(bool, Divergence)>,
    ticks: u32,
    /// The ticks most lately counted.
    recent: [Option<u32>; 4],
}

impl Findings {
    fn into_difference(self) -> Option<Difference> {
        self.first.map(|(_, first)| Difference {
            later_ticks: self.ticks - 1,
            ..first.into()
        })
    }

    fn note(&mut self, tick: u32, in_state: bool, describe: impl FnOnce() -> Divergence) {
        if self.recent[tick as usize % 4].replace(tick) != Some(tick) {
            self.ticks += 1;
        }
        if self
            .first
            .as_ref()
            .is_none_or(|(first_in_state, first)| (tick, in_state) < (first.tick, *first_in_state))
        {
            self.first = Some((in_state, describe()));
        }
    }
}

impl Comparison {
    /// Of every record and field.
    pub fn whole(profile: Profile) -> Self {
        Self {
            profile,
            records: RecordType::iter().collect(),
            fields: Field::iter().collect(),
            root_motion: false,
        }
    }

    /// Reads both traces to their ends, and counts the later differences.
    pub fn run(
        &self,
        expected: &mut impl Ticks,
        actual: &mut impl Ticks,
    ) -> Result<Option<Difference>> {
        Ok(self.walk(expected, actual, false)?.into_difference())
    }

    /// Reads no further than it takes to be sure of the first difference.
    pub fn first(
        &self,
        expected: &mut impl Ticks,
        actual: &mut impl Ticks,
    ) -> Result<Option<Divergence>> {
        Ok(self
            .walk(expected, actual, true)?
            .first
            .map(|(_, first)| first))
    }

    /// Compares two traces of a case, which with root motion includes the displacement of each completed motion.
    pub fn of_case(
        &self,
        case: &Case,
        expected: &Trace,
        actual: &Trace,
    ) -> Result<Option<Difference>> {
        let difference = self.run(&mut expected.walk(), &mut actual.walk())?;
        let displaced = self
            .root_motion
            .then(|| self.displacement(case, expected, actual))
            .flatten();
        Ok(difference
            .into_iter()
            .chain(displaced.map(Into::into))
            .min_by_key(|difference| difference.first.tick))
    }

    fn walk(
        &self,
        expected: &mut impl Ticks,
        actual: &mut impl Ticks,
        stop_early: bool,
    ) -> Result<Findings> {
        let (mut records, mut states) = (records::Records::new(self), states::States::new(self));
        let (mut findings, mut lengths) = (Findings::default(), (0, 0));
        let mut ended = (false, false);
        while ended != (true, true) {
            let expected = if ended.0 { None } else { expected.next_tick()? };
            let actual = if ended.1 { None } else { actual.next_tick()? };
            ended = (expected.is_none(), actual.is_none());
            lengths = (
                lengths.0 + u32::from(!ended.0),
                lengths.1 + u32::from(!ended.1),
            );
            if let Some((expected, actual)) = expected.zip(actual) {
                records.tick(expected, actual, &mut findings);
                states.tick(expected, actual, &mut findings);
                let settled = |(_, first): &(bool, Divergence)| {
                    !self.profile.has_slack() || first.tick < expected.number
                };
                if stop_early && findings.first.as_ref().is_some_and(settled) {
                    return Ok(findings);
                }
            }
        }
        records.finish(&mut findings);
        if lengths.0 != lengths.1 {
            let (tick, expected, actual) = (
                lengths.0.min(lengths.1),
                Some(lengths.0.to_string()),
                Some(lengths.1.to_string()),
            );
            findings.note(tick, false, || Divergence {
                tick,
                actor: None,
                what: "ticks".into(),
                expected,
                actual,
            });
        }
        Ok(findings)
    }

    fn numbers_agree(&self, field: &str, a: f32, b: f32) -> bool {
        self.root_motion && matches!(field, "at" | "from")
            || self.profile.numbers_agree(field, a, b)
    }
}
