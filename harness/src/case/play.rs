//! A case tick by tick, and its run on the engine.

use std::sync::Arc;

use m2parity_engine::resource::Pack;
use m2parity_engine::{Fault, Mistakes, Observer, World};

use super::{Case, CaseFile};
use crate::yaml::Segment::{self, Index, Key};
use crate::{Error, Result};

/// Which actors and steps belong to each tick, with repeats expanded.
#[derive(Clone, Debug)]
pub struct Schedule {
    /// Pairs of a tick and an index into the case's list, sorted.
    spawns: Vec<(u32, u32)>,
    steps: Vec<(u32, u32)>,
}

/// One tick of a [`Schedule`].
#[derive(Clone, Copy)]
pub struct Due<'a> {
    pub milliseconds: u32,
    spawns: &'a [(u32, u32)],
    steps: &'a [(u32, u32)],
}

impl<'a> Due<'a> {
    /// Indices into the case's actors.
    pub fn spawns(self) -> impl Iterator<Item = usize> + 'a {
        self.spawns.iter().map(|&(_, index)| index as usize)
    }

    /// Indices into the case's steps.
    pub fn steps(self) -> impl Iterator<Item = usize> + 'a {
        self.steps.iter().map(|&(_, index)| index as usize)
    }

    #[inline(never)]
    fn apply(self, file: &CaseFile, world: &mut World, observer: &mut impl Observer) -> Result<()> {
        for index in self.spawns() {
            let spawned = world.spawn(&file.case.actors[index].actor, observer);
            spawned.map_err(|fault| file.locate(fault, &[Key("actors"), Index(index)]))?;
        }
        for index in self.steps() {
            let step = &file.case.steps[index];
            let applied = world.apply(step.actor.as_deref(), &step.action, observer);
            applied.map_err(|fault| file.locate(fault, &[Key("steps"), Index(index)]))?;
        }
        Ok(())
    }
}

/// How far a walk through a schedule has come.
#[derive(Clone, Copy, Default)]
struct Cursor {
    tick: u32,
    /// The next tick that has a spawn or a step.
    idle_until: u32,
    spawns: usize,
    steps: usize,
}

impl Schedule {
    pub fn of(case: &Case) -> Self {
        let mut spawns: Vec<_> = case
            .actors
            .iter()
            .map(|entrance| entrance.tick)
            .zip(0..)
            .collect();
        let repeats = case
            .steps
            .iter()
            .zip(0..)
            .flat_map(|(step, index)| step.ticks().map(move |tick| (tick, index)));
        let mut steps: Vec<_> = repeats.collect();
        // Stable sorts, which merge the runs that repeats are already in.
        spawns.sort_by_key(|&(tick, _)| tick);
        steps.sort_by_key(|&(tick, _)| tick);
        Self { spawns, steps }
    }

    #[inline(always)]
    fn next<'a>(&'a self, case: &Case, cursor: &mut Cursor) -> Option<Due<'a>> {
        let tick = Some(cursor.tick).filter(|&tick| tick < case.ticks)?;
        let mut due = Due {
            milliseconds: case.deltas[tick as usize % case.deltas.len()],
            spawns: &[],
            steps: &[],
        };
        cursor.tick += 1;
        if tick >= cursor.idle_until {
            let mut idle_until = u32::MAX;
            let mut take = |list: &'a [(u32, u32)], from: &mut usize| {
                let rest = &list[*from..];
                let (now, later) =
                    rest.split_at(rest.iter().take_while(|entry| entry.0 == tick).count());
                idle_until = later
                    .first()
                    .map_or(idle_until, |entry| entry.0.min(idle_until));
                *from += now.len();
                now
            };
            (due.spawns, due.steps) = (
                take(&self.spawns, &mut cursor.spawns),
                take(&self.steps, &mut cursor.steps),
            );
            cursor.idle_until = idle_until;
        }
        Some(due)
    }

    pub fn ticks<'a>(&'a self, case: &'a Case) -> impl Iterator<Item = Due<'a>> {
        let mut cursor = Cursor::default();
        std::iter::from_fn(move || self.next(case, &mut cursor))
    }
}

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
        if !due.spawns.is_empty() || !due.steps.is_empty() {
            due.apply(file, &mut self.world, observer)?;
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
