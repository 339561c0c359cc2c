//! What is wrong with the form of a subject's trace, whatever its motion.

use std::collections::{BTreeMap, BTreeSet};
use std::mem::discriminant;
use std::sync::LazyLock;

use m2parity_engine::{Field, Record, RecordType, UnknownName, Value};
use schemars::generate::SchemaSettings;
use serde_json::Value as Json;
use strum::IntoEnumIterator;

use super::Topic;
use crate::format::greeting::Capabilities;
use crate::format::json;
use crate::format::trace::{Change, Line, Trace};

/// The JSON Schema of each type of record.
static SCHEMAS: LazyLock<BTreeMap<RecordType, Json>> = LazyLock::new(|| {
    let generator = SchemaSettings::default()
        .with(|settings| settings.inline_subschemas = true)
        .into_generator();
    let schema = generator.into_root_schema_for::<Record>().to_value();
    let kind = |record: &Json| record["properties"]["type"]["const"].as_str()?.parse().ok();
    items(&schema["oneOf"])
        .filter_map(|record| Some((kind(record)?, record.clone())))
        .collect()
});

fn items(list: &Json) -> impl Iterator<Item = &Json> {
    list.as_array().into_iter().flatten()
}

/// The keys of a schema and of its alternatives.
fn keys(schema: &Json) -> Vec<&str> {
    let own = schema["properties"]
        .as_object()
        .into_iter()
        .flatten()
        .map(|(key, _)| key.as_str());
    own.chain(
        ["oneOf", "anyOf"]
            .into_iter()
            .flat_map(|list| items(&schema[list]))
            .flat_map(keys),
    )
    .collect()
}

/// Each is worded so that the same mistake in another case reads the same.
pub(super) fn mistakes(
    declared: &Capabilities,
    golden: &Trace,
    trace: &Trace,
) -> BTreeSet<(Topic, String)> {
    let mut answers = Vec::new();
    if trace.ticks != golden.ticks {
        let excess = i64::from(trace.ticks) - i64::from(golden.ticks);
        answers.push(format!(
            "`ticks` in `end` is off by {excess:+}; it is the length of the request's `ticks`"
        ));
    }
    let strangers = trace
        .actors
        .iter()
        .filter(|actor| !golden.actors.contains(actor));
    answers.extend(
        strangers.map(|actor| format!("the case has no actor `{actor}`; use the spawn's `id`")),
    );

    let mut records: Vec<_> = trace
        .records
        .iter()
        .flat_map(|line| of_record(declared, line))
        .collect();
    let results = |trace: &Trace| {
        trace
            .records
            .iter()
            .filter(|line| line.kind == Some(RecordType::Result))
            .count()
    };
    if declared.records.contains(&RecordType::Result) && results(trace) != results(golden) {
        records.push("each step that has a `result` must write one, and no other step may".into());
    }
    let found = [
        (Topic::Answers, answers),
        (Topic::Records, records),
        (Topic::State, of_state(declared, golden, trace)),
    ];
    found
        .into_iter()
        .flat_map(|(topic, mistakes)| mistakes.into_iter().map(move |mistake| (topic, mistake)))
        .collect()
}

fn of_record(declared: &Capabilities, line: &Line) -> Vec<String> {
    let fields = line.fields();
    let Some(kind) = line.kind else {
        let name = fields
            .get("type")
            .and_then(Json::as_str)
            .unwrap_or_default();
        let known = RecordType::iter().map(<&str>::from).chain(["state", "end"]);
        return vec![UnknownName::among("record type", name, known).to_string()];
    };
    if !declared.records.contains(&kind) {
        return vec![format!(
            "`{kind}` is written but not declared, so it is not judged"
        )];
    }
    let schema = &SCHEMAS[&kind];
    let known = [keys(schema), vec!["tick", "actor"]].concat();
    let has_actor = !matches!(
        kind,
        RecordType::Race | RecordType::Slot | RecordType::MotionFile
    );
    let required = items(&schema["required"])
        .filter_map(Json::as_str)
        .chain(has_actor.then_some("actor"));
    let missing = required
        .filter(|key| !fields.contains_key(*key))
        .map(|key| format!("`{kind}` lacks `{key}`"));
    let unknown = fields.keys().filter(|key| !known.contains(&key.as_str()));
    missing
        .chain(
            unknown.map(|key| format!("in `{kind}`: {}", UnknownName::among("key", key, &known))),
        )
        .collect()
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

fn of_state(declared: &Capabilities, golden: &Trace, trace: &Trace) -> Vec<String> {
    let (due, given, mut mistakes) = (first_reports(golden), first_reports(trace), Vec::new());
    for (place @ (_, field), first) in due
        .iter()
        .filter(|((_, field), _)| declared.state.contains(field))
    {
        // These two fields have more than one type.
        let is_free = |value: &Value| {
            *field == Field::Target || *field == Field::Motion && *value == Value::Null
        };
        match given
            .get(place)
            .filter(|change| change.tick == first.tick)
            .map(|change| &change.value)
        {
            None => mistakes.push(format!(
                "`{field}` is missing from an actor's state in the tick of its spawn"
            )),
            Some(value) if is_free(value) || is_free(&first.value) => {}
            Some(value) if discriminant(value) != discriminant(&first.value) => {
                let (value, example) = (json::to_string(value), json::to_string(&first.value));
                mistakes.push(format!(
                    "`{field}` cannot be {value}; it is written like {example}"
                ));
            }
            Some(_) => {}
        }
    }
    let undeclared = given
        .keys()
        .filter(|(_, field)| !declared.state.contains(field));
    mistakes.extend(
        undeclared.map(|(_, field)| {
            format!("`{field}` is reported but not declared, so it is not judged")
        }),
    );
    mistakes
}
