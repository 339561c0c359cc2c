//! The messages between the harness and a process (docs/protocol.md).
//! Trace records are in [`crate::format::trace`].

pub mod replication;
pub mod simulation;

use std::path::PathBuf;

use m2parity_engine::resource::script::Defines;
use m2parity_engine::{CharacterEntry, Mistakes, Name, Rectangle, Settings, Spawn};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use self::replication::Roster;
use self::simulation::Control;
use super::case::Order;
use super::greeting::Greeting;
use super::json;
use crate::error::without_position;
use crate::{Error, Kind, Result};

pub const VERSION: u32 = 1;
/// With the `tcp` transport, the subject finds these in its environment.
pub const ADDRESS_VARIABLE: &str = "M2PARITY_ADDRESS";
pub const TOKEN_VARIABLE: &str = "M2PARITY_TOKEN";

/// A subject's first message.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename = "hello")]
pub struct Hello {
    /// The version of the protocol that it speaks.
    #[serde(deserialize_with = "json::whole")]
    pub protocol: u32,
    /// Over TCP, the value of `M2PARITY_TOKEN`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub token: Option<String>,
    /// What it is, and what of it there is to judge.
    #[serde(flatten)]
    pub greeting: Greeting,
}

impl Hello {
    /// In this release's version of the protocol.
    pub fn new(greeting: Greeting) -> Self {
        Self {
            protocol: VERSION,
            token: None,
            greeting,
        }
    }

    /// Reads a subject's first line.
    pub fn parse(text: &str) -> Result<Self> {
        let bad = |cause: String| Kind::Protocol.error(format!("the greeting is wrong: {cause}"));
        let value: serde_json::Value =
            serde_json::from_str(text).map_err(|error| bad(error.to_string()))?;
        if value["type"] != "hello" {
            return Err(bad("the first message must have \"type\": \"hello\"".into()));
        }
        if let Some(version) = value["protocol"]
            .as_f64()
            .filter(|&version| version != f64::from(VERSION))
        {
            return Err(bad(format!(
                "it speaks protocol {version}, and this m2parity speaks {VERSION}"
            )));
        }
        // A misspelt `features` or `aids` would otherwise go unnoticed.
        let known = [
            "type", "protocol", "token", "name", "steps", "records", "omits", "state", "features",
            "aids",
        ];
        if let Some(key) = value
            .as_object()
            .and_then(|map| map.keys().find(|key| !known.contains(&key.as_str())))
        {
            return Err(bad(
                m2parity_engine::UnknownName::among("key", key, known).to_string()
            ));
        }
        Self::deserialize(&value).map_err(|error| bad(without_position(error)))
    }
}

/// What the harness sends.
#[derive(Debug, Serialize, JsonSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Request<'a> {
    /// Answered by the case's trace, or by a [`Complaint`].
    Case(&'a Assignment),
    /// A fresh world for calls on the six hooks. Answered by `ok`, or by a [`Complaint`].
    BeginSimulation {
        #[serde(flatten)]
        setting: &'a Assignment,
        control: &'a Control,
    },
    /// A fresh authority and its peers, for calls on them. Answered by `ok`, or by a [`Complaint`].
    BeginSession {
        #[serde(flatten)]
        setting: &'a Assignment,
        #[serde(flatten)]
        roster: &'a Roster,
    },
    /// Not answered: the subject exits.
    Bye,
}

/// A case with nothing left to work out: defaults filled in, repeats expanded, and the aids that
/// were asked for.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Assignment {
    /// The case's id.
    pub id: String,
    /// The generator's first state.
    pub seed: u32,
    /// Ground that nothing can be moved onto.
    pub blocked: Vec<Rectangle>,
    /// Whether motions move their actors.
    pub root_motion: bool,
    /// Those of a game case, in VID order. An actor case has none.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub characters: Vec<Character>,
    /// Every tick, in order.
    pub ticks: Vec<TickPlan>,
    /// The aid `pack`: the pack's folder.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pack: Option<PathBuf>,
    /// With `pack`: the flags that the user set for the script.
    #[serde(default, skip_serializing_if = "Defines::is_empty")]
    pub defines: Defines,
    /// The aid `races`, by race number.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub races: Option<serde_json::Value>,
    /// The aid `motions`, by file.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub motions: Option<serde_json::Value>,
    /// The aid `rolls`, in the order in which they are drawn.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rolls: Option<Vec<u32>>,
}

/// What never changes about a character of a game case. Each `gc_add` says the rest.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "CharacterIdentity")]
pub struct Character {
    /// Its name in steps and traces.
    pub id: Name,
    /// Its number in packets: its place in the list, from 1.
    pub vid: u32,
    /// Its race's number.
    pub race: u32,
    /// `pc`, `monster`, `npc`, `stone` or `door`.
    pub kind: m2parity_engine::Kind,
    /// The local player's own character.
    pub main: bool,
    /// 1 to 3.
    pub empire: u8,
}

impl Character {
    /// Its entry in the engine's roster, before its first `gc_add`.
    pub fn entry(&self) -> CharacterEntry {
        CharacterEntry {
            kind: self.kind,
            main: self.main,
            empire: self.empire,
            ..CharacterEntry::new(self.id.clone(), self.race, 0, 0)
        }
    }
}

/// What a subject is given for one tick.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct TickPlan {
    /// The tick's length in milliseconds.
    pub ms: u32,
    /// In a game case, the server's clock in this tick, in milliseconds.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub server_time: Option<u32>,
    /// The actors that enter, before the steps.
    pub spawns: Vec<Spawn>,
    /// In the order in which they are taken.
    pub steps: Vec<Order>,
}

impl TickPlan {
    /// A tick of an actor case in which nothing is done.
    pub fn idle(ms: u32) -> Self {
        Self {
            ms,
            server_time: None,
            spawns: Vec::new(),
            steps: Vec::new(),
        }
    }
}

impl Assignment {
    /// The engine's settings for this case.
    pub fn settings(&self, mistakes: Mistakes) -> Settings {
        Settings {
            seed: self.seed,
            blocked: self.blocked.clone(),
            root_motion: self.root_motion,
            mistakes,
        }
    }
}

/// A subject's answer when it cannot do what was asked. It ends the answer.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename = "error")]
pub struct Complaint {
    #[serde(default)]
    pub message: String,
}

pub(crate) fn reported_error(line: &str) -> Error {
    let complaint: Complaint = serde_json::from_str(line).unwrap_or_default();
    Kind::Subject.error(format!(
        "the subject reported an error: {}",
        complaint.message
    ))
}

/// The line that ends a successful answer.
#[derive(Serialize, JsonSchema)]
#[serde(tag = "type", rename = "ok")]
pub struct Done<T> {
    #[serde(flatten)]
    pub answer: T,
}
