//! What is wrong with the form of a subject's trace, whatever its motion.

use std::collections::{BTreeMap, BTreeSet};
use std::mem::discriminant;

use m2parity_engine::{Field, Level, RecordType, UnknownName, Value};
use serde_json::Value as Json;
use strum::IntoEnumIterator;

use super::Topic;
use crate::format::greeting::Capabilities;
use crate::format::json;
use crate::format::trace::{Change, Line, Trace, possible_keys, required_keys};

/// Each is worded so that the same mistake in another case reads the same.
pub(super) fn mistakes(
    declared: &Capabilities,
    level: Level,
    golden: &Trace,
    trace: &Trace,
) -> BTreeSet<(Topic, String)> {
    let mut all = BTreeSet::new();
    for (topic, mistakes) in [
        (Topic::Answers, of_answer(golden, trace)),
        (Topic::Records, of_records(declared, golden, trace)),
        (Topic::State, of_state(declared, level, golden, trace)),
    ] {
        all.extend(mistakes.into_iter().map(|mistake| (topic, mistake)));
    }
    all
}

fn of_answer(golden: &Trace, trace: &Trace) -> Vec<String> {
    let mut mistakes = Vec::new();
    if trace.ticks != golden.ticks {
        let excess = i64::from(trace.ticks) - i64::from(golden.ticks);
        mistakes.push(format!(
            "`ticks` in `end` is off by {excess:+}; it is the length of the request's `ticks`"
        ));
    }
    for actor in &trace.actors {
        if !golden.actors.contains(actor) {
            mistakes.push(format!(
                "the case has no actor `{actor}`; use the `id` of its spawn or its character"
            ));
        }
    }
    mistakes
}

fn of_records(declared: &Capabilities, golden: &Trace, trace: &Trace) -> Vec<String> {
    let mut mistakes = Vec::new();
    for line in &trace.records {
        mistakes.extend(of_record(declared, line));
    }
    let is_result = |line: &&Line| line.kind == Some(RecordType::Result);
    let results = |trace: &Trace| trace.records.iter().filter(is_result).count();
    if declared.records.contains(&RecordType::Result) && results(trace) != results(golden) {
        mistakes.push("each step that has a `result` must write one, and no other step may".into());
    }
    mistakes
}

fn of_record(declared: &Capabilities, line: &Line) -> Vec<String> {
    let fields = line.fields();
    let Some(kind) = line.kind else {
        let name = fields.get("type").and_then(Json::as_str);
        let known = RecordType::iter().map(<&str>::from).chain(["state", "end"]);
        let unknown = UnknownName::among("record type", name.unwrap_or_default(), known);
        return vec![unknown.to_string()];
    };
    if !declared.records.contains(&kind) {
        return vec![format!(
            "`{kind}` is written but not declared, so it is not judged"
        )];
    }
    if let Some(bad_bytes) = line.bad_bytes() {
        return vec![format!("a `{kind}` has {bad_bytes}")];
    }
    let known = [possible_keys(kind), vec!["tick", "actor"]].concat();
    let mut required = required_keys(kind);
    for omitted in declared.omits.iter().filter(|field| field.record == kind) {
        required.retain(|key| *key != omitted.key);
    }
    let descriptions = [RecordType::Race, RecordType::Slot, RecordType::MotionFile];
    if !descriptions.contains(&kind) {
        required.push("actor");
    }

    let mut mistakes = Vec::new();
    for key in required.iter().filter(|key| !fields.contains_key(**key)) {
        mistakes.push(format!("`{kind}` lacks `{key}`"));
    }
    for key in fields.keys().filter(|key| !known.contains(&key.as_str())) {
        let unknown = UnknownName::among("key", key, &known);
        mistakes.push(format!("in `{kind}`: {unknown}"));
    }
    mistakes
}

/// Where each field of each actor is first reported.
fn first_reports(trace: &Trace) -> BTreeMap<(&str, Field), &Change> {
    let mut firsts = BTreeMap::new();
    for change in &trace.changes {
        firsts
            .entry((&*trace.actors[change.actor as usize], change.field))
            .or_insert(change);
    }
    firsts
}

fn of_state(declared: &Capabilities, level: Level, golden: &Trace, trace: &Trace) -> Vec<String> {
    let (due, given) = (first_reports(golden), first_reports(trace));
    // In a game, when a character appears is the port's doing (net.budget), not the adapter's.
    let mut spawn_ticks = BTreeMap::<&str, u32>::new();
    for (&(actor, _), report) in if level == Level::Game { &given } else { &due } {
        let tick = spawn_ticks.entry(actor).or_insert(report.tick);
        *tick = report.tick.min(*tick);
    }
    let mut mistakes = Vec::new();
    for ((actor, field), first) in due {
        if !declared.state.contains(&field) {
            continue;
        }
        match given.get(&(actor, field)) {
            Some(report) if Some(&report.tick) == spawn_ticks.get(actor) => {
                if !have_one_type(field, &report.value, &first.value) {
                    let value = json::to_string(&report.value);
                    let example = json::to_string(&first.value);
                    mistakes.push(format!(
                        "`{field}` cannot be {value}; it is written like {example}"
                    ));
                }
            }
            None if !spawn_ticks.contains_key(actor) => {}
            _ => mistakes.push(format!(
                "`{field}` is missing from an actor's state in the tick of its spawn"
            )),
        }
    }
    if given.is_empty() && !declared.state.is_empty() && level == Level::Game {
        mistakes.push("no character's state is reported, not even main's".into());
    }
    for (_, field) in given.keys() {
        if !declared.state.contains(field) {
            mistakes.push(format!(
                "`{field}` is reported but not declared, so it is not judged"
            ));
        }
    }
    mistakes
}

/// A target may be of several types, and a motion may be null.
fn have_one_type(field: Field, a: &Value, b: &Value) -> bool {
    match (field, a, b) {
        (Field::Target, ..) => true,
        (Field::Motion, Value::Null, _) | (Field::Motion, _, Value::Null) => true,
        _ => discriminant(a) == discriminant(b),
    }
}
