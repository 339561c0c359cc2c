//! Our own engine as a subject.

use m2parity_engine::{Mistakes, World};

use super::{Capabilities, Greeting, Job, Subject};
use crate::Result;
use crate::sync::replication::{self, ReplicationHooks, Roster};
use crate::sync::simulation::{self, Control, SimulationHooks};
use crate::sync::{EngineNode, EngineSimulation};
use crate::trace::{EngineTicks, Trace};

pub struct Engine {
    greeting: Greeting,
    mistakes: Mistakes,
}

impl Engine {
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

    fn simulation(&mut self, job: Job, control: &Control) -> Result<Option<SimulationHooks<'_>>> {
        Ok(Some(simulation::hooks(EngineSimulation {
            world: job.world(self.mistakes),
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
    pub fn on_engine(self, mistakes: Mistakes) -> EngineTicks<'a> {
        EngineTicks::new(self.case, self.assets.pack.clone(), mistakes)
    }
}
