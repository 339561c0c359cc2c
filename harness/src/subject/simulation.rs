//! The simulation contract: six synchronous hooks.

use super::calls::{self, Hooks, Local, Reply};
pub use crate::format::protocol::simulation::{AUTHORITY, Control, Input, Snapshot, TickInputs};
use crate::format::protocol::simulation::{Answer, Call};
use crate::format::trace::Recorder;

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

impl calls::Call for Call {
    type Answer = Answer;
}

impl Call {
    pub(crate) fn make(
        &self,
        simulation: &mut impl Simulation,
        recorder: &mut Recorder,
    ) -> Reply<Answer> {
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

/// The six hooks, as the harness calls them.
pub type SimulationHooks<'a> = Box<dyn Hooks<Call> + 'a>;

/// Wraps a simulation for the harness.
pub fn hooks<'a>(mut simulation: impl Simulation + 'a) -> SimulationHooks<'a> {
    Box::new(Local::new(move |call: &Call, recorder| {
        call.make(&mut simulation, recorder)
    }))
}
