//! JSON Schemas, derived from the same declarations that read and write each format.

use clap::ValueEnum;
use m2parity_engine::{Level, Record, State, Verb};
use m2parity_replication::News;
use schemars::generate::SchemaSettings;
use schemars::transform::{RecursiveTransform, Transform};
use schemars::{JsonSchema, Schema};
use serde_json::{Map, Value, json};

use super::case::scenario::Answered;
use super::case::{ACTOR_KEYS, Case, GAME_KEYS};
use super::config::Config;
use super::protocol::{Complaint, Done, Hello, Request};
use super::protocol::{replication, simulation};

#[derive(Clone, Copy, Debug, ValueEnum, strum::Display)]
#[strum(serialize_all = "snake_case")]
pub enum Document {
    /// A YAML case
    Case,
    /// One line of a trace
    Trace,
    /// One message, in either direction
    Protocol,
    /// m2parity.toml
    Config,
}

/// One line of a trace.
#[derive(JsonSchema)]
#[serde(untagged)]
#[expect(dead_code, reason = "only its schema is used")]
enum TraceLine<'a> {
    Record {
        tick: u32,
        actor: Option<String>,
        #[serde(flatten)]
        record: Record<'a>,
    },
    Other(OtherLine<'a>),
    /// Only in a multiplayer case.
    Session {
        tick: Option<u32>,
        actor: Option<String>,
        #[serde(flatten)]
        record: SessionRecord<'a>,
    },
}

#[derive(JsonSchema)]
#[serde(untagged)]
#[expect(dead_code, reason = "only its schema is used")]
enum SessionRecord<'a> {
    News(News<'a>),
    Answered(Answered),
}

#[derive(JsonSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
#[expect(dead_code, reason = "only its schema is used")]
enum OtherLine<'a> {
    /// The actor at the end of the tick.
    /// After its first, fields that did not change may be left out.
    State {
        tick: u32,
        actor: String,
        #[serde(flatten)]
        state: Option<State<'a>>,
    },
    /// The last line.
    End { ticks: u32 },
}

/// One message, in either direction.
#[derive(JsonSchema)]
#[serde(untagged)]
#[expect(dead_code, reason = "only its schema is used")]
enum Message<'a> {
    Hello(Hello),
    Request(Request<'a>),
    Trace(TraceLine<'a>),
    Complaint(Complaint),
    SimulationCall(simulation::Call),
    SimulationAnswer(Done<simulation::Answer>),
    NodeCall(replication::Call),
    NodeAnswer(Done<replication::Answer>),
}

/// In draft 7, the latest that the editors' YAML and TOML servers all know.
fn schema_of<T: JsonSchema>() -> Schema {
    SchemaSettings::draft07()
        .into_generator()
        .into_root_schema_for::<T>()
}

/// We read `id: 1` as text, and `steps:` with nothing after it as an empty list.
fn allow_yaml_spellings(schema: &mut Schema) {
    let has_any = |keys: &[&str]| keys.iter().any(|&key| schema.get(key).is_some());
    let mut types = match schema.get("type") {
        Some(Value::Array(types)) => types.clone(),
        Some(one) => vec![one.clone()],
        None => return,
    };
    let is = |name: &str| types.contains(&name.into());
    if is("string") && !has_any(&["const", "enum", "pattern"]) {
        types.extend(["number".into(), "boolean".into()]);
    } else if (is("array") || is("object")) && !is("null") && !has_any(&["required", "minItems"]) {
        types.push("null".into());
    } else {
        return;
    }
    schema.insert("type".into(), types.into());
}

/// A case's `level` decides which steps it has, and which keys its actors have.
fn case_schema() -> Schema {
    let of_level = |level, required: &[&str], foreign: &[&str]| {
        let foreign: Map<_, _> = foreign
            .iter()
            .map(|&key| (key.into(), false.into()))
            .collect();
        let verbs: Vec<_> = Verb::of_level(level).collect();
        json!({ "properties": {
            "actors": { "items": { "required": required, "properties": foreign } },
            "steps": { "items": { "properties": { "do": { "enum": verbs } } } },
        }})
    };
    let is_game = json!({
        "required": ["level"],
        "properties": { "level": { "const": Level::Game } },
    });
    let mut schema = schema_of::<Case>();
    RecursiveTransform(allow_yaml_spellings).transform(&mut schema);
    schema.insert("if".into(), is_game);
    schema.insert(
        "then".into(),
        of_level(Level::Game, &["x", "y"], &ACTOR_KEYS),
    );
    schema.insert("else".into(), of_level(Level::Actor, &[], &GAME_KEYS));
    schema
}

impl Document {
    pub fn schema(self) -> Value {
        match self {
            Self::Case => case_schema(),
            Self::Trace => schema_of::<TraceLine>(),
            Self::Protocol => schema_of::<Message>(),
            Self::Config => schema_of::<Config>(),
        }
        .to_value()
    }

    pub fn all_schemas() -> Value {
        Self::value_variants()
            .iter()
            .map(|document| (document.to_string(), document.schema()))
            .collect()
    }
}
