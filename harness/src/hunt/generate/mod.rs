//! Random cases of one level: new ones, and variations of those that reached something rare.

mod actor_level;
mod game_level;
mod values;

use std::ops::RangeInclusive;
use std::sync::Arc;

use m2parity_engine::resource::{Pack, Race};
use m2parity_engine::{Generator, Kind, Level, Mistakes, Rectangle, Vec3, Verb};
use rand::RngExt;
use rand::seq::{IndexedRandom, SliceRandom};
use rand_pcg::Pcg64;

use super::mend::{mended, played_part};
use crate::Result;
use crate::format::case::{Case, Step};
use crate::format::greeting::{Capabilities, Feature};

/// A pack may have hundreds of races; a hunt loads this many, the players' first.
const MAX_RACES: usize = 32;
/// The stock horses, which are of all three levels (horse.level), and how many are loaded.
const HORSE_RACES: RangeInclusive<u32> = 20101..=20125;
const MAX_HORSES: usize = 6;
const MAX_TICKS: u32 = 400;
/// Variations of variations would otherwise grow for as long as a hunt lasts.
const MAX_STEPS: usize = 24;
/// The side of a square of blocked ground.
const BLOCKED_SIDE: f32 = 200.0;

pub struct CaseGenerator {
    pub random: Pcg64,
    level: Level,
    pack_name: String,
    /// Never empty.
    races: Vec<Arc<Race>>,
    /// Empty if the subject has no horses.
    horses: Vec<Arc<Race>>,
    /// Those of this level that the subject takes.
    verbs: Vec<Verb>,
    has_root_motion: bool,
}

/// How often a step is chosen. Those that start motions do the most.
fn weight(verb: Verb) -> usize {
    use Verb::*;
    match verb {
        GcMove => 14,
        InterceptOnce | ComboInput | UseSkill => 8,
        PushOnce | Combo | Attack | AttackInput | Move | SetTarget | AddTarget => 3,
        ClickGround | ClickActor | HoldDirection | Cast => 4,
        HoldAttack | GcFlyTarget | GcOwn | GcUpdate => 2,
        _ => 1,
    }
}

/// The first of these that load and have motions. `lint` explains the others.
fn load_races(pack: &Pack, numbers: impl Iterator<Item = u32>, most: usize) -> Vec<Arc<Race>> {
    let loaded = numbers.filter_map(|number| pack.race(number, Mistakes::NONE).ok()?.race.clone());
    let with_motions = loaded.filter(|race| !race.variants.is_empty());
    with_motions.take(most).collect()
}

impl CaseGenerator {
    pub fn new(
        mut random: Pcg64,
        level: Level,
        pack: &Pack,
        pack_name: &str,
        capabilities: &Capabilities,
    ) -> Result<Self> {
        let mut numbers = Vec::from_iter(pack.race_numbers()?);
        numbers.shuffle(&mut random);
        numbers.sort_by_key(|&number| number >= Kind::PLAYER_RACES);
        let races = load_races(pack, numbers.iter().copied(), MAX_RACES);
        if races.is_empty() {
            return Err(crate::Kind::Usage.error("the pack has no race with motions to hunt with"));
        }

        let mut horses = Vec::new();
        if capabilities.features.contains(&Feature::Horses) {
            numbers.retain(|number| HORSE_RACES.contains(number));
            horses = load_races(pack, numbers.into_iter(), MAX_HORSES);
            // Any race can be ridden, and will lack some of its rider's motions.
            horses.extend(races.last().cloned());
        }
        let verbs = Verb::of_level(level)
            .filter(|verb| !verb.describes() && capabilities.steps.contains(verb));
        Ok(Self {
            random,
            level,
            pack_name: pack_name.into(),
            races,
            horses,
            verbs: verbs.collect(),
            has_root_motion: capabilities.features.contains(&Feature::RootMotion),
        })
    }

    pub fn new_case(&mut self) -> Case {
        let ticks = self.random.random_range(40..200);
        let mut case = Case {
            level: self.level,
            seed: self.random.random_range(1..=Generator::MAX_SEED),
            deltas: self.deltas(),
            ..Case::new("", self.pack_name.clone(), ticks)
        };
        match self.level {
            Level::Actor => {
                case.root_motion = self.has_root_motion && self.chance(0.1);
                case.actors = self.actors();
            }
            Level::Game => case.actors = self.characters(ticks),
        }
        if self.chance(0.1) {
            self.block_ground(&mut case);
        }
        for _ in 0..self.random.random_range(1..16) {
            self.add_step(&mut case);
        }
        mended(case)
    }

    pub fn variation(&mut self, of: &Case) -> Case {
        let mut case = played_part(of);
        case.ticks = case.ticks.min(MAX_TICKS);
        for _ in 0..self.random.random_range(1..4) {
            match self.random.random_range(0..10) {
                0 => case.deltas = self.deltas(),
                1 => case.seed = self.random.random_range(0..=Generator::MAX_SEED),
                2 => self.remove_step(&mut case),
                3 => self.shift_step(&mut case),
                4 => self.nudge_actor(&mut case),
                5 if case.blocked.is_empty() && self.chance(0.3) => self.block_ground(&mut case),
                _ if case.steps.len() >= MAX_STEPS => self.remove_step(&mut case),
                _ => self.add_step(&mut case),
            }
        }
        mended(case)
    }

    fn add_step(&mut self, case: &mut Case) {
        let Ok(&verb) = (self.verbs).choose_weighted(&mut self.random, |&verb| weight(verb)) else {
            return;
        };
        let tick = self.tick_for_step(case);
        let step = match self.level {
            Level::Actor => self.actor_step(case, tick, verb),
            Level::Game => self.game_step(case, tick, verb),
        };
        case.steps.extend(step);
    }

    /// Often close to another step, since those interact the most.
    fn tick_for_step(&mut self, case: &Case) -> u32 {
        match case.steps.choose(&mut self.random) {
            Some(step) if self.chance(0.5) => step.tick + self.one_of(&[0, 0, 1, 5, 15, 30]),
            _ => self.random.random_range(0..=case.ticks / 2),
        }
    }

    /// Has the step repeat to the end of the case.
    fn repeat(&mut self, step: &mut Step, case: &Case) {
        step.until = Some(case.ticks - 1);
        step.every = Some(self.random.random_range(1..20));
    }

    fn remove_step(&mut self, case: &mut Case) {
        if let Some(index) = self.index_in(&case.steps) {
            case.steps.remove(index);
        }
    }

    fn shift_step(&mut self, case: &mut Case) {
        if let Some(index) = self.index_in(&case.steps) {
            let tick = &mut case.steps[index].tick;
            *tick = tick.saturating_add_signed(self.random.random_range(-8..=8));
        }
    }

    fn nudge_actor(&mut self, case: &mut Case) {
        if let Some(index) = self.index_in(&case.actors) {
            let at = &mut case.actors[index].actor.at;
            *at = *at + self.offset_within(40);
        }
    }

    fn block_ground(&mut self, case: &mut Case) {
        let Vec3 { x, y, .. } = self.point_near_an_actor(case);
        let square = Rectangle([x, y, x + BLOCKED_SIDE, y + BLOCKED_SIDE]);
        case.blocked.push(square);
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::format::case::CaseFile;
    use crate::suite::Suite;

    /// The steps in 200 new game cases and their variations, which must be valid and supported.
    fn steps_generated_for(capabilities: &Capabilities) -> BTreeSet<Verb> {
        let suite = Suite::built_in(Default::default()).unwrap();
        let pack = suite.assets_named("field").unwrap().pack.clone();
        let mut generator =
            CaseGenerator::new(Pcg64::new(1, 0), Level::Game, &pack, "field", capabilities)
                .unwrap();
        let mut steps = BTreeSet::new();
        for _ in 0..200 {
            let new = generator.new_case();
            for case in [generator.variation(&new), new] {
                assert!(capabilities.obstacle(&case).is_none(), "{}", case.to_yaml());
                steps.extend(case.verbs());
                CaseFile::parse("t", "t.yaml", case.to_yaml()).unwrap();
            }
        }
        steps
    }

    #[test]
    fn game_cases_use_every_step_that_a_port_declares_and_nothing_that_it_lacks() {
        let all = Verb::of_level(Level::Game).collect();
        assert_eq!(steps_generated_for(&Capabilities::all()), all);
        let viewer = Capabilities {
            steps: [Verb::GcAdd, Verb::GcMove].into(),
            ..Capabilities::default()
        };
        assert_eq!(steps_generated_for(&viewer), viewer.steps);
    }
}
