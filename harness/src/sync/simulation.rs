//! The simulation contract: six synchronous hooks.

use std::collections::BTreeMap;
use std::sync::Arc;

use m2parity_engine::{Name, Spawn};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::subject::calls::{self, Hooks, Local, Reply};
use crate::subject::protocol::Order;
use crate::trace::Recorder;

/// The peer that may drive every actor. A case's steps are its inputs.
pub const AUTHORITY: u32 = 0;

/// The peer that controls an actor, besides the authority.
pub type Control = BTreeMap<Name, u32>;

/// A snapshot, as any text that the subject likes.
pub type Snapshot = Arc<str>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Input {
    /// Whom the input says it is from.
    pub peer: u32,
    pub sequence: u32,
    #[serde(flatten)]
    pub order: Order,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct TickInputs {
    pub tick: u32,
    /// The tick's length in milliseconds.
    pub ms: u32,
    pub spawns: Vec<Spawn>,
    /// Sorted by peer, and then by sequence.
    pub inputs: Vec<Input>,
}

/// A world that can be rolled back. [`hooks`] makes one into what [`Subject::simulation`] gives.
///
/// [`Subject::simulation`]: crate::subject::Subject::simulation
pub trait Simulation {
    /// Everything that a later tick depends on, the generator included.
    fn capture_state(&mut self) -> Reply<Snapshot>;

    /// Refuses a damaged snapshot, and changes nothing.
    fn validate_state(&mut self, state: &str) -> Reply<()>;

    /// Refuses a damaged snapshot, and then changes nothing.
    fn restore_state(&mut self, state: &str) -> Reply<()>;

    /// Refuses an input unless its actor is there and `sender` may drive it. Changes nothing.
    fn validate_input(&mut self, sender: u32, input: &Input) -> Reply<()>;

    /// Runs one tick, and reports its records and state.
    fn simulate_tick(&mut self, tick: &TickInputs, recorder: &mut Recorder) -> Reply<()>;

    /// Whether the two hold the same, with fractional numbers at most `tolerance` apart.
    fn states_equal(&mut self, a: &str, b: &str, tolerance: f64) -> Reply<bool>;
}

/// A call on one of the six hooks.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema, strum::IntoStaticStr, strum::VariantNames)]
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

impl calls::Call for Call {
    type Answer = Answer;
}

impl Call {
    pub fn make(&self, simulation: &mut impl Simulation, recorder: &mut Recorder) -> Reply<Answer> {
        let mut answer = Answer::default();
        match self {
            Self::CaptureState => answer.state = Some(simulation.capture_state()?),
            Self::ValidateState { state } => simulation.validate_state(state)?,
            Self::RestoreState { state } => simulation.restore_state(state)?,
            Self::ValidateInput { sender, input } => simulation.validate_input(*sender, input)?,
            Self::SimulateTick(tick) => simulation.simulate_tick(tick, recorder)?,
            Self::StatesEqual { a, b, tolerance } => {
                answer.equal = Some(simulation.states_equal(a, b, *tolerance)?)
            }
        }
        Ok(answer)
    }
}

pub type SimulationHooks<'a> = Box<dyn Hooks<Call> + 'a>;

pub fn hooks<'a>(mut simulation: impl Simulation + 'a) -> SimulationHooks<'a> {
    Box::new(Local::new(move |call: &Call, recorder| {
        call.make(&mut simulation, recorder)
    }))
}
