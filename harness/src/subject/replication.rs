//! The replication contract: what the harness asks of each node of a session.

use std::collections::BTreeMap;

use m2parity_engine::{Name, Spawn};
use m2parity_replication::{Placement, View};

use super::calls::{self, Hooks, Local, Reply};
use crate::format::case::Order;
use crate::format::case::scenario::Command;
use crate::format::protocol::replication::{Answer, Call, Hook};
pub use crate::format::protocol::replication::{Message, Roster};
use crate::format::trace::Recorder;

/// The authority or a peer.
/// In each tick its methods are called in the order in which they stand here.
///
/// [`hooks`] makes a session's nodes into what
/// [`Subject::replication`](crate::subject::Subject::replication) gives.
pub trait Node {
    /// Takes a message that has arrived. `from` is its true sender.
    fn receive(&mut self, from: &Name, data: &str, recorder: &mut Recorder) -> Reply<()>;

    /// Only on the authority.
    fn spawn(&mut self, actor: &Spawn, placement: &Placement) -> Reply<()>;

    /// Does what a step of the case's `sync` asks, and says whether it could.
    fn command(&mut self, command: &Command, recorder: &mut Recorder) -> Reply<bool>;

    /// Runs the tick. Only the authority is given steps.
    fn advance(&mut self, milliseconds: u32, steps: &[Order], recorder: &mut Recorder)
    -> Reply<()>;

    /// Gives the messages that it sends in this tick.
    fn send(&mut self) -> Reply<Vec<Message>>;

    /// Reports the state of every actor that it shows, and gives the rest of what it shows.
    fn show(&mut self, recorder: &mut Recorder) -> Reply<View>;
}

impl calls::Call for Call {
    type Answer = Answer;
}

/// By name, the authority's included.
pub type Nodes<N> = BTreeMap<Name, N>;

impl Call {
    pub(crate) fn make(
        &self,
        nodes: &mut Nodes<impl Node>,
        recorder: &mut Recorder,
    ) -> Reply<Answer> {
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

/// The nodes of a session, as the harness calls them.
pub type ReplicationHooks<'a> = Box<dyn Hooks<Call> + 'a>;

/// Wraps a session's nodes for the harness.
pub fn hooks<'a>(mut nodes: Nodes<impl Node + 'a>) -> ReplicationHooks<'a> {
    Box::new(Local::new(move |call: &Call, recorder| {
        call.make(&mut nodes, recorder)
    }))
}
