//! A case running on the engine.

use std::sync::Arc;

use m2parity_engine::resource::Pack;
use m2parity_engine::{Fault, Mistakes, Observer, TickError, TickInput, TickItem, World};

use crate::format::case::{CaseFile, Cursor, Due, Schedule};
use crate::format::trace::{Recorder, Tick, Ticks, Trace};
use crate::format::yaml::Segment::{self, Index, Key};
use crate::{Error, Result};

/// A case running on the engine.
pub struct Performance<'a> {
    /// As of the last tick that ran.
    pub world: World,
    file: &'a CaseFile,
    schedule: Schedule,
    cursor: Cursor,
}

impl<'a> Performance<'a> {
    /// Before its first tick.
    pub fn new(file: &'a CaseFile, pack: Arc<Pack>, mistakes: Mistakes) -> Self {
        let world = World::new(pack, file.case.settings(mistakes));
        Self {
            world,
            file,
            schedule: Schedule::of(&file.case),
            cursor: Cursor::default(),
        }
    }

    /// Runs the next tick, or says that there is none.
    #[inline(always)]
    pub fn tick(&mut self, observer: &mut impl Observer) -> Result<bool> {
        let case = &self.file.case;
        let Some(due) = self.schedule.next(case, &mut self.cursor) else {
            return Ok(false);
        };
        let spawn = |index: usize| TickItem::Spawn(&case.actors[index].actor);
        let step = |index: usize| {
            let step = &case.steps[index];
            TickItem::Step(step.actor.as_deref(), &step.action)
        };
        let input = TickInput {
            milliseconds: due.milliseconds,
            items: due.spawns().map(spawn).chain(due.steps().map(step)),
        };
        match self.world.tick(input, observer) {
            Ok(()) => Ok(true),
            Err(error) => Err(self.file.locate_in_tick(error, due)),
        }
    }
}

impl CaseFile {
    #[cold]
    fn locate_in_tick(&self, error: TickError, due: Due) -> Error {
        let spawns = due.spawns().map(|index| [Key("actors"), Index(index)]);
        let steps = due.steps().map(|index| [Key("steps"), Index(index)]);
        match error.item.and_then(|item| spawns.chain(steps).nth(item)) {
            Some(path) => self.locate(error.fault, &path),
            None => self.locate(error.fault, &[Key("steps")]),
        }
    }

    #[cold]
    fn locate(&self, fault: Fault, path: &[Segment]) -> Error {
        match fault {
            Fault::Resource(error) => error.into(),
            other => self.error(path, other),
        }
    }

    /// Refuses a case whose races the pack lacks, whatever subject is to run it.
    pub fn check_races(&self, pack: &Arc<Pack>) -> Result<()> {
        let mut world = World::new(pack.clone(), Default::default());
        for (index, entrance) in self.case.actors.iter().enumerate() {
            world
                .spawn(&entrance.actor, &mut ())
                .map_err(|fault| self.locate(fault, &[Key("actors"), Index(index)]))?;
        }
        Ok(())
    }
}

/// The engine's trace of a case, made as it is read.
pub struct EngineTicks<'a> {
    performance: Performance<'a>,
    recorder: Recorder,
}

impl<'a> EngineTicks<'a> {
    pub fn new(case: &'a CaseFile, pack: Arc<Pack>, mistakes: Mistakes) -> Self {
        Self {
            performance: Performance::new(case, pack, mistakes),
            recorder: Recorder::default(),
        }
    }

    pub fn into_trace(mut self) -> Result<Trace> {
        while self.performance.tick(&mut self.recorder)? {
            self.recorder.end_tick();
        }
        Ok(self.recorder.finish())
    }
}

impl Ticks for EngineTicks<'_> {
    fn next_tick(&mut self) -> Result<Option<Tick<'_>>> {
        self.recorder.discard();
        Ok(self.performance.tick(&mut self.recorder)?.then(|| {
            self.recorder.end_tick();
            self.recorder.last_tick()
        }))
    }
}
