//! Whether two values or two records agree under a profile, and where they do not.

use m2parity_engine::{Field, RecordType, Value};
use serde_json::{Map, Value as Json};

use super::{Comparison, Mismatch};
use crate::format::trace::Line;

pub(super) type RecordFields = Map<String, Json>;

/// A record's fields without its tick.
pub(super) fn content(line: &Line) -> RecordFields {
    let mut fields = line.fields();
    fields.retain(|key, value| key != "tick" && !(key == "actor" && value.is_null()));
    fields
}

impl Comparison {
    pub fn values_agree(&self, field: Field, a: Option<&Value>, b: Option<&Value>) -> bool {
        self.excess(field, a, b) == 0.0
    }

    /// How far two values are apart beyond the tolerance. Infinite if that is not a distance.
    #[inline(always)]
    pub(super) fn excess(&self, field: Field, a: Option<&Value>, b: Option<&Value>) -> f64 {
        match (a, b) {
            (Some(a), Some(b)) if a.is(b) => 0.0,
            _ => self.excess_of_unequal(field, a, b),
        }
    }

    fn excess_of_unequal(&self, field: Field, a: Option<&Value>, b: Option<&Value>) -> f64 {
        let between = |a, b| self.profile.excess(field.into(), a, b);
        match (a, b) {
            (Some(&Value::Number(a)), Some(&Value::Number(b))) => between(a, b),
            (Some(&Value::Point(a)), Some(&Value::Point(b))) => {
                between(a.x, b.x) + between(a.y, b.y) + between(a.z, b.z)
            }
            (Some(Value::Queue(a)), Some(Value::Queue(b))) if a.len() == b.len() => {
                let mut excess = 0.0;
                for (a, b) in a.iter().zip(b.iter()) {
                    if (a.motion, a.play) != (b.motion, b.play) {
                        return f64::INFINITY;
                    }
                    excess += self.profile.excess("start", a.start, b.start);
                }
                excess
            }
            _ if a == b => 0.0,
            _ => f64::INFINITY,
        }
    }

    /// A type that the format lacks is never overlooked.
    pub fn looks_at(&self, line: &Line) -> bool {
        line.kind.is_none_or(|kind| self.records.contains(&kind))
    }

    /// Whatever their ticks.
    pub fn records_agree(&self, a: &Line, b: &Line) -> bool {
        a.json == b.json
            || a.kind == b.kind && self.contents_agree(a.kind, &content(a), &content(b))
    }

    pub(super) fn contents_agree(
        &self,
        kind: Option<RecordType>,
        expected: &RecordFields,
        actual: &RecordFields,
    ) -> bool {
        // Only a number too large for JSON's own reader leaves a record without even its type.
        let are_readable = !expected.is_empty() && !actual.is_empty();
        are_readable && self.mismatches(kind, expected, actual).next().is_none()
    }

    /// One for each field that differs.
    pub(super) fn mismatches<'a>(
        &'a self,
        kind: Option<RecordType>,
        expected: &'a RecordFields,
        actual: &'a RecordFields,
    ) -> impl Iterator<Item = Mismatch> + 'a {
        keys_of_both(expected, actual)
            .filter(move |field| !self.omits(kind, field))
            .filter_map(|field| {
                let found = self.mismatch(field, expected.get(field), actual.get(field))?;
                Some(Mismatch {
                    field: field.clone(),
                    ..found
                })
            })
    }

    pub(super) fn omits(&self, kind: Option<RecordType>, field: &str) -> bool {
        let mut omitted = self.omitted.iter();
        omitted.any(|(omitted_kind, omitted)| Some(*omitted_kind) == kind && omitted == field)
    }

    /// `field` is the innermost key, which chooses the tolerance.
    fn mismatch(
        &self,
        field: &str,
        expected: Option<&Json>,
        actual: Option<&Json>,
    ) -> Option<Mismatch> {
        let agree = match (expected, actual) {
            (Some(Json::Object(expected)), Some(Json::Object(actual))) => {
                return keys_of_both(expected, actual).find_map(|key| {
                    let found = self.mismatch(key, expected.get(key), actual.get(key))?;
                    Some(found.inside(format_args!(".{key}")))
                });
            }
            (Some(Json::Array(expected)), Some(Json::Array(actual)))
                if expected.len() == actual.len() =>
            {
                let mut items = expected.iter().zip(actual).enumerate();
                let (index, found) = items.find_map(|(index, (expected, actual))| {
                    Some((index, self.mismatch(field, Some(expected), Some(actual))?))
                })?;
                if expected[index].is_object() {
                    return Some(found.inside(format_args!("[{index}]")));
                }
                // A point or a list of names reads best whole.
                false
            }
            (Some(Json::Number(a)), Some(Json::Number(b))) => (a.as_f64().zip(b.as_f64()))
                .is_some_and(|(a, b)| self.profile.excess(field, a as f32, b as f32) == 0.0),
            _ => expected == actual,
        };
        (!agree).then(|| Mismatch {
            field: String::new(),
            within: String::new(),
            expected: expected.cloned(),
            actual: actual.cloned(),
        })
    }
}

impl Mismatch {
    fn inside(self, step: std::fmt::Arguments) -> Self {
        Self {
            within: format!("{step}{}", self.within),
            ..self
        }
    }
}

fn keys_of_both<'a>(a: &'a RecordFields, b: &'a RecordFields) -> impl Iterator<Item = &'a String> {
    a.keys().chain(b.keys().filter(|key| !a.contains_key(*key)))
}
