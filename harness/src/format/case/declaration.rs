//! How a case spells an actor. Its keys say which level it is of.

use std::fmt;

use m2parity_engine as engine;
use m2parity_engine::{Affects, CharacterEntry, Kind, Mode, Name, Spawn, Vec3, Weapon};
use schemars::JsonSchema;
use serde::de::value::MapAccessDeserializer;
use serde::de::{self, MapAccess};
use serde::{Deserialize, Deserializer, Serialize};

use super::actor::{Character, Entrance, map_point_of};

pub const ACTOR_KEYS: [&str; 4] = ["team", "mode", "at", "age"];
pub const GAME_KEYS: [&str; 8] = [
    "x",
    "y",
    "weapon",
    "empire",
    "move_speed",
    "attack_speed",
    "affects",
    "entrance",
];

/// Up to here, `at` holds every whole centimetre.
const MAX_COORDINATE: u32 = 1 << f32::MANTISSA_DIGITS;

#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[rustfmt::skip]
pub(super) struct Declaration {
    /// Its name in steps and traces.
    id: Name,
    /// Its race's number.
    race: u32,
    /// `pc` for races below 8, else `monster`.
    #[serde(skip_serializing_if = "is_default")] kind: Option<Kind>,
    /// The local player's own actor. An actor case has at most one, and a game case exactly one.
    #[serde(default, skip_serializing_if = "is_default")] main: bool,
    /// Actors hit only other teams. 0 for `pc` and `poly`, else 1.
    #[serde(skip_serializing_if = "is_default")] team: Option<i32>,
    /// `HORSE` with a horse, else `GENERAL`.
    #[serde(skip_serializing_if = "is_default")] mode: Option<Mode>,
    /// The race of its mount, traced as the actor `ID.horse`.
    #[serde(skip_serializing_if = "is_default")] horse: Option<u32>,
    /// Where it stands; the origin by default.
    #[serde(skip_serializing_if = "is_default")] at: Option<Vec3>,
    /// Whole centimetres on the map.
    #[serde(skip_serializing_if = "is_default")] x: Option<i32>,
    /// Whole centimetres on the map, so the negative of the y of `at`.
    #[serde(skip_serializing_if = "is_default")] y: Option<i32>,
    /// Degrees: 0 faces -y of `at`, and 90 faces +x.
    #[serde(default, skip_serializing_if = "is_default")] facing: f32,
    /// Its clock at spawn, in seconds.
    #[serde(skip_serializing_if = "is_default")] age: Option<f32>,
    /// What a `pc` holds.
    #[serde(skip_serializing_if = "is_default")] weapon: Option<Weapon>,
    /// 1 to 3. A `pc` can attack those of other empires.
    #[serde(skip_serializing_if = "is_default")] empire: Option<u8>,
    /// Per cent, 1 to 255.
    #[serde(skip_serializing_if = "is_default")] move_speed: Option<u8>,
    /// Per cent, 1 to 255.
    #[serde(skip_serializing_if = "is_default")] attack_speed: Option<u8>,
    /// The affects that it is under.
    #[serde(skip_serializing_if = "is_default")] affects: Option<Affects>,
    /// How it appears, if not simply waiting.
    #[serde(skip_serializing_if = "is_default")] entrance: Option<engine::Entrance>,
    /// The tick in which it appears.
    #[serde(default, skip_serializing_if = "is_default")] spawn: u32,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

fn usual_mode(horse: Option<u32>) -> Mode {
    match horse {
        Some(_) => Mode::HORSE,
        None => Mode::GENERAL,
    }
}

fn unless<T: PartialEq>(usual: T, value: T) -> Option<T> {
    (value != usual).then_some(value)
}

fn first_given<const N: usize>(keys: [&str; N], given: [bool; N]) -> Option<&str> {
    given.iter().position(|&is| is).map(|index| keys[index])
}

impl Declaration {
    fn into_entrance(self) -> Result<Entrance, String> {
        let tick = self.spawn;
        let entrance = match (self.actor_key(), self.game_key()) {
            (_, None) => self.into_spawn().into(),
            (None, Some(key)) => self.into_character(key)?,
            (Some(actor_key), Some(game_key)) => {
                return Err(format!(
                    "`{actor_key}` is for actor cases and `{game_key}` for game cases, \
                     so no actor has both"
                ));
            }
        };
        Ok(Entrance { tick, ..entrance })
    }

    fn actor_key(&self) -> Option<&'static str> {
        let given = [
            self.team.is_some(),
            self.mode.is_some(),
            self.at.is_some(),
            self.age.is_some(),
        ];
        first_given(ACTOR_KEYS, given)
    }

    fn game_key(&self) -> Option<&'static str> {
        let given = [
            self.x.is_some(),
            self.y.is_some(),
            self.weapon.is_some(),
            self.empire.is_some(),
            self.move_speed.is_some(),
            self.attack_speed.is_some(),
            self.affects.is_some(),
            self.entrance.is_some(),
        ];
        first_given(GAME_KEYS, given)
    }

    fn into_spawn(self) -> Spawn {
        let kind = self.kind.unwrap_or(Kind::usual_for(self.race));
        Spawn {
            id: self.id,
            race: self.race,
            kind,
            main: self.main,
            team: self.team.unwrap_or(kind.usual_team()),
            at: self.at.unwrap_or_default(),
            facing: self.facing,
            mode: self.mode.unwrap_or(usual_mode(self.horse)),
            horse: self.horse,
            age: self.age.unwrap_or_default(),
        }
    }

    fn into_character(self, game_key: &str) -> Result<Entrance, String> {
        let (Some(x), Some(y)) = (self.x, self.y) else {
            return Err(format!(
                "`{game_key}` is for game cases, in which an actor needs both `x` and `y`"
            ));
        };
        if x.unsigned_abs().max(y.unsigned_abs()) > MAX_COORDINATE {
            return Err(format!("`x` and `y` must be within ±{MAX_COORDINATE}"));
        }
        let usual = CharacterEntry::new(self.id, self.race, x, y);
        let mut entrance = Entrance::from(CharacterEntry {
            kind: self.kind.unwrap_or(usual.kind),
            main: self.main,
            empire: self.empire.unwrap_or(usual.empire),
            facing: self.facing,
            weapon: self.weapon.unwrap_or(usual.weapon),
            horse: self.horse,
            move_speed: self.move_speed.unwrap_or(usual.move_speed),
            attack_speed: self.attack_speed.unwrap_or(usual.attack_speed),
            affects: self.affects.unwrap_or(usual.affects),
            ..usual
        });
        if let Some(character) = &mut entrance.character {
            character.entrance = self.entrance;
        }
        Ok(entrance)
    }
}

/// Leaves out what has its default.
impl From<Entrance> for Declaration {
    fn from(entrance: Entrance) -> Self {
        let actor = entrance.actor;
        let common = Self {
            id: actor.id,
            race: actor.race,
            kind: unless(Kind::usual_for(actor.race), actor.kind),
            main: actor.main,
            horse: actor.horse,
            facing: actor.facing,
            spawn: entrance.tick,
            ..Self::default()
        };
        let Some(character) = entrance.character else {
            return Self {
                team: unless(actor.kind.usual_team(), actor.team),
                mode: unless(usual_mode(actor.horse), actor.mode),
                at: unless(Vec3::ZERO, actor.at),
                age: unless(0.0, actor.age),
                ..common
            };
        };
        let (x, y) = map_point_of(actor.at);
        let usual = Character::default();
        Self {
            x: Some(x),
            y: Some(y),
            weapon: unless(usual.weapon, character.weapon),
            empire: unless(usual.empire, character.empire),
            move_speed: unless(usual.move_speed, character.move_speed),
            attack_speed: unless(usual.attack_speed, character.attack_speed),
            affects: unless(usual.affects, character.affects),
            entrance: character.entrance,
            ..common
        }
    }
}

impl<'de> Deserialize<'de> for Entrance {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(EntranceVisitor)
    }
}

/// Serde's `try_from` would not keep the actor's line in an error.
struct EntranceVisitor;

impl<'de> de::Visitor<'de> for EntranceVisitor {
    type Value = Entrance;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an actor, with `id` and `race`")
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Entrance, A::Error> {
        let declaration = Declaration::deserialize(MapAccessDeserializer::new(map))?;
        declaration.into_entrance().map_err(de::Error::custom)
    }
}
