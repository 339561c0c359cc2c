//! An actor as a case declares it, at either level.

use m2parity_engine as engine;
use m2parity_engine::{Action, AddChanges, Affects, CharacterEntry, Level, Spawn, Vec3, Weapon};
use schemars::JsonSchema;
use serde::Serialize;

use super::declaration::Declaration;

/// An actor, with its defaults filled in, and the tick in which it appears.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(into = "Declaration")]
#[schemars(with = "Declaration")]
pub struct Entrance {
    /// The tick in which it spawns, or in which its `gc_add` arrives.
    pub tick: u32,
    /// The actor as it then is. A game case has no use for its `team`, `mode` and `age`.
    pub actor: Spawn,
    /// What else a game case says of it.
    pub character: Option<Character>,
}

/// The keys that only an actor of a game case has, apart from its place.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Character {
    /// What a `pc` holds.
    pub weapon: Weapon,
    /// 1 to 3.
    pub empire: u8,
    /// Per cent.
    pub move_speed: u8,
    /// Per cent.
    pub attack_speed: u8,
    /// The affects that it is under.
    pub affects: Affects,
    /// How it appears, if not simply waiting.
    pub entrance: Option<engine::Entrance>,
}

impl Character {
    fn of(entry: &CharacterEntry) -> Self {
        Self {
            weapon: entry.weapon,
            empire: entry.empire,
            move_speed: entry.move_speed,
            attack_speed: entry.attack_speed,
            affects: entry.affects,
            entrance: None,
        }
    }
}

impl Default for Character {
    fn default() -> Self {
        Self::of(&CharacterEntry::new("", 0, 0, 0))
    }
}

/// The `at` of a point on the map.
pub(super) fn at_of(x: i32, y: i32) -> Vec3 {
    Vec3::new(x as f32, 0.0 - y as f32, 0.0)
}

pub(super) fn map_point_of(at: Vec3) -> (i32, i32) {
    (at.x as i32, -at.y as i32)
}

impl Entrance {
    /// The level of the cases that can have it.
    pub fn level(&self) -> Level {
        match self.character {
            Some(_) => Level::Game,
            None => Level::Actor,
        }
    }

    /// In a game case, the character as the server knows it.
    pub fn entry(&self) -> Option<CharacterEntry> {
        let (actor, character) = (&self.actor, self.character?);
        let (x, y) = map_point_of(actor.at);
        Some(CharacterEntry {
            id: actor.id.clone(),
            race: actor.race,
            kind: actor.kind,
            main: actor.main,
            empire: character.empire,
            x,
            y,
            facing: actor.facing,
            weapon: character.weapon,
            horse: actor.horse,
            move_speed: character.move_speed,
            attack_speed: character.attack_speed,
            affects: character.affects,
        })
    }

    /// In a game case, the `gc_add` that brings it. Its other keys are those that it has by then.
    pub fn arrival(&self) -> Option<Action> {
        Some(Action::GcAdd(AddChanges {
            entrance: self.character?.entrance,
            ..AddChanges::default()
        }))
    }
}

impl From<Spawn> for Entrance {
    fn from(actor: Spawn) -> Self {
        Self {
            tick: 0,
            actor,
            character: None,
        }
    }
}

impl From<CharacterEntry> for Entrance {
    fn from(entry: CharacterEntry) -> Self {
        Self {
            tick: 0,
            character: Some(Character::of(&entry)),
            actor: Spawn {
                kind: entry.kind,
                main: entry.main,
                at: at_of(entry.x, entry.y),
                facing: entry.facing,
                horse: entry.horse,
                ..Spawn::new(entry.id, entry.race)
            },
        }
    }
}
