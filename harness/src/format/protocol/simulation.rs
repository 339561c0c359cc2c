//! The messages of the simulation contract (docs/multiplayer.md).

use std::collections::BTreeMap;
use std::sync::Arc;

use m2parity_engine::{Name, Spawn};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::format::case::Order;

/// The peer that may drive every actor. A case's steps are its inputs.
pub const AUTHORITY: u32 = 0;

/// The peer that controls an actor, besides the authority.
pub type Control = BTreeMap<Name, u32>;

/// A snapshot, as any text that the subject likes.
pub type Snapshot = Arc<str>;

/// A step that a peer asks for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Input {
    /// Whom the input says it is from.
    pub peer: u32,
    /// Its place among that peer's inputs.
    pub sequence: u32,
    /// The step.
    #[serde(flatten)]
    pub order: Order,
}

/// All that one tick is given.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct TickInputs {
    /// The tick's number, from 0.
    pub tick: u32,
    /// The tick's length in milliseconds.
    pub ms: u32,
    /// In a game case, the server's clock in this tick, in milliseconds.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub server_time: Option<u32>,
    /// The actors that enter, before the inputs.
    pub spawns: Vec<Spawn>,
    /// Sorted by peer, and then by sequence.
    pub inputs: Vec<Input>,
}

/// A call on one of the six hooks.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[derive(strum::IntoStaticStr, strum::VariantNames)]
#[serde(tag = "type", rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[schemars(rename = "SimulationCall")]
#[rustfmt::skip]
pub enum Call {
    CaptureState,
    ValidateState { state: Snapshot },
    RestoreState { state: Snapshot },
    ValidateInput { sender: u32, input: Input },
    SimulateTick(Arc<TickInputs>),
    StatesEqual { a: Snapshot, b: Snapshot, tolerance: f64 },
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "SimulationAnswer")]
pub struct Answer {
    /// From `capture_state`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub state: Option<Snapshot>,
    /// From `states_equal`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub equal: Option<bool>,
}
