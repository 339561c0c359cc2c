//! A case running on the engine.

use std::sync::Arc;

use m2parity_engine::resource::Pack;
use m2parity_engine::{Fault, Mistakes, Observer, World};

use crate::format::case::{CaseFile, Cursor, Due, Schedule};
use crate::format::trace::{Recorder, Tick, Ticks, Trace};
use crate::format::yaml::Segment::{self, Index, Key};
use crate::{Error, Result};

/// A case running on the engine.
pub struct Performance<'a> {
    pub world: World,
    file: &'a CaseFile,
    schedule: Schedule,
    cursor: Cursor,
}

impl<'a> Performance<'a> {
    pub fn new(file: &'a CaseFile, pack: Arc<Pack>, mistakes: Mistakes) -> Self {
        let world = World::new(pack, file.case.settings(mistakes));
        Self {
            world,
            file,
            schedule: Schedule::of(&file.case),
            cursor: Cursor::default(),
        }
    }

    /// Runs the next tick without reporting state, or says that there is none.
    #[inline(always)]
    pub fn advance(&mut self, observer: &mut impl Observer) -> Result<bool> {
        let (file, case) = (self.file, &self.file.case);
        let Some(due) = self.schedule.next(case, &mut self.cursor) else {
            return Ok(false);
        };
        self.world.begin_tick(due.milliseconds);
        if !due.is_idle() {
            apply(due, file, &mut self.world, observer)?;
        }
        self.world
            .end_tick(observer)
            .map_err(|fault| file.locate(fault, &[Key("steps")]))?;
        Ok(true)
    }

    /// Runs the next tick and reports state, or says that there is none.
    pub fn tick(&mut self, observer: &mut impl Observer) -> Result<bool> {
        let ran = self.advance(observer)?;
        if ran {
            self.world.report(observer);
        }
        Ok(ran)
    }
}

impl CaseFile {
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

#[inline(never)]
fn apply(due: Due, file: &CaseFile, world: &mut World, observer: &mut impl Observer) -> Result<()> {
    for index in due.spawns() {
        let spawned = world.spawn(&file.case.actors[index].actor, observer);
        spawned.map_err(|fault| file.locate(fault, &[Key("actors"), Index(index)]))?;
    }
    for index in due.steps() {
        let step = &file.case.steps[index];
        let applied = world.apply(step.actor.as_deref(), &step.action, observer);
        applied.map_err(|fault| file.locate(fault, &[Key("steps"), Index(index)]))?;
    }
    Ok(())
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
