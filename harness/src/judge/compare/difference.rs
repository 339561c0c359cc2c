//! A difference between what was expected and what a subject did, as a value.

use std::sync::Arc;

use m2parity_engine::{Field, Key, Name, RecordType, Value};

use super::Fingerprint;
use super::collector::KEPT;
use crate::format::trace::Line;

#[derive(Clone, Debug, PartialEq)]
pub struct Difference {
    /// Where it begins, on whichever side comes first.
    pub tick: u32,
    /// The last tick in which a state field still differs. For a record, its later tick.
    pub until: u32,
    pub actor: Option<Name>,
    pub signal: Signal,
    pub shape: Shape,
    /// As of `tick`. Nothing where that side has no such thing.
    pub expected: Option<Reading>,
    pub actual: Option<Reading>,
}

/// What differs.
#[derive(Clone, Debug, PartialEq)]
pub enum Signal {
    State(Field),
    /// Nothing for a type that the format does not have.
    Record(Option<RecordType>),
    /// How many ticks ran.
    Ticks,
    Claim(Claim),
}

/// What a case's `expect:` or a contract of ours asks for, where that is more than one signal.
#[derive(Clone, Debug, PartialEq)]
pub enum Claim {
    Actor,
    NormalisedTime,
    /// Of the records that have these fields.
    Count(Box<serde_json::Map<String, serde_json::Value>>),
    Entries(Key),
    Entry(Key),
    Exit(Key),
    Worlds,
    Actors,
    Vars,
    Shown,
    /// The answer of a rollback hook.
    Hook(Box<str>),
}

/// How it differs.
#[derive(Clone, Debug, PartialEq)]
pub enum Shape {
    Missing,
    Extra,
    /// By so many ticks.
    Late(u32),
    Early(u32),
    /// The subject has its record before the expected one, and the golden after it.
    Swapped,
    WrongValue,
    WrongField(Box<Mismatch>),
}

/// Where two records differ.
#[derive(Clone, Debug, PartialEq)]
pub struct Mismatch {
    /// The record's own key, such as `victims`.
    pub field: String,
    /// The way on from there, such as `[0].x`. Mostly empty.
    pub within: String,
    pub expected: Option<serde_json::Value>,
    pub actual: Option<serde_json::Value>,
}

/// What one side has.
#[derive(Clone, Debug, PartialEq)]
pub enum Reading {
    Record(Line),
    State(Value<'static>),
    /// In the notation of the claim that it belongs to.
    Stated(String),
}

impl Difference {
    /// A claim that does not hold in one tick.
    pub fn unmet(
        tick: u32,
        actor: Option<Name>,
        signal: Signal,
        expected: Option<String>,
        actual: Option<String>,
    ) -> Self {
        Self {
            tick,
            until: tick,
            actor,
            signal,
            shape: Shape::WrongValue,
            expected: expected.map(Reading::Stated),
            actual: actual.map(Reading::Stated),
        }
    }

    /// The golden's record, or else the subject's.
    pub fn record(&self) -> Option<&Line> {
        self.records().next()
    }

    pub fn records(&self) -> impl Iterator<Item = &Line> {
        let readings = self.expected.iter().chain(&self.actual);
        readings.filter_map(|reading| match reading {
            Reading::Record(line) => Some(line),
            _ => None,
        })
    }

    /// The field of a record that has the wrong value.
    pub fn wrong_field(&self) -> Option<&str> {
        match &self.shape {
            Shape::WrongField(mismatch) => Some(&mismatch.field),
            _ => None,
        }
    }
}

/// Why a case failed.
#[derive(Clone, Debug, PartialEq)]
pub struct Failure {
    pub first: Difference,
    /// The differences between two traces in the order in which they begin, as many as are kept.
    /// Empty if only a claim failed.
    pub differences: Arc<[Difference]>,
    /// How many of the ticks after the first differ too.
    pub later_ticks: u32,
    /// Of all that failed, kept or not.
    pub fingerprint: Fingerprint,
    /// The line of the case that states what was expected, where no golden does.
    pub line: Option<usize>,
    /// What was being checked, if not the golden.
    pub note: Option<String>,
}

impl From<Difference> for Failure {
    fn from(first: Difference) -> Self {
        let mut fingerprint = Fingerprint::default();
        fingerprint.add_claim(&first);
        Self {
            first,
            differences: Arc::default(),
            later_ticks: 0,
            fingerprint,
            line: None,
            note: None,
        }
    }
}

impl Failure {
    /// Whether there may be more differences than it has kept.
    pub fn may_lack_differences(&self) -> bool {
        self.differences.len() >= KEPT
    }

    /// Whether `differences` is all that failed.
    pub fn lists_all(&self) -> bool {
        self.note.is_none() && (1..KEPT).contains(&self.differences.len())
    }

    /// Two failures of one case, named after the earlier.
    pub fn and(self, other: Self) -> Self {
        let (mut earlier, later) = if self.first.tick <= other.first.tick {
            (self, other)
        } else {
            (other, self)
        };
        earlier.differences = [&*earlier.differences, &*later.differences].concat().into();
        earlier.fingerprint.merge(later.fingerprint);
        earlier
    }
}
