//! A case tick by tick.

use m2parity_engine::Level;

use super::Case;

/// Which actors and steps belong to each tick, with repeats expanded.
#[derive(Clone, Debug)]
pub struct Schedule {
    /// Each with its tick, in the order in which they happen.
    items: Vec<(u32, Item)>,
}

/// An index into one of the case's lists.
#[derive(Clone, Copy, Debug)]
pub enum Item {
    Spawn(u32),
    Step(u32),
}

/// One tick of a [`Schedule`].
#[derive(Clone, Copy)]
pub struct Due<'a> {
    pub milliseconds: u32,
    items: &'a [(u32, Item)],
}

impl<'a> Due<'a> {
    /// The spawns, and then the steps.
    #[inline(always)]
    pub fn items(self) -> impl Iterator<Item = Item> + 'a {
        self.items.iter().map(|&(_, item)| item)
    }
}

/// How far a walk through a schedule has come.
#[derive(Clone, Copy, Default)]
pub struct Cursor {
    tick: u32,
    /// The next tick that has an item.
    idle_until: u32,
    items: usize,
}

impl Cursor {
    /// How many ticks have been given.
    pub fn ticks(self) -> u32 {
        self.tick
    }
}

impl Schedule {
    pub fn of(case: &Case) -> Self {
        let mut entrances = Vec::from_iter(case.actors.iter().zip(0..));
        // In a game, main arrives before the others.
        if case.level == Level::Game {
            entrances.sort_by_key(|(entrance, _)| !entrance.actor.main);
        }
        let mut items = Vec::new();
        for (entrance, index) in entrances {
            items.push((entrance.tick, Item::Spawn(index)));
        }
        for (step, index) in case.steps.iter().zip(0..) {
            items.extend(step.ticks().map(|tick| (tick, Item::Step(index))));
        }
        // A stable sort, which merges the runs that repeats are already in.
        items.sort_by_key(|&(tick, _)| tick);
        Self { items }
    }

    #[inline(always)]
    pub fn next<'a>(&'a self, case: &Case, cursor: &mut Cursor) -> Option<Due<'a>> {
        let tick = Some(cursor.tick).filter(|&tick| tick < case.ticks)?;
        let mut due = Due {
            milliseconds: case.deltas[(tick % case.deltas.len() as u32) as usize],
            items: &[],
        };
        cursor.tick += 1;
        if tick >= cursor.idle_until {
            let rest = &self.items[cursor.items..];
            let count = rest.iter().take_while(|&&(own, _)| own == tick).count();
            due.items = &rest[..count];
            cursor.items += count;
            cursor.idle_until = rest.get(count).map_or(u32::MAX, |&(later, _)| later);
        }
        Some(due)
    }

    pub fn ticks<'a>(&'a self, case: &'a Case) -> impl Iterator<Item = Due<'a>> {
        let mut cursor = Cursor::default();
        std::iter::from_fn(move || self.next(case, &mut cursor))
    }
}
