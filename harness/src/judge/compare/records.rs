//! Comparing the records other than `state`, which must be the same in the same order.

use std::collections::VecDeque;

use m2parity_engine::Name;
use serde_json::{Map, Value};

use super::{Comparison, Divergence, Findings};
use crate::format::trace::{Line, Tick};

/// How far ahead to look for a record, to tell one that is missing from one that was added.
const LOOK_AHEAD: usize = 32;
/// The most of a value that a message shows.
const SHOWN_CHARS: usize = 300;

/// The records of each side that the other has not matched yet.
pub(super) struct Records<'c> {
    comparison: &'c Comparison,
    expected: VecDeque<Line>,
    actual: VecDeque<Line>,
}

/// Where in two records they differ, and what each has there.
struct Mismatch {
    path: String,
    expected: Option<String>,
    actual: Option<String>,
}

fn shown(value: &Value) -> String {
    let text = value.to_string();
    text.char_indices()
        .nth(SHOWN_CHARS)
        .map(|(end, _)| format!("{}…", &text[..end]))
        .unwrap_or(text)
}

impl Line {
    /// Its JSON without the tick and the actor.
    pub fn brief(&self) -> String {
        let mut fields = self.fields();
        fields.retain(|key, _| key != "tick" && key != "actor");
        shown(&fields.into())
    }

    fn actor_name(&self) -> Option<Name> {
        self.fields().get("actor")?.as_str().map(Into::into)
    }
}

impl Comparison {
    /// A type that the format lacks is never overlooked.
    pub fn looks_at(&self, line: &Line) -> bool {
        line.kind.is_none_or(|kind| self.records.contains(&kind))
    }

    /// Whatever their ticks.
    pub fn records_agree(&self, a: &Line, b: &Line) -> bool {
        a.json == b.json || a.kind == b.kind && self.record_mismatch(a, b).is_none()
    }

    fn record_mismatch(&self, expected: &Line, actual: &Line) -> Option<Mismatch> {
        let [expected, actual] = [expected, actual].map(|line| {
            let mut fields = line.fields();
            fields.retain(|key, value| key != "tick" && !(key == "actor" && value.is_null()));
            fields
        });
        if expected.is_empty() || actual.is_empty() {
            // Only a number too large for JSON's own reader leaves a record without even its type.
            return Some(Mismatch {
                path: String::new(),
                expected: None,
                actual: None,
            });
        }
        self.object_mismatch(&expected, &actual)
    }

    fn object_mismatch(
        &self,
        expected: &Map<String, Value>,
        actual: &Map<String, Value>,
    ) -> Option<Mismatch> {
        expected
            .keys()
            .chain(actual.keys().filter(|key| !expected.contains_key(*key)))
            .find_map(|key| {
                let found = self.mismatch(key, expected.get(key), actual.get(key))?;
                Some(Mismatch {
                    path: format!(".{key}{}", found.path),
                    ..found
                })
            })
    }

    fn mismatch(
        &self,
        field: &str,
        expected: Option<&Value>,
        actual: Option<&Value>,
    ) -> Option<Mismatch> {
        let agree = match (expected, actual) {
            (Some(Value::Object(expected)), Some(Value::Object(actual))) => {
                return self.object_mismatch(expected, actual);
            }
            (Some(Value::Array(expected)), Some(Value::Array(actual)))
                if expected.len() == actual.len() =>
            {
                let found = expected.iter().zip(actual).enumerate().find_map(
                    |(index, (expected, actual))| {
                        Some((index, self.mismatch(field, Some(expected), Some(actual))?))
                    },
                );
                match found {
                    Some((index, found)) if expected[index].is_object() => {
                        return Some(Mismatch {
                            path: format!("[{index}]{}", found.path),
                            ..found
                        });
                    }
                    // A point or a list of names reads best whole.
                    found => found.is_none(),
                }
            }
            (Some(Value::Number(expected)), Some(Value::Number(actual))) => expected
                .as_f64()
                .zip(actual.as_f64())
                .is_some_and(|(a, b)| self.numbers_agree(field, a as f32, b as f32)),
            _ => expected == actual,
        };
        (!agree).then(|| Mismatch {
            path: String::new(),
            expected: expected.map(shown),
            actual: actual.map(shown),
        })
    }
}

impl<'c> Records<'c> {
    pub fn new(comparison: &'c Comparison) -> Self {
        Self {
            comparison,
            expected: VecDeque::new(),
            actual: VecDeque::new(),
        }
    }

    pub fn tick(&mut self, expected: Tick, actual: Tick, findings: &mut Findings) {
        let comparison = self.comparison;
        let spelt_alike = expected
            .records
            .iter()
            .map(|line| &line.json)
            .eq(actual.records.iter().map(|line| &line.json));
        if spelt_alike && self.expected.is_empty() && self.actual.is_empty() {
            return;
        }
        self.expected.extend(
            expected
                .records
                .iter()
                .filter(|line| comparison.looks_at(line))
                .cloned(),
        );
        self.actual.extend(
            actual
                .records
                .iter()
                .filter(|line| comparison.looks_at(line))
                .cloned(),
        );
        while let Some((a, b)) = self.expected.front().zip(self.actual.front()) {
            if !comparison.records_agree(a, b) {
                return self.finish(findings);
            }
            self.expected.pop_front();
            self.actual.pop_front();
        }
        let waiting = self.expected.front().or(self.actual.front());
        if waiting.is_some_and(|line| {
            line.tick + u32::from(comparison.profile.has_slack()) <= expected.number
        }) {
            self.finish(findings);
        }
    }

    /// Counts whatever is still unmatched as a difference.
    pub fn finish(&mut self, findings: &mut Findings) {
        if let Some(tick) = self
            .expected
            .front()
            .into_iter()
            .chain(self.actual.front())
            .map(|line| line.tick)
            .min()
        {
            findings.note(tick, false, || self.describe(tick));
        }
        self.expected.clear();
        self.actual.clear();
    }

    fn describe(&self, tick: u32) -> Divergence {
        let comes_later = |line: Option<&Line>, others: &VecDeque<Line>| {
            line.is_some_and(|line| {
                others
                    .iter()
                    .take(LOOK_AHEAD)
                    .any(|other| self.comparison.records_agree(line, other))
            })
        };
        let (expected, actual) = (self.expected.front(), self.actual.front());
        let (expected, actual) = match (
            comes_later(expected, &self.actual),
            comes_later(actual, &self.expected),
        ) {
            (true, false) => (None, actual),
            (false, true) => (expected, None),
            _ => (expected, actual),
        };
        let actor = expected.or(actual).and_then(Line::actor_name);
        let alike = expected
            .zip(actual)
            .filter(|(a, b)| a.kind == b.kind && b.actor_name() == actor);
        match alike.and_then(|(a, b)| a.kind.zip(self.comparison.record_mismatch(a, b))) {
            Some((
                kind,
                Mismatch {
                    path,
                    expected,
                    actual,
                },
            )) => Divergence {
                tick,
                actor,
                what: format!("{kind}{path}"),
                expected,
                actual,
            },
            None => {
                let show = |line: &Line| match line.actor_name() {
                    Some(other) if Some(&other) != actor.as_ref() => {
                        format!("{} of {other}", line.brief())
                    }
                    _ => line.brief(),
                };
                let (expected, actual) = (expected.map(show), actual.map(show));
                Divergence {
                    tick,
                    actor,
                    what: "record".into(),
                    expected,
                    actual,
                }
            }
        }
    }
}
