//! The replication contract on our engine. Its packets travel as JSON.

use m2parity_engine::{Fault, Name, Spawn, World};
use m2parity_replication::{Authority, Error, Peer, Placement, View};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::format::case::Order;
use crate::format::case::scenario::{AUTHORITY, Command};
use crate::format::json;
use crate::format::protocol::replication::{Message, Roster};
use crate::format::trace::Recorder;
use crate::subject::calls::Reply;
use crate::subject::replication::{Node, Nodes};

/// A node of a session on our engine.
pub enum EngineNode {
    /// The node that runs the case.
    Authority(Authority),
    /// A node that follows it.
    Peer(Peer),
}

impl EngineNode {
    /// Each of the session's worlds starts as a copy of `empty`.
    pub fn all(empty: &World, roster: &Roster) -> Nodes<Self> {
        let mut authority = Authority::new(
            roster
                .worlds
                .iter()
                .map(|name| (name.clone(), empty.clone())),
        );
        let mut nodes = Nodes::new();
        for (name, &smoothing) in &roster.peers {
            authority.connect(name);
            nodes.insert(
                name.clone(),
                Self::Peer(Peer::new(name.clone(), empty.pack().clone(), smoothing)),
            );
        }
        nodes.insert(AUTHORITY.into(), Self::Authority(authority));
        nodes
    }

    fn obey(&mut self, command: &Command, recorder: &mut Recorder) -> Result<bool, Error> {
        use Command::*;
        let authority = match (self, command) {
            (Self::Authority(authority), _) => authority,
            (Self::Peer(peer), Connect { .. }) => return Ok(peer.connect()),
            (Self::Peer(peer), Disconnect { .. }) => return Ok(peer.disconnect(recorder)),
            (Self::Peer(peer), Input { step, owner }) => {
                return Ok(peer.input(actor_of(step)?.clone(), step.action.clone(), owner.clone()));
            }
            (Self::Peer(_), _) => return Ok(false),
        };
        match command {
            Publish { peer, world } => authority.publish(world, peer),
            Withdraw { peer, world } => Ok(authority.withdraw(world, peer)),
            Dispose { world } => Ok(authority.dispose(world, recorder)),
            Transfer { actor, world, at } => authority.transfer(actor, world, *at).map(|()| true),
            SetControl { actor, peer } => authority.set_control(actor, peer.clone()).map(|()| true),
            SetVisible { actor, peer, value } => {
                authority.set_visible(actor, peer, *value).map(|()| true)
            }
            SetVar { actor, name, value } => authority
                .set_var(actor, name.clone(), value.clone())
                .map(|()| true),
            Disconnect { peer } => authority.disconnect(peer),
            Connect { peer } => Ok(authority.connect(peer)),
            Input { .. } => Ok(false),
        }
    }
}

fn actor_of(order: &Order) -> Result<&Name, Fault> {
    order
        .actor
        .as_ref()
        .ok_or(Fault::NoActor(order.action.verb()))
}

fn decode<T: DeserializeOwned>(data: &str) -> Reply<T> {
    serde_json::from_str(data).map_err(|error| format!("a bad packet: {error}"))
}

fn encode((to, packet): (Name, impl Serialize)) -> Message {
    Message {
        to,
        data: json::to_string(&packet).into(),
    }
}

impl Node for EngineNode {
    fn receive(&mut self, from: &Name, data: &str, recorder: &mut Recorder) -> Reply<()> {
        match self {
            Self::Authority(authority) => {
                decode(data).map(|packet| authority.receive(from, packet, recorder))
            }
            Self::Peer(peer) => decode(data).map(|packet| peer.receive(packet)),
        }
    }

    fn spawn(&mut self, actor: &Spawn, placement: &Placement) -> Reply<()> {
        let Self::Authority(authority) = self else {
            return Err("only the authority spawns actors".into());
        };
        authority
            .spawn(actor, placement.clone())
            .map_err(|error| error.to_string())
    }

    fn command(&mut self, command: &Command, recorder: &mut Recorder) -> Reply<bool> {
        self.obey(command, recorder)
            .map_err(|error| error.to_string())
    }

    fn advance(
        &mut self,
        milliseconds: u32,
        steps: &[Order],
        recorder: &mut Recorder,
    ) -> Reply<()> {
        let advanced = match self {
            Self::Authority(authority) => (steps.iter())
                .try_for_each(|step| authority.step(actor_of(step)?, &step.action))
                .and_then(|()| authority.advance(milliseconds, recorder)),
            Self::Peer(peer) => peer.advance(milliseconds, recorder),
        };
        advanced.map_err(|error| error.to_string())
    }

    fn send(&mut self) -> Reply<Vec<Message>> {
        Ok(match self {
            Self::Authority(authority) => authority.send().into_iter().map(encode).collect(),
            Self::Peer(peer) => peer
                .send()
                .into_iter()
                .map(|packet| encode((AUTHORITY.into(), packet)))
                .collect(),
        })
    }

    fn show(&mut self, recorder: &mut Recorder) -> Reply<View> {
        Ok(match self {
            Self::Authority(authority) => authority.show(recorder),
            Self::Peer(peer) => peer.show(recorder),
        })
    }
}
