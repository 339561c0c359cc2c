//! When each actor of a trace is there. In a game, an id may leave and be added again.

use std::ops::Range;

use foldhash::{HashMap, HashSet};
use m2parity_engine::{ActorId, RecordType};

use super::{Tick, Trace};

/// One life of an actor or a horse.
#[derive(Clone, Debug, PartialEq)]
pub struct Lifetime {
    /// An index into the trace's actors.
    pub actor: u32,
    /// Those at whose end it is there. The range ends at `u32::MAX` if it never leaves.
    pub ticks: Range<u32>,
}

/// The index of each horse, by its rider's id.
pub(super) type Horses<'t> = HashMap<&'t str, u32>;

impl Trace {
    /// In the order of their first tick. A lifetime lasts from a first state to a `despawn`.
    pub fn lifetimes(&self) -> Vec<Lifetime> {
        let horses = self.horses();
        let mut lifetimes = Vec::<Lifetime>::new();
        let mut open = vec![None::<usize>; self.actors.len()];
        for tick in self.walk() {
            for actor in despawned_in(tick, &horses) {
                if let Some(lifetime) = open[actor as usize].take() {
                    lifetimes[lifetime].ticks.end = tick.number;
                }
            }
            for actor in tick.changes.iter().map(|change| change.actor) {
                if open[actor as usize].is_none() {
                    open[actor as usize] = Some(lifetimes.len());
                    let ticks = tick.number..u32::MAX;
                    lifetimes.push(Lifetime { actor, ticks });
                }
            }
        }
        lifetimes
    }

    pub(super) fn horses(&self) -> Horses<'_> {
        let ids = self.actors.iter().zip(0..);
        ids.filter_map(|(id, index)| Some((ActorId::parse(id).rider()?, index)))
            .collect()
    }
}

/// The actors that despawn in a tick, and their horses.
pub(super) fn despawned_in(tick: Tick, horses: &Horses) -> HashSet<u32> {
    let mut despawned = HashSet::default();
    for line in tick.records {
        if let (Some(RecordType::Despawn), Some(rider)) = (line.kind, line.actor) {
            despawned.insert(rider);
            despawned.extend(horses.get(&*tick.actors[rider as usize]));
        }
    }
    despawned
}
