//! The replication contract: what the harness asks of each node of a session.

use std::collections::BTreeMap;
use std::sync::Arc;

use m2parity_engine::replication::{Placement, Smoothing, View};
use m2parity_engine::{Name, Spawn};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::scenario::{Command, Scenario};
use crate::subject::calls::{self, Hooks, Local, Reply};
use crate::subject::protocol::Order;
use crate::trace::Recorder;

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

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "NodeMessage")]
pub struct Message {
    /// A peer from the authority, and `authority` from a peer.
    pub to: Name,
    /// Any text that the subject likes.
    pub data: Arc<str>,
}

/// The authority or a peer. In each tick its methods are called in the order in which they stand here.
///
/// [`hooks`] makes a session's nodes into what [`Subject::replication`](crate::subject::Subject::replication) gives.
pub trait Node {
    fn receive(&mut self, from: &Name, data: &str, recorder: &mut Recorder) -> Reply<()>;

    /// Only on the authority.
    fn spawn(&mut self, actor: &Spawn, placement: &Placement) -> Reply<()>;

    fn command(&mut self, command: &Command, recorder: &mut Recorder) -> Reply<bool>;

    /// Runs the tick. Only the authority is given steps.
    fn advance(&mut self, milliseconds: u32, steps: &[Order], recorder: &mut Recorder)
    -> Reply<()>;

    fn send(&mut self) -> Reply<Vec<Message>>;

    /// Reports the state of every actor that it shows, and gives the rest of what it shows.
    fn show(&mut self, recorder: &mut Recorder) -> Reply<View>;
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

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema, strum::IntoStaticStr, strum::VariantNames)]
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

impl calls::Call for Call {
    type Answer = Answer;
}

/// By name, the authority's included.
pub type Nodes<N> = BTreeMap<Name, N>;

impl Call {
    pub fn make(&self, nodes: &mut Nodes<impl Node>, recorder: &mut Recorder) -> Reply<Answer> {
        let node = nodes
            .get_mut(&self.node)
            .ok_or_else(|| format!("the session has no node `{}`", self.node))?;
        let mut answer = Answer::default();
        match &self.hook {
            Hook::Receive { from, data } => node.receive(from, data, recorder)?,
            Hook::Spawn { actor, placement } => node.spawn(actor, placement)?,
            Hook::Command(command) => answer.result = Some(node.command(command, recorder)?),
            Hook::Advance { ms, steps } => node.advance(*ms, steps, recorder)?,
            Hook::Send => answer.messages = node.send()?,
            Hook::Show => answer.worlds = Some(node.show(recorder)?),
        }
        Ok(answer)
    }
}

pub type ReplicationHooks<'a> = Box<dyn Hooks<Call> + 'a>;

pub fn hooks<'a>(mut nodes: Nodes<impl Node + 'a>) -> ReplicationHooks<'a> {
    Box::new(Local::new(move |call: &Call, recorder| {
        call.make(&mut nodes, recorder)
    }))
}
