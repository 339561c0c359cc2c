//! A case running on the engine.

use std::sync::Arc;

use m2parity_engine::resource::Pack;
use m2parity_engine::{
    Action, Fault, Level, Mistakes, NotCovered, Observer, TickError, TickInput, TickItem, load_race,
};

use super::{Model, Skew, WorldOrGame};
use crate::format::case::{CaseFile, Cursor, Due, Entrance, Item, Schedule};
use crate::format::trace::{Recorder, Tick, Ticks, Trace};
use crate::format::yaml::Segment::{self, Index, Key};
use crate::{Error, Result};

/// A case running on the engine.
pub struct Performance<'a> {
    /// As of the last tick that ran.
    pub world: WorldOrGame,
    file: &'a CaseFile,
    /// In a game case, each actor's `gc_add`.
    arrivals: Vec<Action>,
    schedule: Schedule,
    cursor: Cursor,
    /// Those still to come, the latest first.
    skews: Vec<Skew>,
}

impl<'a> Performance<'a> {
    /// Before its first tick.
    pub fn new(file: &'a CaseFile, pack: Arc<Pack>, model: impl Into<Model>) -> Self {
        let Model {
            mistakes,
            mut skews,
        } = model.into();
        skews.reverse();
        let actors = file.case.actors.iter();
        Self {
            world: file.world_or_game(pack, mistakes),
            file,
            arrivals: actors.filter_map(Entrance::arrival).collect(),
            schedule: Schedule::of(&file.case),
            cursor: Cursor::default(),
            skews,
        }
    }

    /// Runs the next tick, or says that there is none.
    #[inline(always)]
    pub fn tick(&mut self, observer: &mut impl Observer) -> Result<bool> {
        let case = &self.file.case;
        let Some(due) = self.schedule.next(case, &mut self.cursor) else {
            return Ok(false);
        };
        while let Some(skew) = self.skews.pop_if(|it| it.tick < self.cursor.ticks()) {
            self.world.skew_clocks(skew.actor.as_deref(), skew.seconds);
        }
        let input = TickInput {
            milliseconds: due.milliseconds,
            items: due.items().map(|item| match item {
                Item::Spawn(index) => {
                    let actor = &case.actors[index as usize].actor;
                    match self.arrivals.get(index as usize) {
                        Some(arrival) => TickItem::Step(Some(&actor.id), arrival),
                        None => TickItem::Spawn(actor),
                    }
                }
                Item::Step(index) => {
                    let step = &case.steps[index as usize];
                    TickItem::Step(step.actor.as_deref(), &step.action)
                }
            }),
        };
        match self.world.tick(input, observer) {
            Ok(()) => Ok(true),
            Err(error) => Err(self
                .file
                .locate_in_tick(error, due, self.cursor.ticks() - 1)),
        }
    }
}

impl CaseFile {
    /// The engine before the case's first tick.
    pub(crate) fn world_or_game(&self, pack: Arc<Pack>, mistakes: Mistakes) -> WorldOrGame {
        WorldOrGame::new(pack, self.case.settings(mistakes), self.case.entries())
            .expect("a valid case has a valid roster")
    }

    #[cold]
    fn locate_in_tick(&self, TickError { item, fault }: TickError, due: Due, tick: u32) -> Error {
        let path = match item.and_then(|item| due.items().nth(item)) {
            Some(Item::Spawn(index)) => Some([Key("actors"), Index(index as usize)]),
            Some(Item::Step(index)) => Some([Key("steps"), Index(index as usize)]),
            None => self.path_of_actor_in(&fault),
        };
        let path = path.as_ref().map_or(&[Key("steps")][..], |path| path);
        match fault {
            Fault::NotCovered(cause) => self.error(path, format!("in tick {tick}, {cause}")),
            other => self.locate(other, path),
        }
    }

    fn path_of_actor_in(&self, fault: &Fault) -> Option<[Segment<'static>; 2]> {
        let Fault::NotCovered(NotCovered::TooFar(id) | NotCovered::AddingLeaver(id)) = fault else {
            return None;
        };
        let mut actors = self.case.actors.iter();
        let index = actors.position(|entrance| entrance.actor.id == *id)?;
        Some([Key("actors"), Index(index)])
    }

    #[cold]
    fn locate(&self, fault: Fault, path: &[Segment]) -> Error {
        match fault {
            Fault::Resource(error) => error.into(),
            other => self.error(path, other),
        }
    }

    /// Refuses a game case that runs into something that no golden covers, whatever the subject.
    pub(crate) fn check_covered(&self, pack: &Arc<Pack>) -> Result<()> {
        if self.case.level == Level::Game {
            let mut performance = Performance::new(self, pack.clone(), Mistakes::NONE);
            while performance.tick(&mut ())? {}
        }
        Ok(())
    }

    /// Refuses a case whose races the pack lacks, whatever subject is to run it.
    pub fn check_races(&self, pack: &Pack) -> Result<()> {
        let check = |race, list, index| {
            let loaded = load_race(pack, race, Mistakes::NONE);
            loaded.map_err(|fault| self.locate(fault, &[Key(list), Index(index)]))
        };
        for (index, Entrance { actor, .. }) in self.case.actors.iter().enumerate() {
            for race in [actor.race].into_iter().chain(actor.horse) {
                check(race, "actors", index)?;
            }
        }
        for (index, step) in self.case.steps.iter().enumerate() {
            if let Some((_, horse)) = step.mount() {
                check(horse, "steps", index)?;
            }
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
    pub fn new(case: &'a CaseFile, pack: Arc<Pack>, model: impl Into<Model>) -> Self {
        Self {
            performance: Performance::new(case, pack, model),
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
