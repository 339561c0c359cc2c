//! The characters, packets and input of a random game case.

use m2parity_engine as engine;
use m2parity_engine::{
    Action, AddChanges, Affect, Affects, CharacterEntry, Kind, Motion, MoveCommand, MoveFunc, Name,
    Roster, UpdateChanges, Verb, Weapon,
};
use rand::RngExt;
use rand::seq::IndexedRandom;
use strum::IntoEnumIterator;

use super::CaseGenerator;
use crate::format::case::{Case, Entrance, Step};

/// Where on the map a case plays: far from the origin, where new characters' spheres begin.
const CENTRE: (i32, i32) = (10_000, 10_000);

impl CaseGenerator {
    /// The first is main.
    pub(super) fn characters(&mut self, ticks: u32) -> Vec<Entrance> {
        let mut characters = vec![Entrance::from(self.main_character())];
        for number in 1..=self.one_of(&[0, 1, 1, 2, 2, 3, 4]) {
            let mut other = Entrance::from(self.other_character(number));
            if self.chance(0.15) {
                other.tick = self.random.random_range(0..ticks / 2);
            }
            if let Some(character) = &mut other.character {
                character.entrance = self.sometimes(0.1, Self::any);
            }
            characters.push(other);
        }
        characters
    }

    fn main_character(&mut self) -> CharacterEntry {
        let race = self.race().number;
        let mut main = self.character("hero".into(), race, Kind::Pc);
        main.main = true;
        if main.weapon == Weapon::Rod {
            main.weapon = Weapon::None;
        }
        main
    }

    fn other_character(&mut self, number: u32) -> CharacterEntry {
        let index = self.random.random_range(0..self.races.len());
        let race = self.races[index].number;
        let mut kind = Kind::usual_for(race);
        if self.chance(0.2) {
            kind = self.one_of(&[Kind::Pc, Kind::Npc, Kind::Stone, Kind::Door]);
        }
        self.character(format!("c{number}").into(), race, kind)
    }

    fn character(&mut self, id: Name, race: u32, kind: Kind) -> CharacterEntry {
        let (x, y) = self.map_point_near(CENTRE, &[150, 150, 400, 900]);
        let mut entry = CharacterEntry {
            kind,
            facing: self.facing(),
            ..CharacterEntry::new(id, race, x, y)
        };
        entry.apply_update(&self.update(kind, 0.15));
        if kind == Kind::Pc {
            entry.weapon = self.weapon();
            entry.empire = self.one_of(&[1, 2]);
            entry.horse = self.sometimes(0.2, Self::horse).flatten();
        }
        entry
    }

    /// Nothing if these characters cannot take the step, as with a click on a friend.
    pub(super) fn game_step(&mut self, case: &Case, tick: u32, verb: Verb) -> Option<Step> {
        let roster = Roster::new(case.entries()).ok()?;
        let entries = roster.entries();
        let about = if verb.is_input() {
            entries.iter().find(|entry| entry.main)?
        } else {
            // Main ignores the commonest packet.
            let weight = |entry: &CharacterEntry| if entry.main { 1 } else { 4 };
            entries.choose_weighted(&mut self.random, weight).ok()?
        };
        let other = entries.choose(&mut self.random)?;
        let action = self.game_action(verb, about, other)?;
        let actor = verb.has_actor().then(|| about.id.clone());
        roster.check(actor.as_deref(), &action).ok()?;

        let mut step = Step::new(tick, actor, action);
        if matches!(verb, Verb::GcMove | Verb::ClickActor) && self.chance(0.1) {
            self.repeat(&mut step, case);
        }
        Some(step)
    }

    #[rustfmt::skip]
    fn game_action(
        &mut self,
        verb: Verb,
        about: &CharacterEntry,
        other: &CharacterEntry,
    ) -> Option<Action> {
        use Action::*;
        let near = self.one_of(&[about, other]);
        let (x, y) = self.map_point_near((near.x, near.y), &[0, 40, 150, 400, 400, 1500]);
        let target = self.chance(0.8).then(|| other.id.clone());
        Some(match verb {
            Verb::GcAdd => GcAdd(self.addition(about.kind, (x, y))),
            Verb::GcUpdate => GcUpdate(self.update(about.kind, 0.4)),
            Verb::GcRemove => GcRemove {},
            Verb::GcStun => GcStun {},
            Verb::GcDead => GcDead {},
            Verb::GcMove => GcMove(self.command(about, (x, y))?),
            Verb::GcSync => GcSync { x, y },
            Verb::GcOwn => GcOwn { owner: other.id.clone() },
            Verb::GcWalkMode => GcWalkMode { walking: self.chance(0.7) },
            Verb::GcFlyTarget => GcFlyTarget { target, x, y },
            Verb::GcAddFlyTarget => GcAddFlyTarget { target, x, y },
            Verb::GcFishing => GcFishing { what: self.any(), rot: self.rot() },
            Verb::HoldDirection => HoldDirection { facing: self.facing().rem_euclid(360.0) },
            Verb::ReleaseDirection => ReleaseDirection {},
            Verb::HoldAttack => HoldAttack {},
            Verb::ReleaseAttack => ReleaseAttack {},
            Verb::ClickGround => ClickGround { x, y },
            Verb::ClickActor => ClickActor { target: other.id.clone(), auto: self.chance(0.5) },
            Verb::Select => Select { target },
            Verb::Cast => Cast {
                motion: self.motion_of(about, Motion::is_skill)?,
                skill: self.one_of(&[0, 3, 137]),
                loops: self.one_of(&[0, 0, 2]),
                moving: self.chance(0.2),
            },
            _ => return None,
        })
    }

    fn command(&mut self, about: &CharacterEntry, (x, y): (i32, i32)) -> Option<MoveCommand> {
        use MoveFunc::*;
        let func = self.one_of(&[Wait, Wait, Move, Move, Attack, Combo, MobSkill, Skill]);
        let motion = match func {
            Wait | Move | Attack => None,
            Combo => Some(self.motion_of(about, Motion::is_attack)?),
            MobSkill => Some(self.motion_of(about, Motion::is_special)?),
            Skill => Some(self.motion_of(about, Motion::is_skill)?),
        };
        Some(MoveCommand {
            func,
            motion,
            loops: if func == Skill {
                self.one_of(&[0, 0, 2])
            } else {
                0
            },
            moving: func == Skill && self.chance(0.2),
            x,
            y,
            rot: self.rot(),
            lag: self.one_of(&[0, 0, 0, 30, 120, 400, -50, -200]),
            duration: self.one_of(&[0, 0, 300, 1500]),
        })
    }

    fn addition(&mut self, kind: Kind, (x, y): (i32, i32)) -> AddChanges {
        let update = self.update(kind, 0.2);
        let mut changes = AddChanges {
            x: Some(x),
            y: Some(y),
            facing: self.sometimes(0.3, Self::facing),
            weapon: update.weapon,
            horse: None,
            move_speed: update.move_speed,
            attack_speed: update.attack_speed,
            affects: update.affects,
            entrance: self.sometimes(0.2, Self::any::<engine::Entrance>),
        };
        if kind == Kind::Pc && self.chance(0.5) {
            changes.horse = Some(self.sometimes(0.6, Self::horse).flatten());
        }
        changes
    }

    /// Each key is given with that probability.
    fn update(&mut self, kind: Kind, probability: f64) -> UpdateChanges {
        let weapon = self.sometimes(probability, Self::weapon);
        UpdateChanges {
            weapon: weapon.filter(|_| kind == Kind::Pc),
            move_speed: self.sometimes(probability, Self::speed),
            attack_speed: self.sometimes(probability, Self::speed),
            affects: self.sometimes(probability, Self::affects),
        }
    }

    /// Mostly none, a sword or a bow, since the other weapons follow the rules of a sword.
    fn weapon(&mut self) -> Weapon {
        if self.chance(0.7) {
            self.one_of(&[Weapon::None, Weapon::Sword, Weapon::Sword, Weapon::Bow])
        } else {
            self.any()
        }
    }

    fn speed(&mut self) -> u8 {
        self.one_of(&[50, 80, 100, 130, 200])
    }

    fn affects(&mut self) -> Affects {
        Affect::iter().filter(|_| self.chance(0.3)).collect()
    }

    fn rot(&mut self) -> u8 {
        self.random.random_range(0..72)
    }

    fn motion_of(
        &mut self,
        entry: &CharacterEntry,
        is_wanted: fn(Motion) -> bool,
    ) -> Option<Motion> {
        let mode = entry.weapon.mode(entry.horse.is_some());
        self.motion(entry.race, mode, is_wanted)
    }

    fn map_point_near(&mut self, (x, y): (i32, i32), spreads: &[i32]) -> (i32, i32) {
        let spread = self.one_of(spreads);
        let offset = self.offset_within(spread);
        (
            x.saturating_add(offset.x as i32),
            y.saturating_add(offset.y as i32),
        )
    }

    fn any<T: IntoEnumIterator + Clone>(&mut self) -> T {
        self.one_of(&Vec::from_iter(T::iter()))
    }

    fn sometimes<T>(&mut self, probability: f64, make: fn(&mut Self) -> T) -> Option<T> {
        self.chance(probability).then(|| make(self))
    }
}
