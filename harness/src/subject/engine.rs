//! Our own engine as a subject.

use m2parity_engine::Mistakes;

use super::{Capabilities, Greeting, Job, Subject};
use crate::Result;
use crate::trace::{EngineTicks, Trace};

pub struct Engine {
    greeting: Greeting,
    mistakes: Mistakes,
}

impl Engine {
    pub fn new(mistakes: Mistakes) -> Self {
        Self { greeting: Greeting::of_engine(), mistakes }
    }

    /// The engine, declaring only what some port declares.
    pub fn limited_to(capabilities: Capabilities) -> Self {
        Self { greeting: Greeting { capabilities, ..Greeting::of_engine() }, mistakes: Mistakes::NONE }
    }
}

impl Subject for Engine {
    fn greeting(&self) -> &Greeting {
        &self.greeting
    }

    fn run(&mut self, job: Job) -> Result<Option<Trace>> {
        job.on_engine(self.mistakes).into_trace().map(Some)
    }
}

impl<'a> Job<'a> {
    /// The engine's trace of the case.
    pub fn on_engine(self, mistakes: Mistakes) -> EngineTicks<'a> {
        EngineTicks::new(self.case, self.assets.pack.clone(), mistakes)
    }
}
