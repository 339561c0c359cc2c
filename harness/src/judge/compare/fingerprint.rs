//! All of a case's differences in a few bytes, by which the gate knows them again.
//!
//! Whatever has no tolerance goes into a hash. A number that has one would change a hash by its
//! noise, so it is measured instead. Baselines store both, so neither may change between releases.

use std::collections::BTreeMap;

use m2parity_engine::{Field, Value};
use serde_json::Value as Json;
use xxhash_rust::xxh3::xxh3_64;

use super::states::Sample;
use super::values::content;
use super::{Difference, Reading, Shape};
use crate::format::json;
use crate::format::profile::Profile;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Fingerprint {
    /// A sum of hashes, so that the order in which differences are found plays no part.
    pub digest: u64,
    /// By the name of a field that has a tolerance.
    pub errors: BTreeMap<String, FieldError>,
}

/// How far the values of one field are off, beyond its tolerance.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct FieldError {
    pub largest: f64,
    pub total: f64,
    pub values: u64,
}

impl Fingerprint {
    pub fn merge(&mut self, other: Self) {
        self.digest = self.digest.wrapping_add(other.digest);
        for (field, other) in other.errors {
            self.errors.entry(field).or_default().merge(other);
        }
    }

    pub(super) fn add_claim(&mut self, claim: &Difference) {
        self.hash(&(claim.tick, &claim.actor, claim.what()));
    }

    pub(super) fn add_sample(&mut self, actor: &str, sample: &Sample, profile: &Profile) {
        let field = match sample.field {
            Field::Queue => "start",
            field => field.into(),
        };
        let is_tolerant = profile.tolerance(field) > 0.0;
        if is_tolerant && sample.excess.is_finite() {
            return self.measure(field, sample.excess);
        }
        let place = (sample.tick, actor, sample.field);
        match &sample.actual {
            Some(Value::Queue(queue)) if is_tolerant => {
                let entries = queue.iter().map(|entry| (entry.motion, entry.play));
                self.hash(&(place, Vec::from_iter(entries)));
            }
            Some(Value::Number(_) | Value::Point(_)) if is_tolerant => self.hash(&place),
            actual => self.hash(&(place, actual)),
        }
    }

    pub(super) fn add_record(&mut self, difference: &Difference, profile: &Profile) {
        let kind = difference.record().and_then(|line| line.kind);
        let place = (difference.tick, difference.until, &difference.actor, kind);
        let mut exact = Vec::new();
        match (&difference.shape, &difference.actual) {
            (Shape::WrongField(mismatch), _) => {
                let innermost = mismatch.within.rsplit_once('.');
                let field = innermost.map_or(&*mismatch.field, |(_, key)| key);
                let sides = (mismatch.expected.as_ref(), mismatch.actual.as_ref());
                let is_measured = self.split(field, sides, profile, &mut exact);
                if is_measured && exact.is_empty() {
                    return;
                }
                exact.push(field.into());
            }
            (Shape::Extra, Some(Reading::Record(line))) => {
                let record = Json::Object(content(line));
                self.split("", (None, Some(&record)), profile, &mut exact);
            }
            _ => {}
        }
        self.hash(&(place, difference.shape.name(), exact));
    }

    /// Measures the subject's numbers that have a tolerance, and lists the rest of its value in
    /// `exact`, however it was spelt. Says whether anything was measured.
    fn split(
        &mut self,
        field: &str,
        (expected, actual): (Option<&Json>, Option<&Json>),
        profile: &Profile,
        exact: &mut Vec<String>,
    ) -> bool {
        let mut is_measured = false;
        match actual {
            Some(Json::Object(actual)) => {
                for (key, value) in BTreeMap::from_iter(actual) {
                    let expected = expected.and_then(|expected| expected.get(key));
                    is_measured |= self.split(key, (expected, Some(value)), profile, exact);
                }
            }
            Some(Json::Array(actual)) => {
                for (index, item) in actual.iter().enumerate() {
                    let expected = expected.and_then(|expected| expected.get(index));
                    is_measured |= self.split(field, (expected, Some(item)), profile, exact);
                }
            }
            Some(Json::Number(number)) => {
                let number = number.as_f64().unwrap_or_default() as f32;
                let expected = expected.and_then(Json::as_f64).unwrap_or_default() as f32;
                let excess = profile.excess(field, expected, number);
                is_measured = profile.tolerance(field) > 0.0 && excess.is_finite();
                if is_measured {
                    self.measure(field, excess);
                } else {
                    exact.push(json::to_string(&number));
                }
            }
            other => exact.push(json::to_string(&other)),
        }
        is_measured
    }

    fn hash(&mut self, value: &impl serde::Serialize) {
        let hash = xxh3_64(json::to_string(value).as_bytes());
        self.digest = self.digest.wrapping_add(hash);
    }

    fn measure(&mut self, field: &str, excess: f64) {
        let error = FieldError {
            largest: excess,
            total: excess,
            values: 1,
        };
        match self.errors.get_mut(field) {
            Some(known) => known.merge(error),
            None => _ = self.errors.insert(field.into(), error),
        }
    }
}

impl FieldError {
    fn merge(&mut self, other: Self) {
        self.largest = self.largest.max(other.largest);
        self.total += other.total;
        self.values += other.values;
    }
}
