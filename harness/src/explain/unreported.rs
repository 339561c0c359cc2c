//! What a subject would have to report for more of a rule's work to be seen.

use m2parity_engine::{Field, RecordType};
use strum::IntoEnumIterator;

use super::influence::Influence;
use super::topic::Topics;
use crate::judge::Run;
use crate::judge::compare::Comparison;

/// The names of record types and state fields, each of which shows something that is unseen so far.
pub fn signals_to_report(rules: &[&str], run: &Run) -> Vec<String> {
    let mut comparison = run.comparison();
    let mut seen = Topics::seen_by(&comparison);
    let mut shows_more = |wider: &Comparison| {
        let news = Topics::seen_by(wider).without(seen);
        seen = Topics::seen_by(wider);
        rules
            .iter()
            .any(|rule| Influence::of(rule).now.overlaps(news))
    };
    let mut signals = Vec::new();
    for field in Field::iter() {
        if comparison.fields.insert(field) && shows_more(&comparison) {
            signals.push(field.to_string());
        }
    }
    for kind in RecordType::iter() {
        if comparison.records.insert(kind) && shows_more(&comparison) {
            signals.push(kind.to_string());
        }
    }
    signals
}
