//! The characters of a game, and the arguments of the packets about them.

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize};
use strum::{Display, EnumIter};

use super::argument::{BadArgument, finite, require, short_skill};
use super::{Kind, Motion, Name};

/// Mounts from this race up follow rules that no golden covers.
const FIRST_UNCOVERED_MOUNT: u32 = 20205;

/// A character as the server describes it, with nothing left to a default.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct CharacterEntry {
    /// Its name in steps and traces.
    pub id: Name,
    /// Its race's number.
    pub race: u32,
    /// `pc`, `monster`, `npc`, `stone` or `door`.
    pub kind: Kind,
    /// The local player's own character.
    pub main: bool,
    /// 1 to 3. A `pc` can attack those of other empires.
    pub empire: u8,
    /// Whole centimetres on the map.
    pub x: i32,
    /// Whole centimetres on the map, so the negative of the y of `at`.
    pub y: i32,
    /// Degrees.
    pub facing: f32,
    /// What a `pc` holds.
    pub weapon: Weapon,
    /// The race of a `pc`'s mount.
    pub horse: Option<u32>,
    /// Per cent, 1 to 255.
    pub move_speed: u8,
    /// Per cent, 1 to 255.
    pub attack_speed: u8,
    /// The affects that it is under.
    pub affects: Affects,
}

impl CharacterEntry {
    /// A character at a map point, with the defaults of a case.
    pub fn new(id: impl Into<Name>, race: u32, x: i32, y: i32) -> Self {
        Self {
            id: id.into(),
            race,
            kind: Kind::usual_for(race),
            main: false,
            empire: 1,
            x,
            y,
            facing: 0.0,
            weapon: Weapon::None,
            horse: None,
            move_speed: 100,
            attack_speed: 100,
            affects: Affects::default(),
        }
    }

    /// Refuses what no packet can say, and what no golden covers.
    pub fn check(&self) -> Result<(), BadArgument> {
        let is_pc = self.kind == Kind::Pc;
        let has_wire_kind = !matches!(self.kind, Kind::Poly | Kind::Building);
        let kinds = "must be pc, monster, npc, stone or door in a game case";
        require(has_wire_kind, "kind", kinds)?;
        require(is_pc || !self.main, "main", "must be a pc")?;
        require(self.race <= 0xffff, "race", "must be at most 65535")?;
        require((1..=3).contains(&self.empire), "empire", "must be 1 to 3")?;
        finite("facing", self.facing)?;
        require(self.move_speed > 0, "move_speed", "must be 1 to 255")?;
        require(self.attack_speed > 0, "attack_speed", "must be 1 to 255")?;

        let is_armed = self.weapon != Weapon::None;
        require(is_pc || !is_armed, "weapon", "is only for a pc")?;
        let main_fishes = self.main && self.weapon == Weapon::Rod;
        let no_rod = "cannot be a rod for main, since no golden covers its fishing";
        require(!main_fishes, "weapon", no_rod)?;

        let Some(horse) = self.horse else {
            return Ok(());
        };
        require(is_pc, "horse", "is only for a pc")?;
        let mounts = "must be a race from 1 to 20204, since no golden covers other mounts";
        require((1..FIRST_UNCOVERED_MOUNT).contains(&horse), "horse", mounts)
    }

    /// Takes on the keys that a `gc_add` gives.
    pub fn apply_add(&mut self, changes: &AddChanges) {
        self.x = changes.x.unwrap_or(self.x);
        self.y = changes.y.unwrap_or(self.y);
        self.facing = changes.facing.unwrap_or(self.facing);
        self.horse = changes.horse.unwrap_or(self.horse);
        self.apply_update(&UpdateChanges {
            weapon: changes.weapon,
            move_speed: changes.move_speed,
            attack_speed: changes.attack_speed,
            affects: changes.affects,
        });
    }

    /// Takes on the keys that a `gc_update` gives.
    pub fn apply_update(&mut self, changes: &UpdateChanges) {
        self.weapon = changes.weapon.unwrap_or(self.weapon);
        self.move_speed = changes.move_speed.unwrap_or(self.move_speed);
        self.attack_speed = changes.attack_speed.unwrap_or(self.attack_speed);
        self.affects = changes.affects.unwrap_or(self.affects);
    }

    /// The `gc_add` that spells this character out.
    pub fn whole_add(&self, entrance: Option<Entrance>) -> AddChanges {
        AddChanges {
            x: Some(self.x),
            y: Some(self.y),
            facing: Some(self.facing),
            weapon: Some(self.weapon),
            horse: Some(self.horse),
            move_speed: Some(self.move_speed),
            attack_speed: Some(self.attack_speed),
            affects: Some(self.affects),
            entrance,
        }
    }

    /// The `gc_update` that spells this character out.
    pub fn whole_update(&self) -> UpdateChanges {
        UpdateChanges {
            weapon: Some(self.weapon),
            move_speed: Some(self.move_speed),
            attack_speed: Some(self.attack_speed),
            affects: Some(self.affects),
        }
    }
}

/// The arguments of `gc_add`. A key that is left out keeps the value that it last had.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[allow(missing_docs, reason = "the keys are those of `CharacterEntry`")]
#[rustfmt::skip]
pub struct AddChanges {
    #[serde(skip_serializing_if = "Option::is_none")] pub x: Option<i32>,
    #[serde(skip_serializing_if = "Option::is_none")] pub y: Option<i32>,
    #[serde(skip_serializing_if = "Option::is_none")] pub facing: Option<f32>,
    #[serde(skip_serializing_if = "Option::is_none")] pub weapon: Option<Weapon>,
    /// Null dismounts.
    #[serde(skip_serializing_if = "Option::is_none", deserialize_with = "given")]
    pub horse: Option<Option<u32>>,
    #[serde(skip_serializing_if = "Option::is_none")] pub move_speed: Option<u8>,
    #[serde(skip_serializing_if = "Option::is_none")] pub attack_speed: Option<u8>,
    #[serde(skip_serializing_if = "Option::is_none")] pub affects: Option<Affects>,
    /// It holds for this packet only.
    #[serde(skip_serializing_if = "Option::is_none")] pub entrance: Option<Entrance>,
}

/// Tells a null from a key that is left out.
fn given<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Option<u32>>, D::Error> {
    Option::deserialize(deserializer).map(Some)
}

/// The arguments of `gc_update`. A key that is left out keeps the value that it last had.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[allow(missing_docs, reason = "the keys are those of `CharacterEntry`")]
#[rustfmt::skip]
pub struct UpdateChanges {
    #[serde(skip_serializing_if = "Option::is_none")] pub weapon: Option<Weapon>,
    #[serde(skip_serializing_if = "Option::is_none")] pub move_speed: Option<u8>,
    #[serde(skip_serializing_if = "Option::is_none")] pub attack_speed: Option<u8>,
    #[serde(skip_serializing_if = "Option::is_none")] pub affects: Option<Affects>,
}

/// The arguments of `gc_move`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct MoveCommand {
    /// What the character does at the point.
    pub func: MoveFunc,
    /// For `combo`, `mob_skill` and `skill`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub motion: Option<Motion>,
    /// For `skill`: at most 15.
    #[serde(default)]
    pub loops: u8,
    /// For `skill`.
    #[serde(default)]
    pub moving: bool,
    /// Whole centimetres on the map.
    pub x: i32,
    /// Whole centimetres on the map.
    pub y: i32,
    /// A facing in fifths, 0 to 71.
    #[serde(default)]
    pub rot: u8,
    /// How many ms before its arrival the packet is dated.
    #[serde(default)]
    pub lag: i32,
    /// In ms. The client pays it no attention.
    #[serde(default)]
    pub duration: u32,
}

impl MoveCommand {
    pub(super) fn check(&self) -> Result<(), BadArgument> {
        super::argument::rot(self.rot)?;
        if self.func != MoveFunc::Skill {
            require(self.loops == 0, "loops", "is only for the func skill")?;
            require(!self.moving, "moving", "is only for the func skill")?;
        }
        match (self.func, self.motion) {
            (MoveFunc::Wait | MoveFunc::Move | MoveFunc::Attack, motion) => {
                let funcs = "is only for the funcs combo, mob_skill and skill";
                require(motion.is_none(), "motion", funcs)
            }
            (_, None) => require(false, "motion", "is needed with this func"),
            (MoveFunc::Combo, Some(motion)) => {
                require(motion.0 <= 0xff, "motion", "must have an index below 256")
            }
            (MoveFunc::MobSkill, Some(motion)) => {
                let specials = "must be one of SPECIAL_1 to SPECIAL_6";
                require(motion.is_special(), "motion", specials)
            }
            (MoveFunc::Skill, Some(motion)) => short_skill(motion, self.loops),
        }
    }
}

/// Declares a list of words, spelt in snake case.
macro_rules! words {
    ($($(#[$attribute:meta])* $name:ident { $($word:ident),* })*) => {$(
        $(#[$attribute])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
        #[derive(Display, EnumIter)]
        #[serde(rename_all = "snake_case")]
        #[strum(serialize_all = "snake_case")]
        #[allow(missing_docs, reason = "each is the word of docs/game-format.md")]
        pub enum $name { $($word),* }
    )*};
}

words! {
    /// What a `pc` holds, which decides its mode (add.mode).
    Weapon { None, Sword, TwoHanded, Dagger, Bow, Fan, Bell, Rod }
    /// A lasting effect that bears on motion (update.affects).
    Affect { Sleep, Reach, ResistFall }
    /// How a character appears, if not simply waiting (add.entrance).
    Entrance { Spawn, Dead }
    /// What a `gc_move` asks for.
    MoveFunc { Wait, Move, Attack, Combo, MobSkill, Skill }
    /// What a `gc_fishing` says of another's fishing (net.fishing).
    FishingStage { Start, Stop, React, Catch, Fail }
}

/// A set of affects, written as a list.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(from = "Vec<Affect>", into = "Vec<Affect>")]
pub struct Affects(u8);

impl Affects {
    /// Whether the affect is in the set.
    pub fn contains(self, affect: Affect) -> bool {
        self.0 & 1 << affect as u8 != 0
    }
}

impl FromIterator<Affect> for Affects {
    fn from_iter<I: IntoIterator<Item = Affect>>(affects: I) -> Self {
        let bits = affects.into_iter().map(|affect| 1 << affect as u8);
        Self(bits.fold(0, |all, bit| all | bit))
    }
}

impl From<Vec<Affect>> for Affects {
    fn from(affects: Vec<Affect>) -> Self {
        affects.into_iter().collect()
    }
}

impl From<Affects> for Vec<Affect> {
    fn from(affects: Affects) -> Self {
        let all = <Affect as strum::IntoEnumIterator>::iter();
        all.filter(|&affect| affects.contains(affect)).collect()
    }
}
