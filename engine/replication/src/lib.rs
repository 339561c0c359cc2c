//! Replication: one [`Authority`] runs the worlds, and each [`Peer`] shows and predicts those
//! published to it.
//!
//! This is our own design (docs/multiplayer.md), not the client's. It does no I/O: the caller
//! carries the [`Packet`]s, and may lose, repeat and reorder them.
//!
//! Since a world is deterministic, the authority sends only what was done to it in each tick. A
//! snapshot goes along where a peer could not work the result out: when it joins, or when an actor
//! that it cannot see has had an effect.

#![warn(missing_docs)]

mod authority;
mod effects;
mod feed;
mod link;
mod once;
mod peer;
mod replica;

use std::collections::BTreeMap;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use self::authority::{Authority, Placement};
pub use self::link::{Input, Packet, Update};
pub use self::peer::{MAX_UNCONFIRMED, Peer};
use m2parity_engine::{Fault, Name, Observer, SnapshotError, UnknownName, Vec3, Verb};

/// A synced variable's value.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs, reason = "each is named after its type")]
pub enum Var {
    Int(i64),
    Bool(bool),
    Float(f32),
    String(String),
    Vec2([f32; 2]),
    Vec3([f32; 3]),
    Quaternion([f32; 4]),
}

impl Var {
    /// Whether every number in it is finite.
    pub fn is_finite(&self) -> bool {
        let numbers = match self {
            Self::Float(number) => std::slice::from_ref(number),
            Self::Vec2(numbers) => numbers,
            Self::Vec3(numbers) => numbers,
            Self::Quaternion(numbers) => numbers,
            Self::Int(_) | Self::Bool(_) | Self::String(_) => return true,
        };
        numbers.iter().all(|number| number.is_finite())
    }
}

/// An actor's synced variables, by name.
pub type Vars = Arc<BTreeMap<Name, Var>>;

/// What a node shows: its worlds, and their actors.
pub type View = BTreeMap<Name, BTreeMap<Name, Figure>>;

/// What is shown of an actor besides its state.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Figure {
    /// Where it is drawn.
    pub shown: Vec3,
    /// Its synced variables.
    #[serde(default)]
    pub vars: Vars,
}

/// How a peer's drawn positions follow the simulated ones.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Smoothing {
    /// How many times a second the gap halves.
    pub rate: f32,
    /// A gap longer than this, in centimetres, is closed at once.
    pub snap: f32,
}

impl Default for Smoothing {
    fn default() -> Self {
        Self {
            rate: 50.0,
            snap: 500.0,
        }
    }
}

impl Smoothing {
    /// sync.smooth and sync.snap
    fn follow(self, shown: Vec3, target: Vec3, seconds: f32) -> Vec3 {
        let gap = target - shown;
        if gap.length() > self.snap {
            target
        } else {
            shown + gap * (1.0 - (-self.rate * seconds).exp2())
        }
    }
}

/// The records that only a node of a session writes.
#[derive(Clone, Copy, Debug, Serialize, JsonSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
#[allow(missing_docs, reason = "docs/multiplayer.md lists the fields")]
#[rustfmt::skip]
pub enum News<'a> {
    /// The peer now holds this world.
    WorldAdded { world: &'a str },
    /// The peer no longer holds it.
    WorldRemoved { world: &'a str },
    /// The actor came into the peer's view. `despawn` says that it left.
    Appeared { world: &'a str },
    /// The peer restored and replayed, and the actor came out differently.
    Correction,
    /// The hit just shown awaits the authority's word. `id` counts the actor's hits on that victim.
    Predicted { victim: &'a str, id: u32 },
    /// The authority has that hit too.
    Confirmed { victim: &'a str, id: u32 },
    /// The authority does not have that hit.
    Undone { victim: &'a str, id: u32 },
    /// The authority refused that peer's input for the actor.
    Refused { peer: &'a str },
}

/// An observer of a node.
pub trait Audience: Observer {
    /// Hears a record that only a node writes.
    fn news(&mut self, actor: Option<&str>, news: &News);
}

/// Why a node refuses a call, or cannot go on.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[allow(missing_docs, reason = "each has its message")]
pub enum Error {
    #[error(transparent)]
    World(#[from] Fault),
    #[error(transparent)]
    Unknown(#[from] UnknownName),
    #[error(transparent)]
    Snapshot(#[from] SnapshotError),
    #[error("the authority has been silent for the limit of {MAX_UNCONFIRMED} ticks; disconnect")]
    AuthoritySilent,
    #[error("`{0}` is not a step that an actor of a world takes")]
    NotAnActorsStep(Verb),
}

fn find<'m, T>(
    map: &'m mut BTreeMap<Name, T>,
    what: &'static str,
    name: &str,
) -> Result<&'m mut T, UnknownName> {
    if !map.contains_key(name) {
        return Err(UnknownName::among(what, name, map.keys()));
    }
    Ok(map.get_mut(name).expect("the key was just found"))
}
