//! Our own engine as a subject.

mod bytes_only;
mod model;
mod nodes;
mod performance;
pub mod serve;
mod simulation;
mod world_or_game;

use m2parity_engine::{Mistakes, World};

pub use self::model::{Model, Skew};
pub use self::nodes::EngineNode;
pub use self::performance::{EngineTicks, Performance};
pub use self::simulation::EngineSimulation;
pub use self::world_or_game::WorldOrGame;
use super::replication::{self, ReplicationHooks};
use super::simulation::SimulationHooks;
use super::{Job, Subject};
use crate::Result;
use crate::format::greeting::{Capabilities, Greeting};
use crate::format::protocol::replication::Roster;
use crate::format::protocol::simulation::Control;
use crate::format::trace::{TickReader, Trace};

/// Our own engine, which agrees with every golden unless it is told to make mistakes.
pub struct Engine {
    greeting: Greeting,
    mistakes: Mistakes,
}

impl Engine {
    /// The engine, making these known mistakes.
    pub fn new(mistakes: Mistakes) -> Self {
        Self {
            greeting: Greeting::of_engine(mistakes),
            mistakes,
        }
    }

    /// The engine, declaring only what some port declares.
    pub fn limited_to(capabilities: Capabilities) -> Self {
        Self {
            greeting: Greeting {
                capabilities,
                ..Greeting::of_engine(Mistakes::NONE)
            },
            mistakes: Mistakes::NONE,
        }
    }
}

impl Subject for Engine {
    fn greeting(&self) -> &Greeting {
        &self.greeting
    }

    fn run(&mut self, job: Job) -> Result<Option<Trace>> {
        job.on_engine(self.mistakes).into_trace().map(Some)
    }

    fn stream(&mut self, job: Job, read: &mut TickReader) -> Result<()> {
        read(&mut job.on_engine(self.mistakes))
    }

    fn simulation(&mut self, job: Job, control: &Control) -> Result<Option<SimulationHooks<'_>>> {
        Ok(Some(super::simulation::hooks(EngineSimulation {
            world: job
                .case
                .world_or_game(job.assets.pack.clone(), self.mistakes),
            control: control.clone(),
        })))
    }

    fn replication(&mut self, job: Job, roster: &Roster) -> Result<Option<ReplicationHooks<'_>>> {
        Ok(Some(replication::hooks(EngineNode::all(
            &job.world(self.mistakes),
            roster,
        ))))
    }
}

impl<'a> Job<'a> {
    /// An empty world with the case's settings.
    pub fn world(self, mistakes: Mistakes) -> World {
        World::new(self.assets.pack.clone(), self.case.case.settings(mistakes))
    }

    /// The engine's trace of the case.
    pub fn on_engine(self, model: impl Into<Model>) -> EngineTicks<'a> {
        EngineTicks::new(self.case, self.assets.pack.clone(), model)
    }

    /// The engine before the case's first tick.
    pub(crate) fn perform(self, model: Model) -> Performance<'a> {
        Performance::new(self.case, self.assets.pack.clone(), model)
    }
}
