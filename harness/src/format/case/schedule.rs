//! A case tick by tick.

use m2parity_engine::Level;

use super::Case;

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
}

/// How far a walk through a schedule has come.
#[derive(Clone, Copy, Default)]
pub struct Cursor {
    tick: u32,
    /// The next tick that has a spawn or a step.
    idle_until: u32,
    spawns: usize,
    steps: usize,
}

impl Cursor {
    /// How many ticks have been given.
    pub fn ticks(self) -> u32 {
        self.tick
    }
}

impl Schedule {
    pub fn of(case: &Case) -> Self {
        let mut spawns: Vec<_> = case
            .actors
            .iter()
            .map(|entrance| entrance.tick)
            .zip(0..)
            .collect();
        // In a game, main arrives before the others.
        if case.level == Level::Game {
            spawns.sort_by_key(|&(_, index)| !case.actors[index as usize].actor.main);
        }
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
    pub fn next<'a>(&'a self, case: &Case, cursor: &mut Cursor) -> Option<Due<'a>> {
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
