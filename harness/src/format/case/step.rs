//! A step as a case writes it: when, who, and the engine's [`Action`].

use std::fmt;

use m2parity_engine::{Action, Name, UnknownName, Verb};
use schemars::JsonSchema;
use serde::de::{self, MapAccess};
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::{Map, Value};
use strum::IntoEnumIterator;

/// Something that is done in one tick, or in several.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[schemars(extend("unevaluatedProperties" = false))]
pub struct Step {
    /// The tick in which it is first done.
    pub tick: u32,
    /// The step repeats up to and including this tick.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub until: Option<u32>,
    /// The ticks between repeats; 1 by default.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub every: Option<u32>,
    /// Who does it. A step that describes a resource has no actor.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub actor: Option<Name>,
    /// What is done.
    #[serde(flatten)]
    pub action: Action,
}

impl Step {
    /// A step that is done once.
    pub fn new(tick: u32, actor: Option<Name>, action: Action) -> Self {
        Self {
            tick,
            until: None,
            every: None,
            actor,
            action,
        }
    }

    /// The rider and the horse's race, if it is a `gc_add` that gives its actor a horse.
    pub(crate) fn mount(&self) -> Option<(&Name, u32)> {
        match &self.action {
            Action::GcAdd(changes) => self.actor.as_ref().zip(changes.horse?),
            _ => None,
        }
    }

    /// The ticks in which it runs.
    pub fn ticks(&self) -> impl DoubleEndedIterator<Item = u32> + ExactSizeIterator + use<> {
        let end = self.until.unwrap_or(self.tick).saturating_add(1);
        (self.tick..end).step_by(self.every.unwrap_or(1).max(1) as usize)
    }
}

impl<'de> Deserialize<'de> for Step {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(StepVisitor)
    }
}

/// Serde's `flatten` would neither refuse unknown keys nor keep the step's line in an error.
struct StepVisitor;

impl<'de> de::Visitor<'de> for StepVisitor {
    type Value = Step;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a step, such as { tick: 0, actor: hero, do: move }")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Step, A::Error> {
        let (mut tick, mut until, mut every, mut actor, mut arguments) =
            (None, None, None, None, Map::new());
        while let Some(key) = map.next_key::<String>()? {
            let repeated = match &*key {
                "tick" => tick.replace(map.next_value()?).is_some(),
                "until" => until.replace(map.next_value()?).is_some(),
                "every" => every.replace(map.next_value()?).is_some(),
                "actor" => actor.replace(map.next_value()?).is_some(),
                _ => arguments.insert(key.clone(), map.next_value()?).is_some(),
            };
            if repeated {
                return Err(de::Error::custom(format!("`{key}` is given twice")));
            }
        }
        let action = read_action(&arguments)
            .map_err(|cause| de::Error::custom(explain(&arguments, cause)))?;
        Ok(Step {
            tick: tick.ok_or(de::Error::missing_field("tick"))?,
            until,
            every,
            actor,
            action,
        })
    }
}

fn read_action(arguments: &Map<String, Value>) -> Result<Action, String> {
    // Serde would also take a number, as the index of a variant.
    match arguments.get("do") {
        Some(Value::String(_)) => Action::deserialize(arguments).map_err(|error| error.to_string()),
        _ => Err("a step needs `do`, with the step's name".into()),
    }
}

/// Adds what serde leaves out: the nearest step's name, or the argument at fault.
fn explain(arguments: &Map<String, Value>, cause: String) -> String {
    let Some(verb) = arguments.get("do").and_then(Value::as_str) else {
        return cause;
    };
    if verb.parse::<Verb>().is_err() {
        return UnknownName::among("step", verb, Verb::iter().map(<&str>::from)).to_string();
    }
    let is_at_fault = |key: &&String| {
        let mut without = arguments.clone();
        without.shift_remove(*key);
        read_action(&without).err().as_ref() != Some(&cause)
    };
    let named = cause.starts_with("missing field") || cause.starts_with("unknown field");
    match arguments
        .keys()
        .filter(|key| *key != "do" && !named)
        .take(8)
        .find(is_at_fault)
    {
        Some(key) if arguments[key].is_null() => {
            format!("`{key}` of `{verb}` is empty, or not a finite number")
        }
        Some(key) => format!("`{key}` of `{verb}`: {cause}"),
        None => format!("`{verb}`: {cause}"),
    }
}

/// A step without its timing.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Order {
    /// Who does it. A step that describes a resource has no actor.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub actor: Option<Name>,
    /// What is done.
    #[serde(flatten)]
    pub action: Action,
    /// With the aid `wire`, a packet's bytes in hex.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub bytes: Option<String>,
}

impl Order {
    /// A step without its bytes.
    pub fn new(actor: Option<Name>, action: Action) -> Self {
        Self {
            actor,
            action,
            bytes: None,
        }
    }
}
