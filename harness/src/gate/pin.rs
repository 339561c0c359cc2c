//! Pinning all the differences of a known failure, and knowing them again.

use std::collections::BTreeSet;

use crate::format::baseline::{Known, Off};
use crate::format::profile::Profile;
use crate::format::status::Status;
use crate::judge::Outcome;

/// As much of the first difference as says what the entry is about.
const FIRST_CHARS: usize = 80;
/// A point's error is the sum of those of its axes, each of which has the tolerance for its noise.
const AXES: f64 = 3.0;
/// Errors are stored to a hundredth of the smallest tolerance that a profile has.
const STEPS_PER_UNIT: f64 = 1e5;

impl Known {
    pub(super) fn of(outcome: &Outcome) -> Self {
        let mut known = Self::from(outcome.verdict.status());
        let Some(failure) = outcome.failure() else {
            return known;
        };
        let first = failure.first.without_tick().replace('"', "");
        known.tick = Some(failure.first.tick);
        known.first = Some(match first.char_indices().nth(FIRST_CHARS) {
            Some((end, _)) => format!("{}…", &first[..end]),
            None => first,
        });
        known.differences = Some(format!("{:012x}", failure.fingerprint.digest >> 16));
        let rounded = |number: f64| (number * STEPS_PER_UNIT).round() / STEPS_PER_UNIT;
        for (field, error) in &failure.fingerprint.errors {
            let off = Off(rounded(error.largest), rounded(error.total), error.values);
            known.off.insert(field.clone(), off);
        }
        known
    }

    /// Whether both are failures that differ from their golden alike, but for noise.
    pub(super) fn fails_like(&self, other: &Self, profile: &Profile) -> bool {
        let is_noise = |field: &String| {
            let [
                Off(largest, total, values),
                Off(other_largest, other_total, other_values),
            ] = [self, other].map(|known| known.off.get(field).copied().unwrap_or_default());
            let noise = AXES * profile.tolerance(field) + 1.0 / STEPS_PER_UNIT;
            (largest - other_largest).abs() <= noise
                && (total - other_total).abs() <= noise * values.max(other_values) as f64
        };
        let fields = BTreeSet::from_iter(self.off.keys().chain(other.off.keys()));
        (self.status, other.status) == (Status::Fail, Status::Fail)
            && self.differences == other.differences
            && fields.into_iter().all(is_noise)
    }
}
