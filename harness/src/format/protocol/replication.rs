//! The messages of the replication contract (docs/multiplayer.md).

use std::collections::BTreeMap;
use std::sync::Arc;

use m2parity_engine::{Name, Spawn};
use m2parity_replication::{Placement, Smoothing, View};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::format::case::Order;
use crate::format::case::scenario::{Command, Scenario};

/// What a subject is told of a session. The links are not its business.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Roster {
    /// The authority's, all empty at first.
    pub worlds: Vec<Name>,
    /// All connected at first, and with no world.
    pub peers: BTreeMap<Name, Smoothing>,
}

impl From<&Scenario> for Roster {
    fn from(scenario: &Scenario) -> Self {
        let peers = scenario
            .peers
            .iter()
            .map(|peer| (peer.id.clone(), peer.smoothing));
        Self {
            worlds: scenario.worlds.clone(),
            peers: peers.collect(),
        }
    }
}

/// What one node sends to another.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "NodeMessage")]
pub struct Message {
    /// A peer from the authority, and `authority` from a peer.
    pub to: Name,
    /// Any text that the subject likes.
    pub data: Arc<str>,
}

/// A call on one node.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "NodeCall")]
pub struct Call {
    pub node: Name,
    /// On that node's clock.
    pub tick: u32,
    #[serde(flatten)]
    pub hook: Hook,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[derive(strum::IntoStaticStr, strum::VariantNames)]
#[serde(tag = "type", rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[rustfmt::skip]
pub enum Hook {
    Receive { from: Name, data: Arc<str> },
    Spawn { actor: Spawn, #[serde(flatten)] placement: Placement },
    Command(Command),
    Advance { ms: u32, steps: Vec<Order> },
    Send,
    Show,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(rename = "NodeAnswer")]
pub struct Answer {
    /// From `command`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub result: Option<bool>,
    /// From `send`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub messages: Vec<Message>,
    /// From `show`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub worlds: Option<View>,
}
