//! An actor at the end of a tick, as traces spell it (docs/formats.md).

use std::borrow::Cow;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use strum::{Display, EnumCount, EnumIter, EnumString, IntoStaticStr};

use super::bit_set::bit_set;
use super::rounding::rounded;
use super::{Key, Level, Mode, Vec3};

/// What an actor aims at.
#[derive(Clone, Copy, Debug, Serialize, JsonSchema)]
#[serde(untagged)]
pub enum Target<'a> {
    /// An actor, by its id.
    Actor(&'a str),
    /// A fixed point.
    Point(#[serde(serialize_with = "rounded")] Vec3),
}

/// How the current motion is played.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[derive(Serialize, Deserialize, JsonSchema, EnumString, Display)]
#[allow(missing_docs, reason = "each is the word of docs/formats.md")]
#[rustfmt::skip]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Play {
    #[default]
    None,
    Once,
    Loop,
}

/// What a trace shows of a queue entry.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Queued {
    /// The slot that it will start.
    pub motion: Key,
    /// Once or as a loop.
    pub play: Play,
    /// When it is due, on the actor's clock.
    pub start: f32,
}

/// The value of any state field.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
#[allow(missing_docs, reason = "each is named after its type")]
pub enum Value<'a> {
    Null,
    Bool(bool),
    /// Traces compare all numbers as 32-bit floats.
    Number(f32),
    Mode(Mode),
    Key(Key),
    Play(Play),
    Point(Vec3),
    Text(Cow<'a, str>),
    Queue(Cow<'a, [Queued]>),
}

impl Value<'_> {
    /// `==`, inlined, so that it comes down to one comparison where the caller knows the type.
    #[inline(always)]
    pub fn is(&self, other: &Value) -> bool {
        match *other {
            Value::Number(number) => matches!(*self, Value::Number(own) if own == number),
            Value::Bool(flag) => matches!(*self, Value::Bool(own) if own == flag),
            Value::Null => matches!(*self, Value::Null),
            Value::Mode(mode) => matches!(*self, Value::Mode(own) if own == mode),
            Value::Key(key) => matches!(*self, Value::Key(own) if own == key),
            Value::Play(play) => matches!(*self, Value::Play(own) if own == play),
            Value::Point(point) => matches!(*self, Value::Point(own) if own == point),
            Value::Text(_) | Value::Queue(_) => self == other,
        }
    }

    /// The same value, borrowing nothing.
    pub fn into_owned(self) -> Value<'static> {
        match self {
            Self::Null => Value::Null,
            Self::Bool(flag) => Value::Bool(flag),
            Self::Number(number) => Value::Number(number),
            Self::Mode(mode) => Value::Mode(mode),
            Self::Key(key) => Value::Key(key),
            Self::Play(play) => Value::Play(play),
            Self::Point(point) => Value::Point(point),
            Self::Text(text) => Value::Text(text.into_owned().into()),
            Self::Queue(queue) => Value::Queue(queue.into_owned().into()),
        }
    }
}

macro_rules! values {
    ($($name:ident: $type:ty => $value:expr,)*) => {$(
        impl<'a> From<$type> for Value<'a> {
            #[inline]
            fn from($name: $type) -> Self {
                $value
            }
        }
    )*};
}

values! {
    flag: bool => Self::Bool(flag),
    // JSON has no infinity and no NaN.
    number: f32 => if number.is_finite() { Self::Number(number) } else { Self::Null },
    count: i32 => Self::Number(count as f32),
    count: u32 => Self::Number(count as f32),
    mode: Mode => Self::Mode(mode),
    key: Option<Key> => key.map_or(Self::Null, Self::Key),
    play: Play => Self::Play(play),
    point: Vec3 => Self::Point(point),
    queue: &'a [Queued] => Self::Queue(queue.into()),
    target: Option<Target<'a>> => match target {
        None => Self::Null,
        Some(Target::Actor(name)) => Self::Text(name.into()),
        Some(Target::Point(point)) => Self::Point(point),
    },
}

macro_rules! state {
    ($($name:ident $field:ident: $type:ty,)*) => {
        /// An actor at the end of a tick.
        #[derive(Clone, Copy, Debug, JsonSchema)]
        #[allow(missing_docs, reason = "docs/formats.md defines every field")]
        pub struct State<'a> {
            $(pub $name: $type,)*
        }

        /// A state field's name.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[derive(Serialize, Deserialize, JsonSchema)]
        #[derive(Display, EnumCount, EnumIter, EnumString, IntoStaticStr)]
        #[allow(missing_docs, reason = "docs/formats.md defines every field")]
        #[serde(rename_all = "snake_case")]
        #[strum(serialize_all = "snake_case")]
        pub enum Field {
            $($field,)*
        }

        impl Field {
            const ALL: &[Self] = &[$(Self::$field),*];
        }

        impl<'a> State<'a> {
            /// Visits the fields in their order in a trace; of a horse, only those that a horse
            /// has.
            #[inline(always)]
            pub fn visit(&self, horse: bool, visitor: &mut impl FieldVisitor) {
                $(if !horse || Field::$field.on_horses() {
                    visitor.field(Field::$field, self.$name.into());
                })*
            }
        }
    };
}

/// Takes a [`State`] field by field.
pub trait FieldVisitor {
    /// Takes one field.
    fn field(&mut self, field: Field, value: Value);
}

state! {
    time Time: f32,
    mode Mode: Mode,
    motion Motion: Option<Key>,
    variant Variant: u32,
    play Play: Play,
    frame Frame: i32,
    frames Frames: i32,
    start Start: f32,
    end End: f32,
    speed Speed: f32,
    loops Loops: i32,
    skill Skill: u32,
    queue Queue: &'a [Queued],
    combo Combo: u32,
    buffered Buffered: bool,
    buffered_next BufferedNext: bool,
    hit_stop HitStop: f32,
    hidden Hidden: bool,
    alpha Alpha: f32,
    trail Trail: bool,
    dead Dead: bool,
    locked Locked: bool,
    can_move CanMove: bool,
    can_attack CanAttack: bool,
    target Target: Option<Target<'a>>,
    targets_queued TargetsQueued: u32,
    at At: Vec3,
    facing Facing: f32,
}

bit_set! {
    /// A set of state fields.
    Fields of Field
}

impl Field {
    /// Whether a trace of that level has this field. So far each is in both.
    pub const fn occurs_at(self, level: Level) -> bool {
        matches!(level, Level::Actor | Level::Game)
    }

    fn index(self) -> usize {
        self as usize
    }

    fn at_index(index: usize) -> Self {
        Self::ALL[index]
    }

    /// Whether a horse's state has this field.
    pub const fn on_horses(self) -> bool {
        use Field::*;
        matches!(self, Time | Motion | Variant | Play | Frame | Frames | At)
    }
}
