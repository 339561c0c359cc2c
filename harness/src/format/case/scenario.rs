//! The `sync:` section of a case: its peers, their links, and what is asked of each node.

use std::collections::BTreeMap;

use m2parity_engine::{Name, Vec3};
use m2parity_replication::{Placement, Smoothing, Var};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Case, Order};

/// The node that runs the case's own `actors` and `steps`.
pub const AUTHORITY: &str = "authority";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a `sync` section, with `peers`")]
pub struct Scenario {
    pub peers: Vec<Peer>,
    /// Each has the case's seed and blocked ground.
    #[serde(default = "only_world")]
    pub worlds: Vec<Name>,
    /// By id. An actor that is not listed is in the first world, and no peer controls it.
    #[serde(default)]
    pub actors: BTreeMap<Name, Role>,
    #[serde(default)]
    pub steps: Vec<Step>,
}

fn main_world() -> Name {
    "main".into()
}

fn only_world() -> Vec<Name> {
    vec![main_world()]
}

/// A peer, and its link to the authority, which is the same in both directions.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(
    deny_unknown_fields,
    expecting = "a peer, such as { id: alice, latency: 50 }"
)]
pub struct Peer {
    pub id: Name,
    /// One way, in milliseconds.
    #[serde(default)]
    pub latency: u32,
    /// Each message takes up to this many milliseconds more, which also reorders them.
    #[serde(default)]
    pub jitter: u32,
    /// The share of messages that are lost.
    #[serde(default)]
    pub loss: f64,
    /// The share of messages that arrive twice.
    #[serde(default)]
    pub duplicates: f64,
    /// Ranges of the sender's ticks, ends included, in which everything is lost.
    #[serde(default)]
    pub outages: Vec<[u32; 2]>,
    /// How many ticks it runs ahead of the authority.
    /// By default, enough to cover latency and jitter.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub lead: Option<u32>,
    #[serde(default)]
    pub smoothing: Smoothing,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Role {
    pub world: Option<Name>,
    /// The peer whose inputs it takes.
    pub control: Option<Name>,
    /// It exists only on the authority.
    pub local: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(expecting = "a step, such as { tick: 0, do: publish, peer: alice }")]
#[schemars(rename = "SyncStep")]
pub struct Step {
    /// On the node's own clock.
    pub tick: u32,
    /// The peer that is asked. By default it is the authority.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub node: Option<Name>,
    #[serde(flatten)]
    pub command: Command,
}

/// What can be asked of a node. It answers true or false.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, strum::IntoStaticStr)]
#[serde(tag = "do", rename_all = "snake_case", deny_unknown_fields)]
#[strum(serialize_all = "snake_case")]
#[allow(missing_docs, reason = "docs/multiplayer.md has the table of commands")]
#[rustfmt::skip]
pub enum Command {
    Publish { peer: Name, #[serde(default = "main_world")] world: Name },
    Withdraw { peer: Name, #[serde(default = "main_world")] world: Name },
    Dispose { #[serde(default = "main_world")] world: Name },
    /// A map change.
    Transfer { actor: Name, world: Name, #[serde(default)] at: Vec3 },
    SetControl { actor: Name, peer: Option<Name> },
    SetVisible { actor: Name, peer: Name, value: bool },
    SetVar { actor: Name, name: Name, value: Var },
    /// Both ends are told.
    Disconnect { peer: Name },
    /// Both ends are told.
    Connect { peer: Name },
    /// A peer asks for a step. With `owner`, its message says that it is from that peer.
    Input {
        step: Order,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        owner: Option<Name>,
    },
}

impl Peer {
    /// The most that a message takes, in the case's shortest ticks. Nothing if that overflows.
    pub(crate) fn delay_in_ticks(&self, case: &Case) -> Option<u32> {
        let shortest_tick = case.deltas.iter().copied().min()?;
        let delay = self.latency.checked_add(self.jitter)?;
        Some(delay.div_ceil(shortest_tick))
    }
}

impl Scenario {
    pub fn placement(&self, actor: &Name) -> Placement {
        let Role {
            world,
            control,
            local,
        } = self.actors.get(actor).cloned().unwrap_or_default();
        Placement {
            world: world.unwrap_or_else(|| self.worlds[0].clone()),
            control,
            local,
        }
    }

    /// The steps that its peers ask for.
    pub fn inputs(&self) -> impl Iterator<Item = &Order> {
        self.steps.iter().filter_map(|step| {
            if let Command::Input { step, .. } = &step.command {
                Some(step)
            } else {
                None
            }
        })
    }

    /// The authority, and then the peers.
    pub fn nodes(&self) -> impl Iterator<Item = &str> + Clone {
        [AUTHORITY]
            .into_iter()
            .chain(self.peers.iter().map(|peer| &*peer.id))
    }
}

/// The record that the harness writes for a node's answer to a command.
#[derive(Serialize, JsonSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Answered {
    Answer {
        #[serde(rename = "do")]
        command: &'static str,
        ok: bool,
    },
}
