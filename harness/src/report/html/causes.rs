//! Why a case fails: which of its differences are causes, and what its banner says of them.

use std::collections::HashSet;

use serde::Serialize;
use serde_json::{Map, Value, json};

use super::differences::signal_of;
use crate::explain::Findings;
use crate::explain::causes::Causes;
use crate::format::trace::Line;
use crate::judge::compare::{Difference, Failure, Reading, Shape};
use crate::judge::{Outcome, Run};
use crate::report::difference::in_words;
use crate::words::Language;

/// The longest record, in bytes, that the banner shows whole around its wrong field.
const LONGEST_SHOWN_RECORD: usize = 260;

/// Empty for a case that does not fail.
#[derive(Default)]
pub struct Explained {
    /// Every difference, and whether it is a cause.
    pub differences: Vec<(Difference, bool)>,
    /// One cause for each finding, and one of each kind that no finding has, by tick.
    pub told: Vec<Told>,
}

pub struct Told {
    difference: Difference,
    finding: Option<usize>,
    /// It shows only against our engine with the subject's known mistakes, not against the golden.
    is_hidden: bool,
}

impl Explained {
    /// By the index of the case's outcome.
    pub fn of(index: usize, run: &Run, findings: &Findings) -> Self {
        let outcome = &run.outcomes[index];
        let Some(failure) = outcome.failure() else {
            return Self::default();
        };
        let differences = every_difference(failure, outcome).into_iter();
        let mut differences = Vec::from_iter(differences.map(|it| (it, false)));
        let mut causes = Causes::of(outcome, &run.profile).indices;
        causes.extend(
            differences
                .iter()
                .position(|(it, _)| *it == failure.first)
                .filter(|_| causes.is_empty()),
        );

        let mut told = Vec::new();
        for (rank, finding) in (1..).zip(&findings.ranked) {
            let Some(difference) = finding.cause_in(index) else {
                continue;
            };
            let place = differences.iter().position(|(own, _)| own == difference);
            causes.extend(place);
            told.push(Told {
                difference: difference.clone(),
                finding: Some(rank),
                is_hidden: place.is_none(),
            });
        }
        let kind_of = |it: &Difference| (signal_of(it), it.wrong_field().map(String::from));
        let mut kinds: HashSet<_> = told.iter().map(|it| kind_of(&it.difference)).collect();
        for place in causes {
            let (difference, is_cause) = &mut differences[place];
            *is_cause = true;
            if kinds.insert(kind_of(difference)) {
                let difference = difference.clone();
                told.push(Told {
                    difference,
                    finding: None,
                    is_hidden: false,
                });
            }
        }
        told.sort_by_key(|it| (it.finding.is_none(), it.is_hidden, it.difference.tick));
        Self { differences, told }
    }
}

/// A failure keeps only its first differences, and a claim that fails is not among them.
fn every_difference(failure: &Failure, outcome: &Outcome) -> Vec<Difference> {
    let mut differences = match &outcome.traces {
        Some(traces) if failure.may_lack_differences() => {
            (traces.comparison).every_difference(&traces.expected(), &traces.actual())
        }
        _ => failure.differences.to_vec(),
    };
    if !differences.contains(&failure.first) {
        differences.push(failure.first.clone());
    }
    differences
}

type Fields = Map<String, Value>;

/// A difference that follows from no earlier one.
#[derive(Serialize)]
pub struct Cause<'a> {
    tick: u32,
    actor: Option<&'a str>,
    signal: String,
    says: String,
    /// The rank of the finding that explains it.
    finding: Option<usize>,
    is_hidden: bool,
    /// What the golden and the subject have.
    readings: [Option<Fields>; 2],
    /// The key in which the readings differ, if not in all.
    wrong_key: Option<String>,
}

impl<'a> Cause<'a> {
    pub fn of(told: &'a Told, language: Language) -> Self {
        let difference = &told.difference;
        let is_long = |line: &Line| line.json.len() > LONGEST_SHOWN_RECORD;
        let (readings, wrong_key) = match &difference.shape {
            Shape::WrongField(mismatch) if difference.records().any(is_long) => {
                let key = difference.what();
                let sides = [&mismatch.expected, &mismatch.actual];
                let readings = sides.map(|value| Some(only(&key, value.clone()?)));
                (readings, Some(key))
            }
            shape => {
                let sides = [&difference.expected, &difference.actual];
                let readings = sides.map(|side| Some(fields_of(side.as_ref()?, difference)));
                let wrong_key = match shape {
                    Shape::WrongField(mismatch) => Some(mismatch.field.clone()),
                    Shape::Late(_) | Shape::Early(_) if difference.record().is_some() => {
                        Some("tick".into())
                    }
                    _ => difference.record().is_none().then(|| difference.what()),
                };
                (readings, wrong_key)
            }
        };
        Self {
            tick: difference.tick,
            actor: difference.actor.as_deref(),
            signal: signal_of(difference),
            says: in_words(difference, language),
            finding: told.finding,
            is_hidden: told.is_hidden,
            readings,
            wrong_key,
        }
    }
}

fn only(key: &str, value: Value) -> Fields {
    Fields::from_iter([(key.into(), value)])
}

/// A record keeps its tick and its actor only where they are news.
fn fields_of(reading: &Reading, difference: &Difference) -> Fields {
    match reading {
        Reading::State(value) => only(&difference.what(), as_a_trace_spells(value)),
        Reading::Stated(text) => only(&difference.what(), json!(text)),
        Reading::Record(line) => {
            let is_shifted = matches!(difference.shape, Shape::Late(_) | Shape::Early(_));
            let mut fields = line.fields();
            fields.retain(|key, value| match key.as_str() {
                "tick" => is_shifted,
                "actor" => value.as_str() != difference.actor.as_deref(),
                _ => true,
            });
            fields
        }
    }
}

/// By way of text, since `to_value` would widen a 32-bit float and show digits that it has not.
fn as_a_trace_spells(value: &impl Serialize) -> Value {
    serde_json::from_str(&crate::format::json::to_string(value)).unwrap_or_default()
}
