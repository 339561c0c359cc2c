//! What the two ends send each other, and how it arrives once and in order over a link that
//! promises neither.

use std::collections::VecDeque;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::{Error, Vars};
use m2parity_engine::{
    Action, Fault, Level, Name, Observer, Spawn, TickInput, TickItem, Verb, World,
};

/// Bounds a packet's size while the other end is silent.
const ITEMS_PER_PACKET: usize = 256;

/// A peer's request that an actor take a step.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Input {
    /// The tick that it is meant for. One that comes later is applied when it comes.
    pub tick: u32,
    /// Who is to take it.
    pub actor: Name,
    /// The step.
    pub action: Action,
    /// Whom the sender says it is from. The authority pays no attention (sync.sender).
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub owner: Option<Name>,
}

impl Input {
    /// Whether a world that has those actors can take it. Only the authority removes actors.
    pub(crate) fn is_playable(&self, is_present: impl Fn(&str) -> bool) -> bool {
        self.action.verb() != Verb::Despawn
            && check_step(&self.action).is_ok()
            && is_present(&self.actor)
            && self
                .action
                .other_actor()
                .is_none_or(|(_, other)| is_present(other))
    }

    pub(crate) fn edit(&self) -> Edit {
        Edit::Step {
            actor: self.actor.clone(),
            action: self.action.clone(),
        }
    }
}

/// Refuses a step that no world would take for an actor.
pub(crate) fn check_step(action: &Action) -> Result<(), Error> {
    let verb = action.verb();
    if verb.level() != Level::Actor || !verb.has_actor() {
        return Err(Error::NotAnActorsStep(verb));
    }
    Ok(action.check().map_err(Fault::from)?)
}

/// Something done to a world at the start of a tick.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Edit {
    Spawn(Spawn),
    Step { actor: Name, action: Action },
}

impl Edit {
    fn item(&self) -> TickItem<'_> {
        match self {
            Self::Spawn(spawn) => TickItem::Spawn(spawn),
            Self::Step { actor, action } => TickItem::Step(Some(actor), action),
        }
    }
}

/// A world's tick with these edits.
pub(crate) fn run_tick(
    world: &mut World,
    milliseconds: u32,
    edits: &[Edit],
    observer: &mut impl Observer,
) -> Result<(), Fault> {
    let input = TickInput {
        milliseconds,
        items: edits.iter().map(Edit::item),
    };
    world.tick(input, observer).map_err(|error| error.fault)
}

/// What replication adds to an actor.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Extras {
    pub controller: Option<Name>,
    pub vars: Vars,
}

/// One tick of one world, as one peer may see it. A tick in which nothing was done needs none.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Frame {
    pub edits: Vec<Edit>,
    /// The world at the end of the tick, in Base64.
    pub snapshot: Option<Arc<str>>,
    /// Those that changed.
    pub extras: Vec<(Name, Extras)>,
}

/// What the authority tells a peer.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Update {
    pub(crate) tick: u32,
    pub(crate) change: Change,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Change {
    Frame(Name, Frame),
    Withdrawn(Name),
    /// The input of this number was applied or refused.
    Settled(u32),
}

/// Items are numbered, and sent again until they are acknowledged.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Packet<T> {
    /// How many items the sender has received.
    received: u32,
    /// The number of the first of `items`.
    first: u32,
    /// Inputs or updates, in order.
    pub items: Vec<T>,
    /// From the authority: with these items, the peer knows all of this many ticks.
    pub(crate) ticks: u32,
}

/// One end of a connection, which sends items of type `T`.
#[derive(Clone, Debug)]
pub(crate) struct Link<T> {
    unacknowledged: VecDeque<T>,
    /// The number of the first of those.
    first: u32,
    received: u32,
}

impl<T> Default for Link<T> {
    fn default() -> Self {
        Self {
            unacknowledged: VecDeque::new(),
            first: 0,
            received: 0,
        }
    }
}

impl<T: Clone> Link<T> {
    /// How many items it has been given, which is the number of the next.
    pub fn count(&self) -> u32 {
        self.first + self.unacknowledged.len() as u32
    }

    pub fn push(&mut self, item: T) {
        self.unacknowledged.push_back(item);
    }

    /// With the oldest unacknowledged items. Also gives the first that did not fit.
    pub fn packet(&self) -> (Packet<T>, Option<&T>) {
        let items = self
            .unacknowledged
            .iter()
            .take(ITEMS_PER_PACKET)
            .cloned()
            .collect();
        (
            Packet {
                first: self.first,
                items,
                ..self.heartbeat()
            },
            self.unacknowledged.get(ITEMS_PER_PACKET),
        )
    }

    /// With no items, so it counts only for a receiver that has them all.
    pub fn heartbeat(&self) -> Packet<T> {
        Packet {
            received: self.received,
            first: self.count(),
            items: Vec::new(),
            ticks: 0,
        }
    }

    /// The packet's new items with their numbers (sync.duplicates), or nothing if earlier ones are
    /// still missing.
    pub fn accept<U>(&mut self, packet: Packet<U>) -> Option<Vec<(u32, U)>> {
        let acknowledged = packet.received.clamp(self.first, self.count());
        self.unacknowledged
            .drain(..(acknowledged - self.first) as usize);
        self.first = acknowledged;
        let known = self.received.checked_sub(packet.first)?;
        let new: Vec<_> = (self.received..)
            .zip(packet.items.into_iter().skip(known as usize))
            .collect();
        self.received += new.len() as u32;
        Some(new)
    }
}
