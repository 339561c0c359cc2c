//! The random values that both levels need.

use std::sync::Arc;

use m2parity_engine::resource::Race;
use m2parity_engine::{Mode, Motion, Vec3};
use rand::RngExt;
use rand::seq::{IndexedRandom, IteratorRandom};

use super::CaseGenerator;
use crate::format::case::Case;

impl CaseGenerator {
    pub(super) fn one_of<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.random.random_range(0..choices.len())].clone()
    }

    pub(super) fn chance(&mut self, probability: f64) -> bool {
        self.random.random_bool(probability)
    }

    pub(super) fn index_in<T>(&mut self, items: &[T]) -> Option<usize> {
        (0..items.len()).choose(&mut self.random)
    }

    /// Steady, 30 Hz, 144 Hz, jittered or hitching.
    pub(super) fn deltas(&mut self) -> Vec<u32> {
        match self.random.random_range(0..6) {
            0 | 1 => vec![17, 16],
            2 => vec![33, 33, 34],
            3 => vec![7],
            4 => (0..7).map(|_| self.random.random_range(8..30)).collect(),
            _ => {
                let mut hitching = vec![16; 11];
                hitching[5] = self.random.random_range(80..400);
                hitching
            }
        }
    }

    /// In whole centimetres, on the ground.
    pub(super) fn offset_within(&mut self, spread: i32) -> Vec3 {
        let mut axis = || self.random.random_range(-spread..=spread) as f32;
        Vec3::new(axis(), axis(), 0.0)
    }

    /// Mostly within the reach of a sword, and now and then out of earshot.
    pub(super) fn offset(&mut self) -> Vec3 {
        let spread = self.one_of(&[120, 120, 120, 250, 600, 6000]);
        self.offset_within(spread)
    }

    /// Near where that actor starts.
    pub(super) fn point_near_an_actor(&mut self, case: &Case) -> Vec3 {
        let entrance = case.actors.choose(&mut self.random);
        entrance.map_or(Vec3::ZERO, |it| it.actor.at) + self.offset()
    }

    /// It may lie a little outside 0 to 360.
    pub(super) fn facing(&mut self) -> f32 {
        if self.chance(0.5) {
            self.one_of(&[0.0, 90.0, 180.0, 270.0])
        } else {
            self.random.random_range(-40..400) as f32
        }
    }

    /// The more motions a race has, the more there is to find in it.
    pub(super) fn race(&mut self) -> Arc<Race> {
        let by_motions = |race: &Arc<Race>| race.variants.len();
        let race = self.races.choose_weighted(&mut self.random, by_motions);
        race.expect("there are races, and all have motions").clone()
    }

    /// Nothing if the subject has no horses.
    pub(super) fn horse(&mut self) -> Option<u32> {
        self.horses.choose(&mut self.random).map(|race| race.number)
    }

    /// Mostly one that the race has in that mode or in `GENERAL`, and now and then any.
    pub(super) fn motion(
        &mut self,
        race: u32,
        mode: Mode,
        is_wanted: fn(Motion) -> bool,
    ) -> Option<Motion> {
        let slots = self.races.iter().filter(|it| it.number == race);
        let keys = slots.flat_map(|race| race.slots()).map(|slot| slot[0].key);
        let own =
            keys.filter(|key| is_wanted(key.motion) && [mode, Mode::GENERAL].contains(&key.mode));
        match own.choose(&mut self.random) {
            Some(key) if self.chance(0.95) => Some(key.motion),
            _ => {
                let any = (1..60).map(Motion).filter(|&motion| is_wanted(motion));
                any.choose(&mut self.random)
            }
        }
    }
}
