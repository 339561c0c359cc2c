//! What a world reports as it happens, as traces spell it (docs/formats.md).

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use strum::{Display, EnumDiscriminants, EnumIter, EnumString, IntoEnumIterator, IntoStaticStr};

use crate::resource::{EventKind, MotionData, RaceSummary, VariantSummary};
use crate::vocabulary::rounding::rounded;
use crate::{Key, Level, Motion, Name, Target, Vec3, Verb};

/// Something that happened in a tick.
#[derive(Clone, Debug, Serialize, JsonSchema, EnumDiscriminants)]
#[serde(tag = "type", rename_all = "snake_case")]
#[strum_discriminants(
    name(RecordType),
    doc = "A record's `type`, without its fields.",
    derive(PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema),
    derive(Display, EnumIter, EnumString, IntoStaticStr),
    serde(rename_all = "snake_case"),
    strum(serialize_all = "snake_case")
)]
#[allow(missing_docs, reason = "docs/formats.md lists the fields")]
#[rustfmt::skip]
pub enum Record<'a> {
    /// A roll chose among a slot's variants.
    Pick { motion: Key, roll: u32, variant: u32 },
    /// A clip was handed to the renderer.
    Play { motion: Key, variant: u32, once: bool, blend: f32, speed: f32 },
    /// The renderer was told to keep the last pose.
    Hold,
    /// LoopData set the actor's clock back.
    Rewind { time: f32 },
    /// A motion event came due; what it did follows.
    Event { index: u32, kind: EventKind, frame: i32 },
    /// An effect was placed in the world, or attached to an actor.
    Effect { file: &'a str, #[serde(flatten)] place: EffectPlace<'a> },
    /// A fishing effect was stopped.
    EffectEnd { file: &'a str },
    /// A projectile was launched.
    Fly {
        file: &'a str,
        #[serde(serialize_with = "rounded")] from: Vec3,
        target: Target<'a>,
        skill: u32,
    },
    /// The screen shook.
    Shake { seconds: f32, power: i32 },
    /// A sound played.
    Sound { file: &'a str, frame: i32 },
    /// A hit landed; `send` says that the server is told.
    Hit { victim: &'a str, skill: u32, send: bool },
    /// What the network layer is told.
    Notify(Notice),
    /// A step's answer, after the records that it caused.
    Result { #[serde(rename = "do")] verb: Verb, ok: bool },
    /// The actor left, and its horse with it.
    Despawn,
    /// The answer to `describe_race`; its slots follow.
    Race { race: u32, ok: bool, #[serde(flatten)] summary: Option<RaceSummary<'a>> },
    /// One slot of the race just described.
    Slot { race: u32, motion: Key, variants: &'a [VariantSummary<'a>] },
    /// The answer to `describe_motion`.
    MotionFile { file: &'a str, ok: bool, #[serde(flatten)] data: Option<&'a MotionData> },
    /// Main's client sent a packet.
    Send(SentPacket<'a>),
    /// A projectile struck or ended. The record's actor is who launched it, even if gone.
    Impact {
        file: &'a str,
        #[serde(serialize_with = "rounded")] at: Vec3,
        on: ImpactOn,
        victim: Option<&'a str>,
    },
}

impl RecordType {
    /// The records that a trace of one level can have.
    pub fn of_level(level: Level) -> impl Iterator<Item = Self> {
        Self::iter().filter(move |kind| kind.occurs_at(level))
    }

    /// Whether a trace of that level can have this record.
    pub fn occurs_at(self, level: Level) -> bool {
        use RecordType::*;
        match self {
            Notify | Result | Race | Slot | MotionFile => level == Level::Actor,
            Send | Impact => level == Level::Game,
            Pick | Play | Hold | Rewind | Event | Effect | EffectEnd | Fly | Shake | Sound
            | Hit | Despawn => true,
        }
    }
}

/// Where an effect is.
#[derive(Clone, Copy, Debug, Serialize, JsonSchema)]
#[serde(untagged)]
#[allow(missing_docs, reason = "docs/formats.md lists the fields")]
#[rustfmt::skip]
pub enum EffectPlace<'a> {
    World { #[serde(serialize_with = "rounded")] at: Vec3 },
    Attached {
        on: &'a str,
        bone: Option<&'a str>,
        #[serde(serialize_with = "rounded")] offset: Vec3,
    },
}

/// What an actor tells the network layer.
#[derive(Clone, Copy, Debug, Serialize, JsonSchema)]
#[serde(tag = "what", rename_all = "snake_case")]
#[allow(missing_docs, reason = "docs/formats.md lists the fields")]
#[rustfmt::skip]
pub enum Notice {
    Move(Stance),
    Stop(Stance),
    Warp(Stance),
    Attack { #[serde(flatten)] stance: Stance, motion: Motion },
    Skill { #[serde(flatten)] stance: Stance, motion: Motion, arg: i32 },
    Shoot { skill: u32 },
    Aim,
}

/// Where an actor is when it notifies.
#[derive(Clone, Copy, Debug, Serialize, JsonSchema)]
pub struct Stance {
    /// Its `at`.
    #[serde(serialize_with = "rounded")]
    pub at: Vec3,
    /// Its heading.
    #[serde(serialize_with = "rounded")]
    pub facing: f32,
}

/// A packet from the client to the server. `x` and `y` are whole centimetres on the map.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(tag = "packet", rename_all = "snake_case")]
#[allow(missing_docs, reason = "docs/game-format.md lists the fields")]
#[rustfmt::skip]
pub enum SentPacket<'a> {
    Move { #[serde(flatten)] func: SentFunc, x: i32, y: i32, rot: u8 },
    Attack { skill: u32, victim: &'a str },
    Sync { victims: &'a [Landing] },
    Target { target: Option<&'a str> },
    FlyTarget { target: Option<&'a str>, x: i32, y: i32 },
    Shoot { skill: u32 },
}

/// What a sent `move` says that main does.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(tag = "func", rename_all = "snake_case")]
#[allow(missing_docs, reason = "docs/game-format.md lists the fields")]
#[rustfmt::skip]
pub enum SentFunc {
    Wait,
    Move,
    Combo { motion: Motion },
    Skill { motion: Motion, loops: u8, moving: bool },
}

/// Where a victim of main's push will come to rest.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Landing {
    /// The victim.
    pub actor: Name,
    /// Whole centimetres on the map.
    pub x: i32,
    /// Whole centimetres on the map.
    pub y: i32,
}

/// What a projectile met.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ImpactOn {
    /// The actor that it was aimed at.
    Target,
    /// A character in its way.
    Bystander,
    /// The point that it was aimed at.
    Point,
    /// The ground.
    Ground,
    /// The end of its range.
    Range,
}
