//! Motion modes, motions and keys, with the names that cases and traces give them.

use std::borrow::Cow;
use std::collections::HashMap;
use std::fmt;
use std::str::FromStr;
use std::sync::LazyLock;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

/// A motion mode: roughly, the weapon in hand and whether the actor rides.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Mode(pub u16);

/// A motion index within a mode.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Motion(pub u16);

/// A slot's address, written `MODE/MOTION`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Key {
    /// The mode that has the slot.
    pub mode: Mode,
    /// Its index in that mode.
    pub motion: Motion,
}

macro_rules! constants {
    ($type:ident: $($name:ident = $index:literal),* $(,)?) => {
        impl $type {
            $(#[doc = concat!("Index ", $index, ".")] pub const $name: Self = Self($index);)*
            const CONSTANTS: &[(&str, u16)] = &[$((stringify!($name), $index)),*];
        }
    };
}

constants! { Mode:
    RESERVED = 0, GENERAL = 1, ONEHAND_SWORD = 2, TWOHAND_SWORD = 3, DUALHAND_SWORD = 4, BOW = 5,
    FAN = 6, BELL = 7, FISHING = 8, HORSE = 9, HORSE_ONEHAND_SWORD = 10, HORSE_TWOHAND_SWORD = 11,
    HORSE_DUALHAND_SWORD = 12, HORSE_BOW = 13, HORSE_FAN = 14, HORSE_BELL = 15, WEDDING_DRESS = 16,
}

constants! { Motion:
    NONE = 0, WAIT = 1, WALK = 2, RUN = 3, CHANGE_WEAPON = 4, DAMAGE = 5, DAMAGE_FLYING = 6,
    STAND_UP = 7, DAMAGE_BACK = 8, DAMAGE_FLYING_BACK = 9, STAND_UP_BACK = 10, DEAD = 11,
    DEAD_BACK = 12, NORMAL_ATTACK = 13, INTRO_WAIT = 22, INTRO_SELECTED = 23,
    INTRO_NOT_SELECTED = 24, SPAWN = 25, FISHING_THROW = 26, FISHING_WAIT = 27, FISHING_STOP = 28,
    FISHING_REACT = 29, FISHING_CATCH = 30, FISHING_FAIL = 31, STOP = 32, CLAP = 306,
    CHEERS_1 = 307, CHEERS_2 = 308, DIG = 325, CONGRATULATION = 343, FORGIVE = 344, ANGRY = 345,
    ATTRACTIVE = 346, SAD = 347, SHY = 348, CHEERUP = 349, BANTER = 350, JOY = 351,
}

impl Mode {
    /// One of the six `HORSE_` weapon modes.
    pub fn is_horse_weapon(self) -> bool {
        (Self::HORSE_ONEHAND_SWORD..=Self::HORSE_BELL).contains(&self)
    }

    /// The one mode that a lookup falls back to (key.parent).
    pub fn parent(self) -> Self {
        if self.is_horse_weapon() {
            Self::HORSE
        } else {
            Self::GENERAL
        }
    }

    /// `BOW` or `HORSE_BOW`.
    pub fn is_bow(self) -> bool {
        matches!(self, Self::BOW | Self::HORSE_BOW)
    }
}

impl Motion {
    /// `COMBO_ATTACK_1` to `_8`.
    pub const fn combo_attack(number: u16) -> Self {
        Self(13 + number)
    }

    /// `SPECIAL_1` to `_6`.
    pub const fn special(number: u16) -> Self {
        Self(32 + number)
    }

    /// `SKILL_0` to `_254`.
    pub const fn skill(number: u16) -> Self {
        Self(50 + number)
    }

    /// `WAIT`, `INTRO_WAIT` or `STOP`.
    pub fn is_waiting(self) -> bool {
        matches!(self, Self::WAIT | Self::INTRO_WAIT | Self::STOP)
    }

    /// `WALK` or `RUN`.
    pub fn is_moving(self) -> bool {
        matches!(self, Self::WALK | Self::RUN)
    }

    /// `DAMAGE` or `DAMAGE_BACK`.
    pub fn is_flinching(self) -> bool {
        matches!(self, Self::DAMAGE | Self::DAMAGE_BACK)
    }

    /// One of the two knock-downs.
    pub fn is_down(self) -> bool {
        matches!(self, Self::DAMAGE_FLYING | Self::DAMAGE_FLYING_BACK)
    }

    /// `STAND_UP` or `STAND_UP_BACK`.
    pub fn is_rising(self) -> bool {
        matches!(self, Self::STAND_UP | Self::STAND_UP_BACK)
    }

    /// `DEAD` or `DEAD_BACK`.
    pub fn is_dying(self) -> bool {
        matches!(self, Self::DEAD | Self::DEAD_BACK)
    }

    /// `NORMAL_ATTACK` or a `COMBO_ATTACK_n`.
    pub fn is_attack(self) -> bool {
        (Self::NORMAL_ATTACK..=Self::combo_attack(8)).contains(&self)
    }

    /// A `FISHING_` motion.
    pub fn is_fishing(self) -> bool {
        (Self::FISHING_THROW..=Self::FISHING_FAIL).contains(&self)
    }

    /// A `SPECIAL_n`.
    pub fn is_special(self) -> bool {
        (Self::special(1)..=Self::special(6)).contains(&self)
    }

    /// A `SKILL_n`.
    pub fn is_skill(self) -> bool {
        (Self::skill(0)..=Self::skill(254)).contains(&self)
    }

    /// A `SKILL_n` or a `SPECIAL_n`.
    pub fn is_casting(self) -> bool {
        self.is_skill() || self.is_special()
    }

    /// Every named motion from `CLAP` up, but `DIG`.
    pub fn is_emote(self) -> bool {
        self >= Self::CLAP && self != Self::DIG && self.name().is_some()
    }
}

/// The names of one kind of index, both ways.
struct Table {
    names: Vec<Option<String>>,
    indices: HashMap<String, u16>,
}

impl Table {
    fn new(constants: &[(&str, u16)], series: impl Iterator<Item = (String, u16)>) -> Self {
        let constants = constants.iter().map(|&(name, index)| (name.into(), index));
        let indices: HashMap<String, u16> = constants.chain(series).collect();
        let mut names = vec![
            None;
            indices
                .values()
                .max()
                .map_or(0, |&last| usize::from(last) + 1)
        ];
        for (name, &index) in &indices {
            names[usize::from(index)] = Some(name.clone());
        }
        Self { names, indices }
    }
}

static MODES: LazyLock<Table> = LazyLock::new(|| Table::new(Mode::CONSTANTS, std::iter::empty()));

static MOTIONS: LazyLock<Table> = LazyLock::new(|| {
    let couples = ["KISS", "FRENCH_KISS", "SLAP_HIT", "SLAP_HURT"]
        .into_iter()
        .flat_map(|act| {
            ["WARRIOR", "ASSASSIN", "SURA", "SHAMAN"].map(|job| format!("{act}_WITH_{job}"))
        });
    let series = (1..=8)
        .map(|n| (format!("COMBO_ATTACK_{n}"), Motion::combo_attack(n).0))
        .chain((1..=6).map(|n| (format!("SPECIAL_{n}"), Motion::special(n).0)))
        .chain((0..=254).map(|n| (format!("SKILL_{n}"), Motion::skill(n).0)))
        .chain(couples.zip(309..))
        .chain((1..=6).map(|n| (format!("DANCE_{n}"), Motion::DIG.0 + n)));
    Table::new(Motion::CONSTANTS, series)
});

/// A name that is not in its list, with the nearest one that is.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("unknown {what} `{name}`{}", suggestion(nearest.as_deref()))]
pub struct UnknownName {
    what: &'static str,
    name: String,
    nearest: Option<String>,
}

fn suggestion(nearest: Option<&str>) -> String {
    nearest.map_or_else(String::new, |name| format!("; did you mean `{name}`?"))
}

impl UnknownName {
    /// `what` says what kind of name it is, and `known` are those that there are.
    pub fn among(
        what: &'static str,
        name: &str,
        known: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Self {
        let wanted: String = name
            .chars()
            .take(200)
            .flat_map(char::to_lowercase)
            .collect();
        let nearest = known
            .into_iter()
            .min_by_key(|known| strsim::osa_distance(&wanted, &known.as_ref().to_lowercase()))
            .map(|known| known.as_ref().to_owned());
        Self {
            what,
            name: name.into(),
            nearest,
        }
    }
}

macro_rules! named_index {
    ($type:ident, $table:ident, $what:literal) => {
        impl $type {
            /// Nothing for an index that has only a number.
            pub fn name(self) -> Option<&'static str> {
                $table.names.get(usize::from(self.0))?.as_deref()
            }

            /// The index of that name.
            pub fn from_name(name: &str) -> Option<Self> {
                $table.indices.get(name).copied().map(Self)
            }

            /// Takes only the spelling that a trace has: its name, or its number if it has none.
            pub fn from_trace(text: &str) -> Option<Self> {
                let number = || text.parse().ok().map(Self);
                Self::from_name(text).or_else(|| number().filter(|it| it.to_string() == text))
            }

            /// Every name, in numeric order.
            pub fn names() -> impl Iterator<Item = &'static str> {
                $table.names.iter().flatten().map(String::as_str)
            }
        }

        impl fmt::Display for $type {
            fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
                match self.name() {
                    Some(name) => f.pad(name),
                    None => self.0.fmt(f),
                }
            }
        }

        impl FromStr for $type {
            type Err = UnknownName;

            fn from_str(text: &str) -> Result<Self, UnknownName> {
                Self::from_name(text)
                    .or_else(|| text.parse().ok().map(Self))
                    .ok_or_else(|| UnknownName::among($what, text, Self::names()))
            }
        }

        impl Serialize for $type {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                match serializer.is_human_readable() {
                    true => serializer.collect_str(self),
                    false => serializer.serialize_u16(self.0),
                }
            }
        }

        impl<'de> Deserialize<'de> for $type {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                if !deserializer.is_human_readable() {
                    return u16::deserialize(deserializer).map(Self);
                }
                let expected = concat!("a ", $what, "'s name or number");
                deserializer.deserialize_any(NameVisitor(expected, str::parse))
            }
        }

        impl JsonSchema for $type {
            fn schema_name() -> Cow<'static, str> {
                stringify!($type).into()
            }

            fn json_schema(_: &mut SchemaGenerator) -> Schema {
                json_schema!({ "anyOf": [
                    { "enum": Self::names().collect::<Vec<_>>() },
                    {
                        "type": ["integer", "string"],
                        "minimum": 0,
                        "maximum": u16::MAX,
                        "pattern": "^[0-9]+$",
                    },
                ] })
            }
        }
    };
}

named_index!(Mode, MODES, "mode");
named_index!(Motion, MOTIONS, "motion");

struct NameVisitor<T>(&'static str, fn(&str) -> Result<T, UnknownName>);

impl<T> de::Visitor<'_> for NameVisitor<T> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.0)
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<T, E> {
        self.1(text).map_err(E::custom)
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<T, E> {
        self.visit_str(&number.to_string())
    }
}

impl Key {
    /// Takes only the spelling that a trace has.
    pub fn from_trace(text: &str) -> Option<Self> {
        let (mode, motion) = text.split_once('/')?;
        Some(Self {
            mode: Mode::from_trace(mode)?,
            motion: Motion::from_trace(motion)?,
        })
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}/{}", self.mode, self.motion)
    }
}

impl FromStr for Key {
    type Err = UnknownName;

    /// A motion without a mode is in `GENERAL`.
    fn from_str(text: &str) -> Result<Self, UnknownName> {
        let (mode, motion) = text.split_once('/').unwrap_or(("GENERAL", text));
        Ok(Self {
            mode: mode.parse()?,
            motion: motion.parse()?,
        })
    }
}

impl Serialize for Key {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match serializer.is_human_readable() {
            true => serializer.collect_str(self),
            false => (self.mode, self.motion).serialize(serializer),
        }
    }
}

impl<'de> Deserialize<'de> for Key {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match deserializer.is_human_readable() {
            true => {
                let text = String::deserialize(deserializer)?;
                Self::from_trace(&text)
                    .ok_or_else(|| de::Error::custom(format!("`{text}` is not a key, MODE/MOTION")))
            }
            false => {
                Deserialize::deserialize(deserializer).map(|(mode, motion)| Self { mode, motion })
            }
        }
    }
}

impl JsonSchema for Key {
    fn schema_name() -> Cow<'static, str> {
        "Key".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({
            "description": "MODE/MOTION",
            "type": "string",
            "pattern": "^[A-Z0-9_]+/[A-Z0-9_]+$",
        })
    }
}
